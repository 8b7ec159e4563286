// The game, which a worker holds. It outlives that worker.

import { Core, Failure, PATIENCE } from "./core";
import type { Frame, Opened, Opening, Press, Project, Records, Requests } from "./protocol";

/** Milliseconds between the moves of a plan. */
const TICK = 260;

type Order = "play.press" | "play.pan" | "play.tick" | "play.advise" | "play.replay";

export class Game {
  /** What is being played. */
  project?: Project;
  frame?: Frame;
  readonly core = new Core(PATIENCE);
  private readonly listeners: ((frame: Frame, isNew: boolean) => void)[] = [];
  private knownRecords: Records | null = null;
  private isLost = false;
  private ticker?: number;

  /** `isNew` is true of the first frame of new rules or a new board. */
  listen(listener: (frame: Frame, isNew: boolean) => void): void {
    this.listeners.push(listener);
  }

  /** If it fails, the game goes on as it was. */
  async open(opening: Opening): Promise<Opened> {
    const records = opening.records ?? (this.isLost ? this.knownRecords : null);
    const opened = await this.guarded(this.core.ask("play.open", { ...opening, records }));
    this.project = { rules: opening.rules, board: opened.board };
    [this.isLost, this.knownRecords] = [false, records ?? this.knownRecords];
    this.show(opened.frame, true);
    return opened;
  }

  close(): void {
    this.project = this.frame = undefined;
  }

  press(key: Press): void {
    this.send("play.press", { key });
  }

  /** Gives an order. If it fails, the scene says why. */
  send<Name extends Order>(name: Name, fields: Requests[Name][0]): void {
    if (!this.project) return;
    this.order(name, fields).catch((error: unknown) => {
      if (this.frame)
        this.show({ ...this.frame, activity: "waiting", trouble: Failure.of(error).message }, false);
    });
  }

  async order<Name extends Order>(name: Name, fields: Requests[Name][0]): Promise<void> {
    this.show(await this.ask<Order>(name, fields), false);
  }

  async records(): Promise<Records> {
    return (this.knownRecords = await this.ask("play.records", {}));
  }

  async ask<Name extends keyof Requests>(name: Name, fields: Requests[Name][0]): Promise<Requests[Name][1]> {
    if (this.isLost && this.project) await this.open({ ...this.project, mayYield: false, records: null });
    return this.guarded(this.core.ask(name, fields));
  }

  private async guarded<Reply>(reply: Promise<Reply>): Promise<Reply> {
    try {
      return await reply;
    } catch (error) {
      this.isLost ||= Failure.of(error).isFatal;
      throw error;
    }
  }

  private show(frame: Frame, isNew: boolean): void {
    if (!this.project) return;
    this.frame = frame;
    clearTimeout(this.ticker);
    if (frame.activity === "playing")
      this.ticker = window.setTimeout(this.send.bind(this, "play.tick", {}), TICK);
    for (const listener of this.listeners) listener(frame, isNew);
  }
}
