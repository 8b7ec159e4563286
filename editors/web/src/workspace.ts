// The work at hand. Every change to it is a step of its history; the game follows that, and the browser keeps it.

import { Failure } from "./core";
import { Game } from "./game";
import { type Field, type Texts, type Way, isPlayIn, splice } from "./history";
import type { Frame, Records, Remark } from "./protocol";
import * as storage from "./storage";

/** Milliseconds without a key that end a step of typing. */
const PAUSE = 1000;
/** Milliseconds that typing must rest for the board to be read. */
const REST = 250;
/** The gesture of taking back a move that is older than the history. */
const BEFORE_HISTORY = Symbol();

export class Workspace {
  readonly game = new Game(this.catchUp.bind(this));
  work = storage.newWork({ rules: "" });
  /** Why the game is not that of the work. */
  failure?: Failure;
  /** About the board. */
  warnings: Remark[] = [];
  isKept = true;
  private readonly watchers: ((changed: Field[]) => void)[] = [];
  private readonly listeners: (() => void)[] = [];
  /** Whether the game lags behind the texts. */
  private isStale = false;
  private typing = { burst: 0, at: 0 };
  private resting?: number;

  /** The work of a downloaded game does not lead: it is not what the playground opens next. */
  constructor(private readonly leads = true) {
    this.game.onOrder = this.notePlay.bind(this);
    addEventListener("storage", (event) => {
      const { work } = this;
      const hasOwn = storage.isOwn(work) || work.history.steps.length > 0;
      if (storage.isAbout(event, work) && hasOwn && storage.isSuperseded(work)) this.announce([], false);
    });
    addEventListener("beforeunload", (event) => {
      if (this.isAtRisk) event.preventDefault();
    });
  }

  /** Hears of each change to the texts at once. */
  watch(watcher: (changed: Field[]) => void): void {
    this.watchers.push(watcher);
  }

  /** Hears when the game has followed. */
  listen(listener: () => void): void {
    this.listeners.push(listener);
  }

  get texts(): Texts {
    return this.work.history.texts;
  }

  get boardText(): string {
    return this.texts.boardKind === "own" ? this.texts.board : (this.game.project?.board ?? "");
  }

  /** Whether leaving would lose something. */
  get isAtRisk(): boolean {
    return !this.isKept && this.work.history.steps.length > 0;
  }

  load(work: storage.Work): Promise<void> {
    this.isKept ||= work !== this.work;
    [this.work, this.failure] = [work, undefined];
    this.game.close();
    return this.follow(Object.keys(this.texts) as Field[], false);
  }

  /** Keys that follow each other are one step, as long as they all add to a line or all remove. */
  type(field: "rules" | "board" | "answer", text: string): void {
    const [, removed, added] = splice(field === "board" ? this.boardText : this.texts[field], text);
    const isPause = performance.now() - this.typing.at > PAUSE || added.includes("\n");
    this.typing = { burst: this.typing.burst + Number(isPause), at: performance.now() };
    const gesture = removed && added ? undefined : [field, this.typing.burst, added === ""].join();
    const change = { [field]: text, ...(field === "board" && { boardKind: "own" }) };
    void this.change(change, gesture, field === "board" ? REST : 0);
  }

  /** Null is the spec's own. */
  setBoard(board: string | null, gesture?: unknown): Promise<void> {
    if (board === this.boardText) return Promise.resolve();
    return this.change({ board: board ?? "", boardKind: board === null ? "" : "own" }, gesture);
  }

  change(change: Partial<Texts>, gesture?: unknown, rest = 0): Promise<void> {
    const { work } = this;
    if (!work.history.record(change, work.case, gesture)) return Promise.resolve();
    // A built-in spec becomes the user's own work with its first edit.
    if (!storage.isOwn(work) && ("rules" in change || "board" in change)) work.id = storage.newId();
    return this.follow(Object.keys(change) as Field[], true, rest);
  }

  /** Waits until the game has followed every change. */
  settle(): Promise<void> {
    return this.game.inTurn(this.catchUp.bind(this));
  }

  canCross(way: Way): boolean {
    const moves = this.game.frame?.[way === "undo" ? "made" : "ahead"] ?? 0;
    return this.work.history.next(way) !== undefined || moves > 0;
  }

  /** It waits for the moves that are on their way. Beyond the history lie the moves of a link, or of a plan. */
  cross(way: Way, staysInLevel = false): void {
    const { game, work } = this;
    if (game.frame?.activity === "playing") game.press("escape");
    void game.inTurn(async () => {
      const next = work.history.next(way);
      if (work !== this.work || (staysInLevel && next && !isPlayIn(next, work.case))) return;
      const step = work.history.cross(way);
      if (step) {
        work.case = step.case;
        void this.follow(Object.keys(step.splices) as Field[], true);
        return;
      }
      await this.catchUp();
      const seek = (game.frame?.made ?? 0) + (way === "undo" ? -1 : 1);
      if (this.canCross(way))
        await game.obey("play.press", { key: { seek } }, way === "undo" ? BEFORE_HISTORY : undefined);
    });
  }

  private notePlay({ records, case: [place] }: Frame, gesture: unknown): void {
    const { work } = this;
    const play = records && storage.play(records, this.game.project?.board ?? "");
    if (!play && place === work.case) return;
    work.case = place;
    if (play && gesture === BEFORE_HISTORY) work.history.precede(play, place);
    else if (play) work.history.record(play, place, gesture);
    this.announce(play ? ["moves"] : [], play !== undefined);
  }

  private announce(changed: Field[], isStep: boolean): void {
    this.isKept = storage.keep(this.work, isStep) ?? this.isKept;
    if (this.leads) storage.makeCurrent(this.work);
    for (const watcher of this.watchers) watcher(changed);
  }

  private follow(changed: Field[], isStep: boolean, rest = 0): Promise<void> {
    this.isStale ||= changed.some((it) => it !== "answer");
    this.announce(changed, isStep);
    clearTimeout(this.resting);
    if (rest === 0) return this.settle();
    this.resting = window.setTimeout(() => void this.settle(), rest);
    return Promise.resolve();
  }

  /** Of the changes that have come meanwhile, only the last is played. While that fails, the last good game is. */
  private async catchUp(): Promise<void> {
    if (!this.isStale && !this.game.isLost) return;
    this.isStale = false;
    const { work, texts } = this;
    const board = texts.boardKind === "" ? null : texts.board;
    const { rules: goodRules, board: goodBoard } = work.playable;
    const failure = await this.open(work, texts, texts.rules, board);
    const isOpen =
      !failure || (goodRules !== texts.rules && !(await this.open(work, texts, goodRules, board)));
    if (!isOpen && goodBoard !== board) await this.open(work, texts, goodRules, goodBoard);
    if (work !== this.work) return;
    this.failure = failure;
    this.announce([], false);
    for (const listener of this.listeners) listener();
  }

  private async open(
    work: storage.Work,
    texts: Texts,
    rules: string,
    board: string | null,
  ): Promise<Failure | undefined> {
    if (work !== this.work) return undefined;
    try {
      const records = {
        cases: [],
        ...(JSON.parse(texts.moves || "{}") as Partial<Records>),
        current: work.case,
      };
      const [mayYield, playedOn] = [texts.boardKind !== "own", texts.playedOn || null];
      const opened = await this.game.open({ rules, board, mayYield, records, playedOn });
      [work.playable, work.title] = [{ rules, board: opened.board }, opened.frame.title];
      if (work.case === records.current) work.case = opened.frame.case[0];
      this.warnings = opened.warnings;
      return undefined;
    } catch (error) {
      return Failure.of(error);
    }
  }
}
