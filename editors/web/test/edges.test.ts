import { test } from "node:test";
import { boardOf, clickCell, drag, openBuiltIn, paste, sees, turnTo, until, visit } from "./page";

test("a drag draws a line, and a click rubs an edge out", async () => {
  const page = await visit();
  await openBuiltIn(page, "masyu");
  await paste(page, "*..\n...\n..*\n");
  await drag(page, [1, 1], [1, 3]);
  await sees(page, ".facts", "2 moves");
  await clickCell(page, [1, 1.5]);
  await sees(page, ".facts", /1 move(?!s)/);
  for (const [from, to] of [
    [
      [1, 1],
      [1, 2],
    ],
    [
      [1, 3],
      [3, 3],
    ],
    [
      [3, 3],
      [3, 1],
    ],
    [
      [3, 1],
      [1, 1],
    ],
  ])
    await drag(page, from, to);
  await sees(page, ".news", "Solved");
});

test("the painter lays walls", async () => {
  const page = await visit();
  await openBuiltIn(page, "ricochet-walls");
  await paste(page, "+-+-+\n|R *|\n+-+-+\n");
  await turnTo(page, "Board");
  await page.getByRole("button", { name: "Wall", exact: true }).click();
  await clickCell(page, [1, 1.5]);
  await until(() => boardOf(page), "+-+-+\n|R|*|\n+-+-+\n");
});

test("a peg is dragged across hexagons", async () => {
  const page = await visit();
  await openBuiltIn(page, "pegs-triangle");
  // These are the places of (3, 3) and (1, 5), in the units of square cells.
  await drag(page, [2.75, 4], [1, 5]);
  await sees(page, ".facts", /1 move(?!s)/);
});
