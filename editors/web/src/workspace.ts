// The work at hand. The game follows its rules and its board, and the browser keeps it.

import { Failure } from "./core";
import { Game } from "./game";
import type { Records, Remark } from "./protocol";
import * as storage from "./storage";

/** Milliseconds that play must rest for its moves to be saved. */
const REST = 120;
export const NO_MOVES: Records = { current: 0, cases: [] };

/** Where a board comes from. A sample or a generated one is "made". */
export type Origin = "typed" | "painted" | "made";

export class Workspace {
  readonly game = new Game();
  work = storage.newWork({ rules: "" });
  /** Why the game is not that of the work. */
  failure?: Failure;
  /** About the board. */
  warnings: Remark[] = [];
  isKept = true;
  private readonly listeners: (() => void)[] = [];
  private earlierBoards: Pick<storage.Work, "board" | "isOwnBoard">[] = [];
  /** The moves with which the game opens next, if not with those that it has. */
  private freshRecords: Records | null = null;
  private turn = Promise.resolve();
  private isWaiting = false;
  private saver?: number;

  constructor() {
    this.game.listen(() => {
      clearTimeout(this.saver);
      this.saver = window.setTimeout(() => void this.saveMoves(), REST);
    });
  }

  listen(listener: () => void): void {
    this.listeners.push(listener);
  }

  get boardText(): string {
    return (this.work.isOwnBoard ? this.work.board : this.game.project?.board) ?? "";
  }

  get canTakeBoardBack(): boolean {
    return this.earlierBoards.length > 0;
  }

  load(work: storage.Work): Promise<void> {
    const { handmade: board } = work;
    [this.work, this.freshRecords] = [work, work.records ?? NO_MOVES];
    this.earlierBoards = board === null || board === work.board ? [] : [{ board, isOwnBoard: true }];
    this.game.close();
    return this.refresh();
  }

  setRules(rules: string): void {
    this.change({ rules });
    void this.refresh();
  }

  /** Null is the spec's own. */
  setBoard(board: string | null, origin: Origin): Promise<void> {
    if (board === this.boardText) return Promise.resolve();
    this.earlierBoards.push({ board: this.work.board, isOwnBoard: this.work.isOwnBoard });
    const handmade = origin === "made" ? this.work.handmade : board;
    return this.changeBoard({ board, isOwnBoard: board !== null, handmade }, origin === "painted");
  }

  takeBoardBack(): Promise<void> {
    return this.changeBoard(this.earlierBoards.pop() ?? {}, true);
  }

  /** If only the case in play has changed, the others keep their moves. */
  private changeBoard(board: Partial<storage.Work>, isOneCase: boolean): Promise<void> {
    const current = isOneCase ? (this.game.frame?.case[0] ?? 0) : 0;
    const cases = isOneCase ? (this.work.records?.cases ?? []) : [];
    this.freshRecords = { current, cases: cases.map((moves, place) => (place === current ? [] : moves)) };
    this.change({ ...board, records: this.freshRecords });
    return this.refresh();
  }

  /** A built-in spec becomes the user's own work with its first change. */
  private change(fields: Partial<storage.Work>): void {
    Object.assign(this.work, fields, storage.isOwn(this.work) ? {} : { id: storage.newId() });
    this.isKept = storage.keep(this.work);
  }

  /** Moves alone are not worth a second version beside that of another tab. */
  private keep(): void {
    if (!storage.newer(this.work)) this.isKept = storage.keep(this.work);
  }

  private async saveMoves(): Promise<void> {
    const { work } = this;
    const records = await this.game.records().catch(() => null);
    if (!records || work !== this.work || this.freshRecords || !this.game.project) return;
    work.records = records;
    this.keep();
  }

  /** Of the changes that come while the game is opening, only the last is played. */
  private refresh(): Promise<void> {
    if (this.isWaiting) return this.turn;
    this.isWaiting = true;
    return (this.turn = this.turn.then(async () => {
      this.isWaiting = false;
      const { work } = this;
      this.failure = await this.open(work, work.rules);
      const isStale = this.freshRecords !== null || !this.game.project;
      if (this.failure && isStale && work.playable !== work.rules) await this.open(work, work.playable);
      if (work !== this.work) this.game.close();
      this.keep();
      for (const listener of this.listeners) listener();
    }));
  }

  private async open(work: storage.Work, rules: string): Promise<Failure | undefined> {
    const records = this.freshRecords;
    try {
      const { warnings, frame } = await this.game.open({
        rules,
        board: work.board,
        mayYield: !work.isOwnBoard,
        records,
      });
      if (this.freshRecords === records) this.freshRecords = null;
      [work.playable, work.title, this.warnings] = [rules, frame.title, warnings];
      return undefined;
    } catch (error) {
      return Failure.of(error);
    }
  }
}
