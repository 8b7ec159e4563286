import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const ADDRESS = new URL("../dist/index.html", import.meta.url).href;

/** The first on the path that has one of these names. */
export function program(...names: string[]) {
  const folders = process.env.PATH!.split(delimiter);
  return folders.flatMap((folder) => names.map((it) => join(folder, it))).find(existsSync);
}

/** The browser that `CHROMIUM` names, or else the one on the path. */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? program("chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath });
}
