// The game, which a worker holds. Its requests take turns, so that keys, edits and Undo keep their order.

import { Core, Failure, PATIENCE } from "./core";
import type { Frame, Opened, Opening, Press, Project, Requests } from "./protocol";

/** Milliseconds between the moves of a plan. */
const TICK = 260;

type Order = "play.press" | "play.pan" | "play.tick" | "play.advise" | "play.replay";

export class Game {
  /** What is being played. */
  project?: Project;
  frame?: Frame;
  /** Whether the worker has ended, with all that it knew. */
  isLost = false;
  /** Hears the outcome of each order before it is shown. */
  onOrder?: (frame: Frame, gesture: unknown) => void;
  readonly core = new Core(PATIENCE);
  private readonly listeners: ((frame: Frame, isNew: boolean) => void)[] = [];
  private turn: Promise<unknown> = Promise.resolve();
  /** Counts the games that were closed. What was asked of one is not told of the next. */
  private closed = 0;
  private ticker?: number;

  /** `prepare` opens the game that a request is meant for. */
  constructor(private readonly prepare: () => Promise<void>) {}

  /** `isNew` is true of the first frame of new rules or a new board. */
  listen(listener: (frame: Frame, isNew: boolean) => void): void {
    this.listeners.push(listener);
  }

  inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(task);
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** Within a turn. If it fails, the game goes on as it was. */
  async open(opening: Opening): Promise<Opened> {
    this.isLost = false;
    const opened = await this.request("play.open", { ...opening, goesOn: this.project !== undefined });
    this.project = { rules: opening.rules, board: opened.board };
    this.show(opened.frame, opened.isNew);
    return opened;
  }

  close(): void {
    this.project = this.frame = undefined;
    this.closed++;
    clearTimeout(this.ticker);
  }

  /** Presses with one `gesture` are one step of the history. */
  press(key: Press, gesture?: unknown): void {
    this.send("play.press", { key }, gesture);
  }

  /** Gives an order. If it fails, the scene says why. */
  send<Name extends Order>(name: Name, fields: Requests[Name][0], gesture?: unknown): void {
    this.order(name, fields, gesture).catch((error: unknown) => {
      const trouble = Failure.of(error);
      if (this.frame) this.show({ ...this.frame, activity: "waiting", trouble }, false);
    });
  }

  order<Name extends Order>(name: Name, fields: Requests[Name][0], gesture?: unknown): Promise<void> {
    const { closed } = this;
    return this.inTurn(async () => {
      await this.prepare();
      if (closed === this.closed) await this.obey(name, fields, gesture);
    });
  }

  /** Within a turn. */
  async obey<Name extends Order>(name: Name, fields: Requests[Name][0], gesture?: unknown): Promise<void> {
    if (!this.project) return;
    const frame = await this.request<Order>(name, fields);
    this.onOrder?.(frame, gesture);
    this.show(frame, false);
  }

  ask<Name extends keyof Requests>(name: Name, fields: Requests[Name][0]): Promise<Requests[Name][1]> {
    return this.inTurn(() => this.prepare().then(() => this.request(name, fields)));
  }

  private async request<Name extends keyof Requests>(
    name: Name,
    fields: Requests[Name][0],
  ): Promise<Requests[Name][1]> {
    const { closed } = this;
    const reply = await this.core.ask(name, fields).catch((error: unknown) => {
      this.isLost ||= Failure.of(error).isFatal;
      throw error;
    });
    if (closed !== this.closed) throw new Failure("stopped", "other work has been opened");
    return reply;
  }

  private show(frame: Frame, isNew: boolean): void {
    this.frame = frame;
    clearTimeout(this.ticker);
    if (frame.activity === "playing")
      this.ticker = window.setTimeout(this.send.bind(this, "play.tick", {}), TICK);
    for (const listener of this.listeners) listener(frame, isNew);
  }
}
