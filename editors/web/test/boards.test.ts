import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { click, clickCell, drag, openBuiltIn, paste, press, qimen, sees, turnTo, until, visit } from "./page";

const text = (page: Page) => page.getByLabel("Board as text").inputValue();

test("a board is painted with tiles and marks, resized, and played", async () => {
  const page = await visit();
  await paste(page, "#####\n#@  #\n#####\n");
  await turnTo(page, "Board");
  await click(page, "Goal");
  await drag(page, [2, 3], [2, 4]);
  await until(() => text(page), "#####\n#@..#\n#####\n");
  await click(page, "Box");
  await clickCell(page, [2, 3]);
  await until(() => text(page), "#####\n#@*.#\n#####\n");
  await sees(page, ".panel .notice", "count(Box) == count(Goal)");
  await press(page, "Delete", "Enter");
  await until(() => text(page), "#####\n#@$.#\n#####\n");
  await click(page, "More rows");
  await until(() => text(page), "#####\n#@$.#\n#####\n-----\n");
  await page.locator("aside").getByRole("button", { name: "Undo" }).click();
  await until(() => text(page), "#####\n#@$.#\n#####\n");
  await turnTo(page, "Play");
  await press(page, "ArrowRight");
  await sees(page, ".news", "Solved in 1 move!");
});

test("a target is painted too, and a size in the input follows the grids", async () => {
  const page = await visit();
  await openBuiltIn(page, "dominoes");
  await paste(page, "1 1 2 .. ..");
  await turnTo(page, "Board");
  await click(page, "More columns");
  await until(() => text(page), "1\n1 3\n...\n...\n");
  await sees(page, ".stepper", "3");
  await click(page, "Black");
  await clickCell(page, [1, 3], "figure .art");
  await until(() => text(page), "1\n1 3\n...\n..#\n");
});

test("a board that cannot be read is pointed at, and the game goes on", async () => {
  const page = await visit();
  await openBuiltIn(page, "maze");
  await paste(page, "1 3\nA?B");
  await sees(page, ".table .notice", "This is the last good game.");
  await click(page, "See the board");
  await sees(page, ".panel .notice", "board:2:2");
  await clickCell(page, [1, 2]);
  await sees(page, ".panel .notice", "would overwrite your text");
  assert.equal(await text(page), "1 3\nA?B");
});

test("a typed board outlives a reload at once, and a generated one", async () => {
  const [page, mine] = [await visit(), "######\n#@$ .#\n#    #\n######\n"];
  await turnTo(page, "Board");
  await page.getByLabel("Board as text").fill(mine);
  await page.reload();
  await turnTo(page, "Board");
  await until(() => text(page), mine);
  await click(page, "Generate");
  await until(async () => (await text(page)) !== mine, true);
  await page.reload();
  await turnTo(page, "Board");
  await page.locator("aside").getByRole("button", { name: "Undo" }).click();
  await until(() => text(page), mine);
});

test("the far end of a large board is reached by mouse", async () => {
  const page = await visit();
  await openBuiltIn(page, "lights");
  await paste(page, "0".repeat(79) + "1");
  await click(page, "Look right");
  await clickCell(page, [1, 70]);
  await sees(page, ".news", "(1, 70)");
  await turnTo(page, "Board");
  await click(page, "Look right");
  await sees(page, ".painter .part", "columns 21–80");
  await clickCell(page, [1, 30]);
  await until(async () => (await text(page)).indexOf("1"), 29);
  await sees(page, ".painter .part", "columns 21–80");
});

test("a generated board meets its condition", async () => {
  const page = await visit();
  await openBuiltIn(page, "maze");
  await turnTo(page, "Board");
  const sample = await text(page);
  await page.getByLabel("Condition").fill("lenght == 9");
  await click(page, "Generate");
  await sees(page, ".panel .notice", "length");
  await page.getByLabel("Condition").fill("length == 9");
  await click(page, "Generate");
  await until(async () => (await text(page)) !== sample, true);
  assert.match(qimen(["run", "maze"], await text(page)), /^YES\n9\n/);
});
