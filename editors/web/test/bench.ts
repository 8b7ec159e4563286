// The playground's figures in `docs/performance.md`. Each run is a first visit, with nothing cached.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { ADDRESS, launch } from "./browser";

const RUNS = 15;

/** The page's own clock, at the first frame in which something is there. */
function timeOf(page: Page, selector: string) {
  return page.waitForFunction((selector) => document.querySelector(selector) && performance.now(), selector);
}

async function measure() {
  const browser = await launch();
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.goto(ADDRESS, { waitUntil: "commit" });
  const playable = Number(await (await timeOf(page, ".tray button")).jsonValue());
  await page.getByRole("button", { name: "Gallery" }).click();
  await page.getByRole("button", { name: "Open slimes", exact: true }).click();
  await page.getByText("No Slime is left").waitFor();
  // A person takes a moment to find the button, and the spec's examples run meanwhile.
  await page.waitForTimeout(1500);
  const solved = await page.evaluate(async () => {
    const began = performance.now();
    document.querySelector<HTMLElement>(".toolbar .primary")!.click();
    while (!document.querySelector("[aria-label=Result] .good")) await new Promise(requestAnimationFrame);
    return performance.now() - began;
  });
  await browser.close();
  return [playable, solved];
}

const runs = [];
for (let run = 0; run < RUNS; run++) runs.push(await measure());
console.log(`gzipped: ${(gzipSync(readFileSync(new URL(ADDRESS))).length / 1e6).toFixed(2)} MB (target 2.5)`);
for (const [place, name] of ["playable (target 1000)", "slimes solved (target 300)"].entries()) {
  const times = runs.map((run) => Math.round(run[place])).sort((a, b) => a - b);
  console.log(`${name}: median ${times[RUNS >> 1]} ms, worst ${times.at(-1)} ms`);
}
