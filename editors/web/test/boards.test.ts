import assert from "node:assert/strict";
import { test } from "node:test";
import {
  LEVELS,
  boardOf,
  click,
  clickCell,
  drag,
  openBuiltIn,
  paste,
  press,
  qimen,
  sees,
  turnTo,
  until,
  visit,
  write,
} from "./page";

test("a board is painted with tiles and marks, resized, and played", async () => {
  const page = await visit();
  await paste(page, "#####\n#@  #\n#####\n");
  await turnTo(page, "Board");
  await click(page, "Goal");
  await drag(page, [2, 3], [2, 4]);
  await until(() => boardOf(page), "#####\n#@..#\n#####\n");
  await click(page, "Box");
  await clickCell(page, [2, 3]);
  await until(() => boardOf(page), "#####\n#@*.#\n#####\n");
  await sees(page, ".panel .notice", "count(Box) == count(Goal)");
  await press(page, "Delete", "Enter");
  await until(() => boardOf(page), "#####\n#@$.#\n#####\n");
  await click(page, "More rows");
  await until(() => boardOf(page), "#####\n#@$.#\n#####\n-----\n");
  await page.locator("aside").getByRole("button", { name: "Undo" }).click();
  await until(() => boardOf(page), "#####\n#@$.#\n#####\n");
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
  await until(() => boardOf(page), "1 1 3 ... ...");
  await sees(page, ".stepper", "3");
  await click(page, "Black");
  await clickCell(page, [1, 3], "figure .art");
  await until(() => boardOf(page), "1 1 3 ... ..#");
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
  await click(page, "Generate");
  await until(() => page.getByText("would overwrite your text").count(), 2);
  assert.equal(await boardOf(page), "1 3\nA?B");
});

test("a typed board outlives a reload at once, and a generated one", async () => {
  const [page, mine] = [await visit(), "######\n#@$ .#\n#    #\n######\n"];
  await turnTo(page, "Board");
  await page.getByLabel("Board as text").fill(mine);
  await page.reload();
  await turnTo(page, "Board");
  await until(() => boardOf(page), mine);
  await click(page, "Generate");
  await until(async () => (await boardOf(page)) !== mine, true);
  await page.reload();
  await turnTo(page, "Board");
  await page.locator("aside").getByRole("button", { name: "Undo" }).click();
  await until(() => boardOf(page), mine);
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
  await until(async () => (await boardOf(page)).indexOf("1"), 29);
  await sees(page, ".painter .part", "columns 21–80");
});

test("a generated board meets its condition", async () => {
  const page = await visit();
  await openBuiltIn(page, "maze");
  await turnTo(page, "Board");
  const sample = await boardOf(page);
  await page.getByLabel("Condition").fill("lenght == 9");
  await click(page, "Generate");
  await sees(page, ".panel .notice", "length");
  await page.getByLabel("Condition").fill("length == 9");
  await click(page, "Generate");
  await until(async () => (await boardOf(page)) !== sample, true);
  assert.match(qimen(["run", "maze"], await boardOf(page)), /^YES\n9\n/);
});

test("an edit of a collection touches only what it is about", async () => {
  const page = await visit();
  await paste(page, LEVELS);
  await press(page, "n", "ArrowRight");
  await sees(page, ".table header", /1 move.*Case 2 of 3/);
  const titled = LEVELS.replace("Two", "Two!");
  await paste(page, titled);
  await press(page, "ArrowLeft");
  await sees(page, ".table header", /2 moves.*Case 2 of 3/);
  await press(page, "n");
  await sees(page, ".table header", "Case 3 of 3");
  await turnTo(page, "Board");
  await click(page, "Wall");
  await drag(page, [2, 3], [2, 5]);
  await until(() => boardOf(page), titled.replace("#@ $.#", "#@####"));
  await page.keyboard.press("ControlOrMeta+z");
  await until(() => boardOf(page), titled);
  await click(page, "Generate");
  await sees(page, ".table header", "Case 4 of 4");
  assert.ok((await boardOf(page)).startsWith(titled));
  await turnTo(page, "Play");
  await press(page, "p", "p");
  await sees(page, ".table header", /2 moves.*Case 2 of 4/);
});

test("a board is generated for the rules as they are now", async () => {
  const page = await visit();
  const rules = `board 3 by 4; tile Off "0"; tile On "1"; action press(c: On) { c becomes Off }; goal no On`;
  await write(page, rules);
  await paste(page, "0100\n0000\n0000\n");
  await write(page, rules.replace("3 by 4", "2 by 2"));
  await click(page, "See the board");
  await click(page, "Generate");
  await until(async () => /^[01]{2}\n[01]{2}\n$/.test(await boardOf(page)), true);
});
