// Runs the TextMate grammar on VS Code's own tokenizer.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const onigLib = loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
  createOnigScanner: (patterns) => new OnigScanner(patterns),
  createOnigString: (text) => new OnigString(text),
}));
const path = "../../grammar/rules.tmLanguage.json";
const loadGrammar = async () => parseRawGrammar(readFileSync(path, "utf8"), path);

async function tokenize(text) {
  const grammar = await new Registry({ onigLib, loadGrammar }).loadGrammar("source.qimen");
  let state = INITIAL;
  const tokens = text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map((it) => [line.slice(it.startIndex, it.endIndex), it.scopes.at(-1)]);
  });
  return { tokens, depth: state.depth };
}

for (const [text, word, scope] of [
  ['tile Wall "#" # a comment', "# a comment", "comment"],
  ['tile 墙 "#" blank', "墙", "entity.name.type"],
  ['tile Wall "#" blank', "blank", "keyword"],
  ["goal c.tile is Wall", "is", "keyword"],
  ["goal c.tile is Wall", ".tile", "variable.other.property"],
  ["goal count(Box) == 1", "count", "entity.name.function"],
  ["goal all r in 1..rows: x", "rows", "support.constant"],
  ["let nothing = 1", "nothing", "variable"],
  ['output { move "{from.row}{dir: up=#}" }', "from", "variable.language"],
  ['output { move "{dir: up=#}" }', "=#", "string"],
  ['example "a" { input """\n#{x}\n""" }', "#{x}", "string"],
]) {
  test(`${word} is a ${scope}`, async () => {
    const { tokens } = await tokenize(text);
    assert.ok(tokens.find((it) => it[0] === word)?.[1].startsWith(scope), JSON.stringify(tokens));
  });
}

test("every shipped spec ends with nothing left open", async () => {
  const names = readdirSync("../../specs", { recursive: true }).filter((it) => it.endsWith(".rules"));
  assert.ok(names.length > 30);
  for (const name of names) {
    const { tokens, depth } = await tokenize(readFileSync(`../../specs/${name}`, "utf8"));
    assert.equal(depth, 1, name);
    assert.deepEqual(
      tokens.filter((it) => it[1].startsWith("invalid")),
      [],
      name,
    );
  }
});
