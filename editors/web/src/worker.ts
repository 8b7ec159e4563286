// Runs the core. The first message is its module, and each later one a request.

import { Core, initSync } from "../dist/core/core.js";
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

onmessage = ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data !== "string") {
    initSync({ module: data });
    core = Core.start();
  } else if (core) {
    post(JSON.parse(core.answer(data)) as Message);
  }
};
