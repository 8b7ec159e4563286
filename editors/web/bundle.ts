// Puts the page, its scripts and the core into one file.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

function bundle(entry: string): string {
  const { outputFiles } = buildSync({
    entryPoints: [`src/${entry}`],
    bundle: true,
    minify: true,
    write: false,
    legalComments: "inline",
    define: { "import.meta.url": '""' },
  });
  return outputFiles.map((file) => file.text).join("");
}

const [playground, game] = [bundle("playground.ts"), bundle("standalone.ts")];
const hashes = [playground, game].map(
  (script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`,
);
const parts: Record<string, string> = {
  // Nothing is fetched, and no script runs but these, whatever a spec may hold.
  policy: `default-src 'none'; script-src ${hashes.join(" ")} 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`,
  style: bundle("style/index.css"),
  core: gzipSync(readFileSync("dist/core/core_bg.wasm"), { level: 9 }).toString("base64"),
  worker: bundle("worker.ts"),
  game,
  playground,
};
const page = readFileSync("src/index.html", "utf8").replace(
  /\{\{(\w+)\}\}/g,
  (hole, name: string) => parts[name] ?? hole,
);
writeFileSync("dist/index.html", page);
