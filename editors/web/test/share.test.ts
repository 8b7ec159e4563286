import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import type { Page } from "playwright-core";
import {
  ADDRESS,
  ENDLESS,
  click,
  linkOf,
  openBuiltIn,
  press,
  rulesOf,
  sees,
  turnTo,
  until,
  visit,
  write,
} from "./page";

const MARKUP = "</script><!--<script><img src=x onerror=alert(1)>$&{{core}}";
const PRANK = `puzzle "${MARKUP}"
tile Floor "." blank
tile Imp "<"
piece Imp { leap right }
goal "${MARKUP}" at(1, 2) is Imp
look Imp "<b"
look Floor "&>"
example "${MARKUP}" { input "<."; expect impossible }
`;

function linkTo(contents: unknown) {
  return `${ADDRESS}#v1=${deflateSync(JSON.stringify(contents)).toString("base64url")}`;
}

async function downloadedGame(page: Page) {
  await click(page, "Share");
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Download game")]);
  const folder = mkdtempSync(join(tmpdir(), "qimen-"));
  await download.saveAs(join(folder, download.suggestedFilename()));
  return visit(pathToFileURL(join(folder, download.suggestedFilename())).href).finally(() =>
    rmSync(folder, { recursive: true }),
  );
}

test("a link holds the rules, the board, the case and the moves", async () => {
  const page = await visit();
  await openBuiltIn(page, "dominoes");
  await press(page, "n", "1");
  await sees(page, ".facts", "1 move");
  const friend = await visit(`${await linkOf(page)}).`);
  await sees(friend, ".table header", /Domino Swap1 move .*Case 2 of 6/);
  assert.equal(await rulesOf(friend), await rulesOf(page));
});

test("the links of every release still open", async () => {
  const lines = readFileSync(new URL("../../../tests/frozen/links.txt", import.meta.url), "utf8").trim();
  assert.ok(lines);
  for (const [title, moves, fragment] of lines.split("\n").map((line) => line.split("\t"))) {
    await sees(
      await visit(`${ADDRESS}#${fragment}`),
      ".table header",
      new RegExp(`^${title}(\\w+ to move\\W*)?${moves} move`),
    );
  }
});

/** A visit to a browser that holds what a release saved. */
async function visitAfter(version: string) {
  const saved = readFileSync(
    new URL(`../../../tests/frozen/browser-${version}.json`, import.meta.url),
    "utf8",
  );
  const later = await (await visit()).context().newPage();
  await later.addInitScript(`if (location.protocol === "file:") Object.assign(localStorage, ${saved})`);
  await later.goto(ADDRESS);
  return later;
}

test("the work that version 0.2.0 saved still opens", async () => {
  const later = await visitAfter("0.2.0");
  await sees(later, ".table header", /^PensBlue to move.*1 move/);
  await sees(later, ".panel", "You win if");
  assert.equal(await later.getByLabel("Opponent").inputValue(), "first");
  assert.match(await rulesOf(later), /^puzzle "Pens"[^]*grid drawn/);
  await openBuiltIn(later, "tic-tac-toe");
  await sees(later, ".facts", "1 move");
});

test("the work that version 0.1.1 saved still opens", async () => {
  const later = await visitAfter("0.1.1");
  await sees(later, ".table header", "Stroll3 moves");
  assert.match(await rulesOf(later), /^puzzle "Stroll"[^]*goal all Walker on Gate/);
  await turnTo(later, "Board");
  assert.equal(await later.getByLabel("Board as text").inputValue(), "@...\n...G\n");
  await turnTo(later, "Play");
  await openBuiltIn(later, "maze");
  await sees(later, ".table header", "Maze1 move");
});

test("a link replaces no saved work", async () => {
  const page = await visit();
  const link = await linkOf(page);
  await write(page, PRANK.replace(MARKUP, "Mine"));
  await sees(page, "h1", "Mine");
  await page.goto(link);
  await sees(page, "h1", "Sokoban");
  await click(page, "Gallery");
  await page.getByRole("button", { name: /^Mine/ }).click();
  await sees(page, "h1", "Mine");
});

