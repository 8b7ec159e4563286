import assert from "node:assert/strict";
import { test } from "node:test";
import {
  boardOf,
  click,
  clickCell,
  openBuiltIn,
  paste,
  press,
  qimen,
  rulesOf,
  sees,
  until,
  visit,
  write,
} from "./page";

const FROG = `puzzle "Frog"
tile Pond "." blank
tile Frog "F"
piece Frog { leap right }
goal at(1, 5) is Frog
example "hop" { input "F...."; expect solved in 4 }
`;

test("the game follows each edit, and keeps the last good rules", async () => {
  const page = await visit();
  await write(page, FROG);
  await sees(page, "h1", "Frog");
  await sees(page, ".aims", "Frog is at (1, 5)");
  await sees(page, ".is-keyword", "piece");
  await press(page, "ArrowRight");
  await write(page, FROG.replace("leap right", "leap rihgt"));
  await sees(page, ".table .notice", "The rules have an error. This is the last good game.");
  await press(page, "ArrowRight");
  await sees(page, ".facts", "2 moves");
  await write(page, FROG.replace("leap right", "leap right * 2"));
  await sees(page, ".news", "Took back 2 moves that the rules now forbid.");
  await sees(page, ".problems", "Line 6");
  await write(page, FROG);
  await sees(page, ".facts", "2 moves");
});

test("an error comes with its fix, also after wide characters", async () => {
  const page = await visit();
  await write(page, FROG.replace("goal at(1, 5) is Frog", 'goal "🐸 到" at(1, 5) is Forg'));
  await sees(page, ".cm-lintRange-error", /^Forg$/);
  await click(page, "Change to Frog");
  await sees(page, ".rules header", "No problems");
  assert.match(await rulesOf(page), /goal "🐸 到" at\(1, 5\) is Frog\n/);
});

test("hover, completion and formatting", async () => {
  const page = await visit();
  await write(page, FROG + "never   some ");
  await page.keyboard.type("Po");
  await sees(page, ".cm-tooltip-autocomplete", "Pond");
  // The list takes no key in its first moments.
  await page.waitForTimeout(200);
  await page.keyboard.press("Tab");
  await click(page, "Format");
  await until(async () => (await rulesOf(page)).endsWith("\nnever some Pond\n"), true);
  await page.locator(".is-tile", { hasText: "Frog" }).first().hover();
  await sees(page, ".hover", "piece Frog { leap right }");
});

test("Enter after a word is a new line", async () => {
  const page = await visit();
  await write(page, FROG + "never some ");
  await page.keyboard.type("Pond");
  await sees(page, ".cm-tooltip-autocomplete", "Pond");
  await page.waitForTimeout(200);
  await page.keyboard.press("Enter");
  await until(() => rulesOf(page), FROG + "never some Pond\n");
});

test("a block that is typed is indented, and closed once", async () => {
  const page = await visit();
  await write(page, FROG);
  await page.keyboard.type("input {\ncases {\ngrid\n}\n}\noptimal");
  await until(() => rulesOf(page), FROG + "input {\n  cases {\n    grid\n  }\n}\noptimal");
});

test("the gallery has a picture of every built-in spec, and each can be extended", async () => {
  const page = await visit();
  await click(page, "Gallery");
  const names = qimen(["list"]).match(/^\S+/gm)!;
  await until(() => page.locator(".thumbnail:has(.floor > g)").count(), names.length);
  await click(page, "Extend maze");
  await sees(page, "h1", "My Maze");
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.insertText("replace piece Walker { leap around }\n");
  await page.getByRole("button", { name: "down-right" }).waitFor();
});

test("work survives a reload, an error and a visit to the gallery", async () => {
  const page = await visit();
  await write(page, FROG);
  await sees(page, "h1", "Frog");
  await press(page, "ArrowRight");
  await write(page, FROG + "oops");
  await sees(page, ".table .notice", "last good game");
  await page.reload();
  await sees(page, ".facts", "1 move");
  await until(() => rulesOf(page), FROG + "oops");
  await openBuiltIn(page, "pegs");
  await click(page, "Gallery");
  await page.getByRole("button", { name: /^Frog/ }).click();
  await sees(page, "h1", "Frog");
  await until(() => rulesOf(page), FROG + "oops");
});

test("a piece stays picked while its moves are edited", async () => {
  const page = await visit();
  const rules = `tile Gap "." blank; tile Rook "R"; tile Pony "P"
piece Rook { slide down }
piece Pony { leap down }
goal no Rook
example "a" { input "R.P ... ..."; expect impossible }
`;
  await write(page, rules);
  await sees(page, ".aims", "Rook");
  await clickCell(page, [1, 3]);
  await until(() => page.locator(".overlay .held").count(), 1);
  await write(page, rules.replace("leap down", "leap around"));
  await until(() => page.locator(".overlay .reachable").count(), 3);
});

test("the gallery has one entry for a version of a built-in spec, and its card opens that", async () => {
  const page = await visit();
  for (const board of ["#@$.#", "#@ $.#"]) {
    await paste(page, board);
    await openBuiltIn(page, "maze");
    await click(page, "Gallery");
    await until(() => page.locator(".works .thumbnail:has(.floor > g)").count(), 1);
    await click(page, "Open sokoban");
    await until(() => boardOf(page), board);
  }
  await click(page, "Gallery");
  await click(page, "Original sokoban");
  await until(async () => (await boardOf(page)).startsWith("; A first room"), true);
});
