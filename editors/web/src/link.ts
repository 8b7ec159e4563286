// A link's fragment is `v1=` and then JSON, compressed by zlib and written in base64url. Links must open
// for ever, so a new form needs a new version beside this one.

import { streamOf, unpack } from "./bytes";
import type { Project, Records } from "./protocol";

interface Shared extends Project {
  moves: Records;
  /** The last rules that made a game, if these do not. */
  playable?: string;
}

/** Browsers open longer links than this, but not by much. */
const MAX_FRAGMENT = 500_000;
const MAX_BYTES = 8_000_000;

export class BadLink extends Error {}

export const DAMAGED = "This link is damaged. It may have been cut short when it was copied.";
const OVERSIZED = "This link holds more than the playground can open.";

/** Null if it would be too long to open. */
export async function encode(shared: Shared): Promise<string | null> {
  const json = new TextEncoder().encode(JSON.stringify(shared));
  const bytes = await new Response(
    streamOf(json).pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
  const fragment = `v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  return json.length <= MAX_BYTES && fragment.length <= MAX_FRAGMENT ? fragment : null;
}

export async function decode(fragment: string): Promise<Shared> {
  // A chat may take the bracket or full stop after a link for a part of it, or escape its sign.
  const [, version, data = ""] = /^v(\d+)(?:=|%3D)([\w-]*)/i.exec(fragment) ?? [];
  if (Number(version) > 1) throw new BadLink("This link was made by a newer playground than this one.");
  if (fragment.length > MAX_FRAGMENT) throw new BadLink(OVERSIZED);
  try {
    const bytes = unpack(data.replaceAll("-", "+").replaceAll("_", "/"), "deflate");
    const { rules, board, moves, playable } = JSON.parse(await boundedText(bytes)) as Record<string, unknown>;
    if (version === "1" && typeof rules === "string" && typeof board === "string" && isRecords(moves))
      return { rules, board, moves, playable: typeof playable === "string" ? playable : undefined };
  } catch (error) {
    if (error instanceof BadLink) throw error;
  }
  throw new BadLink(DAMAGED);
}

/** The core looks at the rest. */
function isRecords(moves: unknown): moves is Records {
  return typeof moves === "object" && moves !== null;
}

/** A few bytes can stand for gigabytes. */
async function boundedText(bytes: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  const reader = bytes.getReader();
  const decoder = new TextDecoder();
  let text = "";
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_BYTES) throw new BadLink(OVERSIZED);
    text += decoder.decode(next.value, { stream: true });
  }
  return text;
}
