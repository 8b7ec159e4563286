import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const ADDRESS = new URL("../dist/index.html", import.meta.url).href;

/** The browser that `CHROMIUM` names, or else the one on the path. */
export function launch() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH!.split(delimiter).flatMap((folder) => names.map((it) => join(folder, it)));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? paths.find(existsSync) });
}
