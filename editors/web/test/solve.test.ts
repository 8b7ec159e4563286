import assert from "node:assert/strict";
import { test } from "node:test";
import { ENDLESS, click, openBuiltIn, paste, press, qimen, sees, turnTo, until, visit, write } from "./page";

test("a hint is shown and then made", async () => {
  const page = await visit();
  await paste(page, "#.$ @ #");
  await click(page, "Hint");
  await sees(page, ".news", "Hint: walk: Player (1, 5) left. 2 moves to go.");
  await click(page, "Make it");
  await sees(page, ".facts", "1 move");
});

test("a plan plays out, and the slider goes through it", async () => {
  const page = await visit();
  await openBuiltIn(page, "maze");
  await paste(page, "1 5 A...B");
  await turnTo(page, "Solve");
  await click(page, "Solve");
  await sees(page, "[aria-label=Result]", "Solved in 4 moves, which no plan beats.");
  await sees(page, ".news", "Solved in 4 moves!");
  await page.getByLabel("Moves made").fill("1");
  await sees(page, ".news", "1. Walker (1, 1) to (1, 2)");
  await page.getByLabel("Moves made").press("End");
  await sees(page, ".news", "Solved in 4 moves!");
});

test("an impossible board has its proof, and the rules are explained", async () => {
  const page = await visit();
  await openBuiltIn(page, "dominoes");
  await paste(page, "1 1 2 .. .#");
  await turnTo(page, "Solve");
  await click(page, "Solve");
  const { reason } = JSON.parse(qimen(["run", "dominoes", "--json"], "1 1 2 .. .#"));
  await sees(page, "[aria-label=Result]", `Impossible. Proof: ${reason}.`);
  await click(page, "Explain");
  await sees(page, "dialog pre", /Domino Swap[^]*takes it/);
});

test("a long search shows its progress, leaves the game alive, and stops", async () => {
  const page = await visit();
  await write(page, ENDLESS);
  await sees(page, ".facts", "a = 1");
  await turnTo(page, "Solve");
  await page.getByLabel("Time for a case").selectOption("600");
  await click(page, "Solve");
  await sees(page, ".progress", /Solving… [\d.]+[KM]? positions/);
  await click(page, "Stop");
  await sees(page, ".news", "it was stopped");
  await click(page, "Answer every case");
  await sees(page, ".progress", "positions");
  await click(page, "square");
  await sees(page, ".facts", "a = 2");
  await click(page, "Stop");
  await page.locator(".progress").waitFor({ state: "hidden" });
});

test("an answer is judged, replayed, and written from the player's moves", async () => {
  const page = await visit();
  await openBuiltIn(page, "maze");
  await paste(page, "2 3\nA#B\n...");
  await turnTo(page, "Solve");
  const answer = page.getByLabel("Answer", { exact: true });
  for (const [text, ruling] of [
    ["YES 2 RR", "Wrong answer: case 1, move 1"],
    ["NO", "Wrong answer"],
    ["MAYBE", "Malformed answer"],
    ["YES 4 DRRU", "Accepted: 1 case."],
  ]) {
    await answer.fill(text);
    await click(page, "Judge");
    await sees(page, "[aria-label=Ruling]", ruling);
  }
  await answer.fill("YES 4 DRRU ");
  await until(() => page.getByLabel("Ruling").innerText(), "");
  await press(page, "ArrowDown");
  await click(page, "Replay");
  await sees(page, ".news", "Solved in 4 moves!");
  await press(page, "u");
  await click(page, "My moves");
  await until(() => answer.inputValue(), "YES\n1\nD\n");
  await click(page, "Undo");
  await until(() => answer.inputValue(), "YES 4 DRRU ");
});

/** The sample of each of these games is its opening position, which is too large to solve. */
const SMALL_POSITIONS = {
  chess: "k7/8/2K5/8/8/8/8/7R w - - #2",
  "chess-nightrider": "6rk/6pp/8/8/8/8/8/K1Z5 w - - #1",
  xiangqi: "4k4/R8/1R7/9/9/9/9/9/9/3K5 w #1",
  checkers: "...... ...... ...w.. ...... .w.... b.....",
  othello: ".... .ox. .xo. ....",
  "connect-four": "44556",
  breakthrough: "p..p .... .P.. ....",
  hex: "3",
};

test("every built-in spec's sample has the command line's answer", async () => {
  const actuals = [];
  const page = await visit();
  for (const name of qimen(["list"]).match(/^\S+/gm)!) {
    await openBuiltIn(page, name);
    if (name in SMALL_POSITIONS) await paste(page, SMALL_POSITIONS[name]);
    await turnTo(page, "Board");
    const expected = qimen(
      ["run", name, "--time-limit", "0"],
      await page.getByLabel("Board as text").inputValue(),
    );
    await turnTo(page, "Solve");
    const answer = page.getByLabel("Answer", { exact: true });
    await answer.fill("");
    await page.getByLabel("Time for a case").selectOption("600");
    await click(page, "Answer every case");
    await until(async () => (await answer.inputValue()) !== "", true);
    const actual = await answer.inputValue();
    actuals.push([name, actual, expected]);
  }
  assert.deepEqual(
    actuals.filter(([, actual, expected]) => actual !== expected),
    [],
  );
});

test("Pause is not missed by a press that lasts over a move", async () => {
  const page = await visit();
  await openBuiltIn(page, "maze");
  await paste(page, `1 50 A${".".repeat(48)}B`);
  await click(page, "Solve");
  const box = (await page
    .getByRole("button", { name: "Pause" })
    .evaluate((it) => it.parentElement!.getBoundingClientRect().toJSON())) as DOMRect;
  await page.mouse.click(box.right - 20, box.top + 12, { delay: 600 });
  await page.getByRole("button", { name: "Solve", exact: true }).waitFor({ timeout: 3000 });
  assert.doesNotMatch(await page.locator(".news").innerText(), /Solved/);
});

test("a hint leaves the moves that were undone", async () => {
  const page = await visit();
  await paste(page, "#.$ @ #");
  await press(page, "ArrowRight", "u", "h");
  await sees(page, ".news", "Hint: ");
  await click(page, "Redo");
  await sees(page, ".news", "1. walk: Player (1, 5) right");
});

test("qimen plays one side of a game, also after a reload", async () => {
  const page = await visit();
  await openBuiltIn(page, "tic-tac-toe");
  await sees(page, ".facts", "Crosses to move");
  await page.getByLabel("Opponent").selectOption("first");
  await sees(page, ".facts", "Noughts to move");
  await page.reload();
  await sees(page, ".facts", "1 move");
  await click(page, "Solve");
  await sees(page, ".facts", "3 moves");
});
