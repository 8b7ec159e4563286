import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import type { Page } from "playwright-core";
import { ADDRESS, click, openBuiltIn, press, rulesOf, sees, turnTo, visit, write } from "./page";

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

async function linkOf(page: Page) {
  await click(page, "Share");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await click(page, "Close");
  return link;
}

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
    await sees(await visit(`${ADDRESS}#${fragment}`), ".table header", `${title}${moves} move`);
  }
});

test("the work that every release saved still opens", async () => {
  const saved = readFileSync(new URL("../../../tests/frozen/browser-0.1.1.json", import.meta.url), "utf8");
  const later = await (await visit()).context().newPage();
  await later.addInitScript(`if (location.protocol === "file:") Object.assign(localStorage, ${saved})`);
  await later.goto(ADDRESS);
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

test("a downloaded game only plays", async () => {
  const game = await downloadedGame(await visit());
  await press(game, "ArrowRight", "s");
  await sees(game, ".news", "1. push: Player (4, 4) right");
  assert.equal(await game.title(), "Sokoban");
  assert.equal(await game.locator(".cm-editor, [role=tab], nav").count(), 0);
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
