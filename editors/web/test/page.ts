// Opens the built page in Chromium, from disk, and does on it what a user does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { after, afterEach } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { ADDRESS, launch } from "./browser";

export { ADDRESS };
/** Milliseconds for which a button is held down, as by a hand. */
export const PRESS = 40;
const browser = await launch();
const mishaps: string[] = [];

after(() => browser.close());
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(mishaps.splice(0), []);
});

/** A first visit. Any uncaught error, refused script or use of the network fails the test. */
export async function visit(address = ADDRESS, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
  context.setDefaultTimeout(30_000);
  context.on("weberror", (error) => mishaps.push(String(error.error())));
  context.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
  context.on("request", (request) => /^(file|blob|data):/.test(request.url()) || mishaps.push(request.url()));
  const page = await context.newPage();
  await page.goto(address);
  await page.locator(".table h1").waitFor();
  return page;
}

/** Waits until the text of something matches. */
export async function sees(page: Page, selector: string, text: string | RegExp) {
  try {
    await page.locator(selector).filter({ hasText: text }).first().waitFor();
  } catch {
    assert.fail(`no ${text} in ${selector}: ${await page.locator(selector).allInnerTexts()}`);
  }
}

export async function until(read: () => Promise<unknown>, expected: unknown) {
  for (let tries = 0; tries < 600 && (await read()) !== expected; tries++) {
    await new Promise((done) => setTimeout(done, 50));
  }
  assert.equal(await read(), expected);
}

export function click(page: Page, name: string) {
  return page.getByRole("button", { name, exact: true }).click({ delay: PRESS });
}

export async function turnTo(page: Page, name: string) {
  await page.locator(".table h1").waitFor({ state: "attached" });
  await page.getByRole("tab", { name }).click();
  await page.locator("[aria-busy=true]").waitFor({ state: "detached" });
}

export async function press(page: Page, ...keys: string[]) {
  await page.locator(".stage:visible").focus();
  for (const key of keys) await page.keyboard.press(key);
}

export async function openBuiltIn(page: Page, name: string) {
  await click(page, "Gallery");
  const card = page.getByRole("button", { name: `Open ${name}`, exact: true });
  await card.locator(".floor > g").first().waitFor({ state: "attached" });
  await card.click();
  await until(() => page.evaluate(() => localStorage.getItem("qimen.current")), `built-in/${name}`);
}

export async function write(page: Page, rules: string) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(rules);
}

export async function rulesOf(page: Page) {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

/** Types a board in, and comes back to play once it is that of the game. */
export async function paste(page: Page, board: string) {
  await turnTo(page, "Board");
  await page.getByLabel("Board as text").fill(board);
  await page.waitForFunction(
    (board) => Object.values(localStorage).some((it) => it.includes(`"board":${JSON.stringify(board)}`)),
    board,
  );
  await turnTo(page, "Play");
}

export const boardOf = (page: Page) => page.getByLabel("Board as text").inputValue();

export async function linkOf(page: Page) {
  await click(page, "Share");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await click(page, "Close");
  return link;
}

/** Another tab of the same browser. */
export async function beside(page: Page, address = ADDRESS) {
  const other = await page.context().newPage();
  await other.goto(address);
  await other.locator(".table h1").waitFor();
  return other;
}

export const LEVELS =
  "; One\n#####\n#@$.#\n#####\n\n; Two\n#######\n#@ $ .#\n#######\n\n; Three\n######\n#@ $.#\n######\n";

/** The middle of a cell on the screen. */
export function point(page: Page, [row, col]: number[], picture = ".main .art") {
  return page.locator(`.stage:visible ${picture}`).evaluate(
    (svg: SVGSVGElement, [row, col]) => {
      const { x, y } = new DOMPoint(col * 40 - 20, row * 40 - 20).matrixTransform(svg.getScreenCTM()!);
      return [x, y] as const;
    },
    [row, col],
  );
}

export async function clickCell(page: Page, cell: number[], picture?: string) {
  await page.mouse.click(...(await point(page, cell, picture)));
}

export async function drag(page: Page, from: number[], to: number[]) {
  await page.mouse.move(...(await point(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await point(page, to)));
  await page.mouse.up();
}

/** What the command line prints. `cargo test` has built it. */
export function qimen(args: string[], input = "") {
  const root = resolve(import.meta.dirname, "../../..");
  const program = process.env.QIMEN ?? resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/qimen");
  return execFileSync(program, args, { input, encoding: "utf8", stdio: "pipe" });
}

/** No search ends on it, and no proof applies. */
export const ENDLESS = `tile Off "0" blank
var a in 0..1000000006 = 1
var b in 0..1000000006 = 1
action square() { a = (a * a + b) % 1000000007 }
action mix() { b = (a * b + 1) % 1000000007 }
goal a == 5 and b == 7
example "one" { input "0"; expect solved }
`;
