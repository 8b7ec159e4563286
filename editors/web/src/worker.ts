// Runs the core: the first message is its module, and each later one a request. Or else it compiles that module.

import { Core, initSync } from "../dist/core/core.js";
import { unpack } from "./bytes";
import type { Message } from "./protocol";

/** Milliseconds between two reports of progress. */
const PACE = 100;

const post = (message: Message) => {
  postMessage(message);
};
let core: Core | undefined;
let reported = 0;

Object.assign(globalThis, {
  reportProgress(progress: number) {
    if (performance.now() - reported > PACE) {
      reported = performance.now();
      post({ progress });
    }
  },
});

async function compile(packed: string): Promise<void> {
  const headers = { "Content-Type": "application/wasm" };
  postMessage(await WebAssembly.compileStreaming(new Response(unpack(packed, "gzip"), { headers })));
  close();
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | string | { packed: string }>) => {
  if (typeof data !== "string") {
    if ("packed" in data) {
      compile(data.packed).catch(reportError);
    } else {
      initSync({ module: data });
      core = Core.start();
    }
  } else if (core) {
    post(JSON.parse(core.answer(data)) as Message);
  }
};
