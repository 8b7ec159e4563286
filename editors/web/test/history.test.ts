import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  ADDRESS,
  LEVELS,
  beside,
  boardOf,
  click,
  linkOf,
  openBuiltIn,
  paste,
  press,
  rulesOf,
  sees,
  turnTo,
  until,
  visit,
  write,
} from "./page";

const rulesCalled = (title: string) => `puzzle "${title}"
tile Pond "." blank
tile Frog "F"
piece Frog { leap orthogonal }
goal no Frog
example "hop" { input "F...."; expect impossible }
`;

test("one Undo crosses moves, boards and rules, also after a reload", async () => {
  const page = await visit();
  await write(page, rulesCalled("Frog"));
  await paste(page, "F..");
  await press(page, "ArrowRight", "ArrowRight");
  await click(page, "Restart");
  await sees(page, ".facts", "0 moves");
  await page.reload();
  await click(page, "Undo");
  await sees(page, ".facts", "2 moves");
  await press(page, "u", "ControlOrMeta+z", "u");
  await until(() => boardOf(page), "F....");
  await page.locator(".cm-content").press("ControlOrMeta+z");
  await sees(page, "h1", "Sokoban");
  await page.reload();
  await press(page, "ControlOrMeta+Shift+z", "ControlOrMeta+y", "r");
  await sees(page, ".table header", "Frog1 move");
  assert.deepEqual([await rulesOf(page), await boardOf(page)], [rulesCalled("Frog"), "F.."]);
});

test("the moves of another level outlive an Undo too many", async () => {
  const page = await visit();
  await paste(page, LEVELS);
  await press(page, "ArrowRight", "n", "ArrowRight", "u", "u");
  await sees(page, ".table header", /0 moves.*Case 1 of 3/);
  await press(page, "n", "ArrowRight", "u", "u", "u");
  await press(page, "p");
  await sees(page, ".table header", /1 move.*Case 1 of 3/);
});

test("two tabs each keep their own version, with its moves and its history", async () => {
  const page = await visit();
  await paste(page, LEVELS);
  await press(page, "n", "ArrowRight");
  await sees(page, ".facts", "1 move");
  const other = await beside(page);
  await paste(other, "#@$ .#");
  await page.bringToFront();
  await page.reload();
  await sees(page, ".table header", /1 move.*Case 2 of 3/);
  await press(page, "u");
  await sees(page, ".table header", /0 moves.*Case 2 of 3/);
  await other.reload();
  await until(() => boardOf(other), "#@$ .#");
});

test("one's own link opens as a copy, whose moves can be taken back", async () => {
  const page = await visit();
  await write(page, rulesCalled("Frog"));
  await press(page, "ArrowRight", "ArrowRight");
  const other = await beside(page, await linkOf(page));
  await press(other, "u", "u", "r");
  await sees(other, ".facts", "1 move");
  await page.close();
  await write(other, rulesCalled("Toad"));
  await sees(other, "h1", "Toad");
  await click(other, "Gallery");
  await sees(other, ".works", /Toad.*Frog/s);
});

test("with storage full, nothing replaces the work without a question", async () => {
  const page = await visit();
  const link = await linkOf(page);
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(`junk${key}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await write(page, rulesCalled("Frog"));
  await sees(page, ".table .notice", "does not keep your work");
  const [question] = await Promise.all([
    page.waitForEvent("dialog"),
    page.evaluate((it) => void (location.href = it), link),
  ]);
  assert.match(question.message(), /could not keep your changes to “Frog”/);
  await question.dismiss();
  await until(() => rulesOf(page), rulesCalled("Frog"));
  const [farewell] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  assert.equal(farewell.type(), "beforeunload");
  await farewell.accept();
});

test("a board that the first release had set aside is one Undo away", async () => {
  const saved = JSON.parse(
    readFileSync(new URL("../../../tests/frozen/browser-0.1.1.json", import.meta.url), "utf8"),
  );
  const key = `qimen.work.${saved["qimen.current"]}`;
  saved[key] = JSON.stringify({ ...JSON.parse(saved[key]), handmade: "@.G\n" });
  const page = await (await visit()).context().newPage();
  await page.addInitScript(
    `if (location.protocol === "file:") Object.assign(localStorage, ${JSON.stringify(saved)})`,
  );
  await page.goto(ADDRESS);
  await sees(page, ".table header", "Stroll3 moves");
  await click(page, "Undo");
  await until(() => boardOf(page), "@.G\n");
  await click(page, "Redo");
  await sees(page, ".table header", "Stroll3 moves");
});

/** The rules, the board and the answer at each step of the history, from the last to the first. */
async function allWithinReach(page: Page) {
  const seen: string[] = [];
  const place = () =>
    page.evaluate(() => {
      const { history } = JSON.parse(
        localStorage.getItem(`qimen.work.${sessionStorage.getItem("qimen.current")}`)!,
      );
      return [history.done as number, history.steps.length as number];
    });
  const cross = async (keys: string, to: number) => {
    await page.keyboard.press(keys);
    await until(async () => (await place())[0], to);
  };
  const [done, steps] = await place();
  for (let at = done; at < steps; at++) await cross("ControlOrMeta+y", at + 1);
  for (let at = steps; at > 0; at--) {
    seen.push(
      await rulesOf(page),
      await boardOf(page),
      await page.getByLabel("Answer", { exact: true }).first().inputValue(),
    );
    await cross("ControlOrMeta+z", at - 1);
  }
  return seen.join("\n");
}

for (let seed of [1, 2, 3]) {
  test(`nothing that is typed is ever out of reach, seed ${seed}`, async () => {
    const below = (count: number) => (seed = (seed * 48271) % 2147483647) % count;
    const [page, typed] = [await visit(), [] as string[]];
    const fresh = (text: string) => (typed.push(text), text);
    const box = async (tab: string, label: string, text: string) => {
      await turnTo(page, tab);
      await page.getByLabel(label, { exact: true }).first().fill(text);
      await turnTo(page, "Play");
    };
    const deeds = [
      (turn: number) => write(page, rulesCalled(fresh(`Title ${turn}!`))),
      (turn: number) => write(page, `${rulesCalled("Broken")}${fresh(`oops${turn}x`)}`),
      (turn: number) =>
        box("Board", "Board as text", fresh(`${".".repeat(turn)}F${".".repeat(40 - turn)}\n`)),
      (turn: number) => box("Board", "Board as text", fresh(`?${turn}?`)),
      (turn: number) => box("Solve", "Answer", fresh(`answer ${turn}.`)),
      () => press(page, "ArrowRight", "ArrowLeft"),
      () => press(page, "R"),
      () => press(page, "u"),
      () => press(page, "u", "u", "u"),
      () => press(page, "r"),
      () => page.reload().then(() => page.locator(".cm-content").waitFor()),
    ];
    await deeds[0](99);
    for (let turn = 0; turn < 40; turn++) await deeds[below(deeds.length)](turn);
    await openBuiltIn(page, "maze");
    await click(page, "Gallery");
    await page.locator(".works .exhibit > :first-child").click();
    await until(
      () => page.evaluate(() => sessionStorage.getItem("qimen.current")!.startsWith("built-in")),
      false,
    );
    const reach = await allWithinReach(page);
    assert.deepEqual(
      typed.filter((text) => !reach.includes(text)),
      [],
    );
  });
}
