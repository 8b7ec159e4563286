// The main jobs in Firefox, and the start in WebKit, which only WebDriver can drive.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { test } from "node:test";
import { firefox } from "playwright-core";
import { ADDRESS, program } from "./browser";
import { LEVELS, boardOf, click, clickCell, linkOf, paste, press, sees, turnTo, until, write } from "./page";

/** A stock Firefox lacks the command that would set these. */
const UNEMULATED = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null };

test("Firefox plays, solves, paints, generates, edits and shares", async (t) => {
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: program("firefox-esr", "firefox"),
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...UNEMULATED });
  await page.goto(ADDRESS);
  await paste(page, LEVELS);
  await press(page, "n", "ArrowRight");
  await sees(page, ".facts", "1 move");
  await click(page, "Solve");
  await sees(page, ".news", "Solved in 3 moves!");
  const link = await linkOf(page);
  await turnTo(page, "Board");
  await click(page, "Wall");
  await clickCell(page, [2, 3]);
  await until(() => boardOf(page), LEVELS.replace("#@ $ .#", "#@#$ .#"));
  await click(page, "Generate");
  await sees(page, ".table header", "Case 4 of 4");
  await write(page, 'extends "sokoban"\nreplace puzzle "Mine"\n');
  await sees(page, "h1", "Mine");
  await page.reload();
  await sees(page, "h1", "Mine");
  await page.locator(".cm-content").press("Control+z");
  await sees(page, "h1", "Sokoban");
  await page.goto(link);
  await sees(page, ".table header", /3 moves.*Case 2 of 3/);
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
