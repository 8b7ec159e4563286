import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ADDRESS,
  click,
  clickCell,
  drag,
  openBuiltIn,
  paste,
  point,
  press,
  sees,
  until,
  visit,
  write,
} from "./page";

const HERMIT = `tile Floor "." blank; tile Hermit "h"
var days in 0..9 = 0
piece Hermit { leap around }
action wait() { days = days + 1 }
goal at(2, 2) is Hermit and days == 1
example "home" { input """
  h.
  ..
  """; expect solved in 2 }
`;

test("keys move, undo, redo and restart", async () => {
  const page = await visit();
  await sees(page, ".aims", "Every Box is on Goal");
  await paste(page, "######\n#@ $.#\n######");
  await press(page, "ArrowRight", "ArrowRight");
  await sees(page, ".news", "Solved in 2 moves!");
  await press(page, "u");
  await sees(page, ".news", "1. walk: Player (2, 2) right");
  await click(page, "Restart");
  await sees(page, ".facts", "0 moves");
  await press(page, "r");
  await click(page, "Redo");
  await sees(page, ".news", "Solved in 2 moves!");
});

test("a piece is picked or dragged, shows where it may go, and slides there", async () => {
  const page = await visit();
  await openBuiltIn(page, "rush-hour");
  await paste(page, "oooooo".repeat(2) + "AAoooo" + "oooooo".repeat(3));
  await clickCell(page, [3, 2]);
  await until(() => page.locator(".overlay .reachable").count(), 4);
  await page.evaluate(() => {
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (frames, options) {
      document.body.dataset.animated = JSON.stringify(frames);
      return animate.call(this, frames, options);
    };
  });
  await clickCell(page, [3, 4]);
  await sees(page, ".news", "1. Red (3, 1) to (3, 3)");
  assert.match((await page.locator("body").getAttribute("data-animated"))!, /translate.*-80px 0px/);
  await drag(page, [3, 3], [3, 5]);
  await sees(page, ".news", "Solved in 2 moves!");
});

test("each case keeps its moves", async () => {
  const page = await visit();
  await openBuiltIn(page, "dominoes");
  await drag(page, [1, 1], [1, 2]);
  await click(page, "Next case");
  await sees(page, ".table header", /0 moves.*Case 2 of 6/);
  await press(page, "p");
  await sees(page, ".table header", /1 move .*Case 1 of 6/);
});

test("a wait and a diagonal have a key and a button", async () => {
  const page = await visit();
  await write(page, HERMIT);
  await sees(page, ".aims", "Hermit is at (2, 2), and days is 1");
  await press(page, "3", "a");
  await sees(page, ".news", "Solved in 2 moves!");
  await press(page, "R");
  await click(page, "wait");
  await click(page, "down-right");
  await sees(page, ".news", "Solved in 2 moves!");
});

test("a row is shifted by the arrow at its edge, or by a swipe", async () => {
  const page = await visit();
  await openBuiltIn(page, "sixteen");
  await clickCell(page, [2, 0]);
  await sees(page, ".news", "1. across: row 2, left");
  await drag(page, [1, 3], [3, 3]);
  await sees(page, ".news", "2. upright: column 3, down");
});

test("a cell is filled from the keypad and emptied again", async () => {
  const page = await visit();
  await openBuiltIn(page, "sudoku");
  await clickCell(page, [1, 3]);
  await page.locator(".tray").getByRole("button", { name: "fill: Digit 7" }).click();
  await sees(page, ".news", "1. fill: (1, 3), Digit 7");
  await click(page, "Erase");
  await sees(page, ".facts", "0 moves");
  await click(page, "Undo");
  await sees(page, ".facts", "1 move");
});

test("pencil marks and clashes are drawn, and outlive a reload", async () => {
  const page = await visit();
  await openBuiltIn(page, "sudoku");
  await paste(page, `5${".".repeat(80)}`);
  await clickCell(page, [1, 2]);
  await click(page, "Pencil");
  await press(page, "1", "2", ",", "ArrowRight", "5");
  await until(() => page.locator(".overlay .clash").count(), 2);
  await page.reload();
  await until(async () => String(await page.locator(".overlay .pencil").allTextContents()), "1,2");
});

test("a drag paints or crosses, and is one step", async () => {
  const page = await visit();
  await openBuiltIn(page, "nonogram");
  await page.mouse.click(...(await point(page, [1, 2])), { button: "right" });
  await drag(page, [1, 1], [1, 4]);
  await sees(page, ".facts", "3 moves");
  await press(page, "ControlOrMeta+z");
  await sees(page, ".facts", "0 moves");
  await click(page, "Crosses");
  await drag(page, [2, 1], [2, 3]);
  await until(() => page.locator(".overlay .cross").count(), 4);
});

test("a car that is dragged too far goes as far as it can", async () => {
  const page = await visit();
  await openBuiltIn(page, "rush-hour");
  await paste(page, "oooooo".repeat(2) + "AAoooB" + "oooooB" + "oooooo".repeat(2));
  await drag(page, [3, 1], [3, 6]);
  await sees(page, ".news", "1. Red (3, 1) to (3, 4)");
  await drag(page, [3, 4], [1, 4]);
  await sees(page, ".news", "Red (3, 4) cannot go up");
});

test("on a phone, swipes and taps play, and nothing is wider than the screen", async () => {
  const page = await visit(ADDRESS, {
    viewport: { width: 360, height: 600 },
    hasTouch: true,
    isMobile: true,
  });
  assert.ok((await page.locator(".stage:visible .art").boundingBox())!.width > 340);
  const [[x, y], touch] = [await point(page, [2, 2]), await page.context().newCDPSession(page)];
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
  await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x + 90, y: y + 9 }] });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await sees(page, ".news", "1. push: Player (4, 4) right");
  await page.touchscreen.tap(...(await point(page, [5, 5])));
  await sees(page, ".news", "2. walk: Player (4, 5) down");
  await click(page, "Rules");
  await sees(page, ".cm-content:visible", "Sokoban");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("Tab reaches everything, and is never trapped", async () => {
  const page = await visit();
  const reached = new Set();
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    reached.add(
      await page.evaluate(() =>
        (document.activeElement!.ariaLabel ?? document.activeElement!.textContent).slice(0, 7),
      ),
    );
  }
  for (const name of ["Gallery", "Share", "Rules", "Board. ", "Undo", "Hint", "Solve", "Play"])
    assert.ok(reached.has(name), name);
});
