// The main jobs in Firefox, and the start in WebKit. Playwright drives only its own builds of these.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { ADDRESS, program } from "./browser";
import { LEVELS, PRESS, until } from "./page";

test("Firefox plays, solves, paints, generates, edits and shares", async (t) => {
  const executablePath = program("firefox-esr", "firefox");
  const defaultViewport = { width: 1366, height: 768 };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const read = (selector: string, field: string) => () =>
    page.evaluate(`document.querySelector(${JSON.stringify(selector)})?.${field}`);
  const [heading, board] = [
    read(".table header", "textContent"),
    read("[aria-label='Board as text']", "value"),
  ];
  const click = (selector: string) => page.locator(selector).click({ delay: PRESS });
  const control = async (key: "a" | "z") => {
    await page.keyboard.down("Control");
    await page.keyboard.press(key);
    await page.keyboard.up("Control");
  };
  const replace = async (selector: string, text: string) => {
    await click(selector);
    await control("a");
    await page.keyboard.type(text);
  };
  await page.goto(ADDRESS);
  await until(heading, "Sokoban0 moves");
  await click("[role=tab]:nth-child(2)");
  await page.waitForSelector("[aria-busy=false]");
  await replace("[aria-label='Board as text']", LEVELS);
  await until(heading, "Sokoban0 movesCase 1 of 3");
  await click("[role=tab]:nth-child(1)");
  await page.keyboard.type("n1");
  await until(heading, "Sokoban1 moveCase 2 of 3");
  await click(".toolbar .primary");
  await until(read(".news p", "textContent"), "Solved in 3 moves!");
  await click("nav .primary");
  await page.waitForSelector(".link input");
  const link = await read(".link input", "value")();
  await click("[aria-label=Close]");
  await click("[role=tab]:nth-child(2)");
  await page.waitForSelector("[aria-busy=false]");
  await click(".palette [aria-label=Wall]");
  await page.focus(".painter");
  for (const key of ["ArrowDown", "ArrowRight", "ArrowRight", "Enter"] as const)
    await page.keyboard.press(key);
  await until(board, LEVELS.replace("#@ $ .#", "#@#$ .#"));
  await click(".panel .primary");
  await until(read(".cases", "textContent"), "Case 4 of 4");
  await replace(".cm-content", 'extends "sokoban"; replace puzzle "Mine"');
  await until(read("h1", "textContent"), "Mine");
  await page.reload();
  await until(read("h1", "textContent"), "Mine");
  await control("z");
  await until(async () => String(await read(".cm-content", "textContent")()).includes("Mine"), false);
  await page.evaluate(`location.href = ${JSON.stringify(link)}`);
  await until(heading, "Sokoban3 movesCase 2 of 3");
});

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

test("WebKit opens the page from disk, plays, and makes and opens a link", async (t) => {
  const port = await freePort();
  const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
  });
  t.after(() => process.kill(-driver.pid!));
  const post = async (path: string, body: object) => {
    const reply = await fetch(`http://127.0.0.1:${port}/session${path}`, {
      method: "POST",
      body: JSON.stringify(body),
    });
    return ((await reply.json()) as { value: unknown }).value;
  };
  await until(
    () =>
      fetch(`http://127.0.0.1:${port}/status`).then(
        (it) => it.ok,
        () => false,
      ),
    true,
  );
  const { sessionId } = (await post("", { capabilities: {} })) as { sessionId: string };
  const run = (script: string) => post(`/${sessionId}/execute/sync`, { script, args: [] });
  const heading = () => run(`return document.querySelector(".table header")?.textContent`);
  const act = (label: string) =>
    run(
      `[...document.querySelectorAll("button")].find((it) => (it.ariaLabel ?? it.textContent) === "${label}").click()`,
    );
  await post(`/${sessionId}/url`, { url: ADDRESS });
  await until(heading, "Sokoban0 moves");
  await act("Right");
  await until(heading, "Sokoban1 move");
  await act("Share");
  const link = () => run(`return document.querySelector(".link input")?.value ?? ""`);
  await until(async () => (await link()) !== "", true);
  const url = await link();
  assert.match(String(url), /#v1=/);
  await act("Restart");
  await until(heading, "Sokoban0 moves");
  await post(`/${sessionId}/url`, { url });
  await until(heading, "Sokoban1 move");
});