test("a link that cannot be opened says why", async () => {
  const sound = linkTo({ rules: PRANK, board: "<.", moves: { current: 0, cases: [] } });
  for (const [link, why] of [
    [sound.slice(0, -5), "damaged"],
    [`${sound.slice(0, -30)}AAAA${sound.slice(-26)}`, "damaged"],
    [`${ADDRESS}#v1=%%%`, "damaged"],
    [linkTo({ rules: 1 }), "damaged"],
    [linkTo({ rules: PRANK, board: "<.", moves: { cases: 3 } }), "damaged"],
    [sound.replace("#v1=", "#v2="), "newer playground"],
    [linkTo({ rules: "#".repeat(50_000_000) }), "more than the playground can open"],
  ]) {
    const page = await visit(link);
    await sees(page, "dialog", why);
    await sees(page, "h1", "Sokoban");
  }
});

test("a downloaded game plays, gives hints and keeps its moves, and has no editor", async () => {
  const page = await visit();
  await click(page, "Share");
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Download game")]);
  const file = join(mkdtempSync(join(tmpdir(), "qimen-")), "game.html");
  await download.saveAs(file);
  const game = await visit(pathToFileURL(file).href);
  await press(game, "ArrowRight");
  await sees(game, ".news", "1. push: Player (4, 4) right");
  await game.reload();
  await sees(game, ".facts", "1 move");
  await press(game, "u", "h");
  await sees(game, ".news", "Hint: ");
  assert.equal(await game.title(), "Sokoban");
  assert.equal(await game.locator(".cm-editor, [role=tab], nav").count(), 0);
  await click(page, "Close");
  await openBuiltIn(page, "maze");
  await page.locator("input[type=file]").setInputFiles(file);
  await sees(page, "h1", "Sokoban");
  rmSync(dirname(file), { recursive: true });
});

test("a link opens during a solve, with its sign escaped, and with an error in its rules", async () => {
  const page = await visit();
  await write(page, PRANK.replace(MARKUP, "Mine"));
  await sees(page, "h1", "Mine");
  await page.keyboard.insertText("oops");
  await sees(page, ".table .notice", "last good game");
  const link = await linkOf(page);
  const friend = await visit();
  await write(friend, ENDLESS);
  await sees(friend, ".facts", "a = 1");
  await click(friend, "Solve");
  await sees(friend, ".progress", "Solving");
  await friend.goto(link.replace("#v1=", "#v1%3D"));
  await sees(friend, "h1", "Mine");
  await sees(friend, ".table .notice", "The rules have an error");
});

test("files are downloaded under their title, and opened or dropped again", async () => {
  const page = await visit();
  const rules = PRANK.replace(MARKUP, "हिंदी");
  await write(page, rules);
  await sees(page, "h1", "हिंदी");
  await page.getByRole("button", { name: "Share" }).dblclick();
  const [picture] = await Promise.all([page.waitForEvent("download"), click(page, "Download picture")]);
  assert.equal(picture.suggestedFilename(), "हिंदी.svg");
  assert.match(readFileSync(await picture.path(), "utf8"), /<svg[^]*हिंदी/);
  await click(page, "Close");
  await until(() => page.locator("dialog").count(), 0);
  const buffer = Buffer.from("\uFEFF<..\r\n...\r\n", "utf16le");
  await page.locator("input[type=file]").setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer });
  await until(() => page.locator(".stage:visible .floor > g").count(), 6);
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const files = new DataTransfer();
      files.items.add(new File([text], "b.rules"));
      return files;
    },
    PRANK.replace(MARKUP, "Dropped"),
  );
  await page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
  await sees(page, "h1", "Dropped");
  await until(() => rulesOf(page), PRANK.replace(MARKUP, "Dropped"));
  await click(page, "Gallery");
  await sees(page, ".works", "हिंदी");
});

test("nothing in a spec becomes markup", async () => {
  const page = await visit(linkTo({ rules: PRANK, board: "<.", moves: { current: 0, cases: [] } }));
  await sees(page, ".problems", "Line 8");
  await turnTo(page, "Solve");
  await click(page, "Explain");
  await sees(page, "dialog", "<img src=x");
  await click(page, "Close");
  await turnTo(page, "Play");
  for (const shown of [page, await downloadedGame(page)]) {
    await sees(shown, "h1", MARKUP);
    await sees(shown, ".aims", MARKUP);
    await sees(shown, ".figures", "<b");
    assert.equal(await shown.locator("img[src], b").count(), 0);
  }
});
