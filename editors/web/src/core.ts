// The core in a worker. A worker cannot be interrupted, so it is ended, and the next request starts another.

import { textOf } from "./dom";
import type { Fault, Message, Requests } from "./protocol";

/** Seconds for a request that has no stop button. */
export const PATIENCE = 10;

export class Failure extends Error {
  override readonly cause: Fault["cause"];
  readonly report: string;

  constructor(cause: Fault["cause"], message: string, report = "") {
    super(message);
    [this.cause, this.report] = [cause, report];
  }

  static of(error: unknown): Failure {
    return error instanceof Failure ? error : new Failure("other", String(error));
  }

  /** Whether the worker is gone, with all that it knew. */
  get isFatal(): boolean {
    return this.cause === "stopped" || this.cause === "crash";
  }
}

const script = URL.createObjectURL(new Blob([textOf("worker")], { type: "text/javascript" }));

/** A worker of its own compiles it, while this thread builds the page. */
const module = new Promise<WebAssembly.Module>((resolve, reject) => {
  const compiler = new Worker(script);
  compiler.onmessage = ({ data }: MessageEvent<WebAssembly.Module>) => {
    resolve(data);
  };
  compiler.onerror = (event) => {
    reject(new Error(event.message));
  };
  compiler.postMessage({ packed: textOf("core") });
});

interface Pending {
  resolve: (reply: never) => void;
  reject: (failure: Failure) => void;
}

export class Core {
  onProgress?: (count: number) => void;
  private worker?: Promise<Worker>;
  private pending: Pending[] = [];
  private watchdog?: number;

  /** A request that takes more than `patience` seconds ends the worker. */
  constructor(private readonly patience?: number) {}

  get isBusy(): boolean {
    return this.pending.length > 0;
  }

  ask<Name extends keyof Requests>(name: Name, fields: Requests[Name][0]): Promise<Requests[Name][1]> {
    const [group = "", type] = name.split(".");
    const request = JSON.stringify({ [group]: { type, ...fields } });
    return new Promise((resolve, reject) => {
      if (this.pending.push({ resolve, reject }) === 1) this.watch();
      this.start().then(
        (worker) => {
          worker.postMessage(request);
        },
        (error: unknown) => {
          this.end(new Failure("crash", `this browser cannot run the core: ${String(error)}`));
        },
      );
    });
  }

  start(): Promise<Worker> {
    if (this.worker) return this.worker;
    const worker = new Worker(script);
    const started = module.then((compiled) => {
      worker.postMessage(compiled);
      return worker;
    });
    worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if (this.worker === started) this.hear(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      const message = "the core broke down, most likely for want of memory";
      if (this.worker === started) this.end(new Failure("crash", message, event.message));
    };
    return (this.worker = started);
  }

  /** Fails whatever is being asked. */
  stop(): void {
    if (this.isBusy) this.end(new Failure("stopped", "stopped"));
  }

  private end(failure: Failure): void {
    this.worker?.then(
      (worker) => {
        worker.terminate();
      },
      () => undefined,
    );
    this.worker = undefined;
    for (const { reject } of this.pending.splice(0)) reject(failure);
    this.watch();
  }

  private hear(message: Message): void {
    if ("progress" in message) {
      this.onProgress?.(message.progress);
      return;
    }
    const asker = this.pending.shift();
    this.watch();
    if ("ok" in message) asker?.resolve(message.ok as never);
    else asker?.reject(new Failure(message.failure.cause, message.failure.message, message.failure.report));
  }

  private watch(): void {
    clearTimeout(this.watchdog);
    if (this.patience === undefined || !this.isBusy) return;
    const failure = new Failure("crash", `the rules gave no answer within ${this.patience} s`);
    this.watchdog = window.setTimeout(() => {
      this.end(failure);
    }, this.patience * 1000);
  }
}
