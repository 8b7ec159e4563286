// The one history of a piece of work. A step changes some of its texts, and can be crossed both ways.

export interface Texts {
  rules: string;
  board: string;
  /** "own" if the user made the board, "sample" if it may give way to another, and "" for the spec's own. */
  boardKind: string;
  /** The core's records, as JSON. */
  moves: string;
  /** The board on which those were made. A level keeps its moves for as long as it is the same there. */
  playedOn: string;
  answer: string;
}

export type Field = keyof Texts;
export type Way = "undo" | "redo";
export type Splice = [at: number, removed: string, added: string];

export interface Step {
  /** The case that was on show. */
  case: number;
  splices: Partial<Record<Field, Splice>>;
}

/** Older moves are forgotten. Texts never are. */
const MAX_MOVE_STEPS = 2000;
const PLAY: Field[] = ["moves", "playedOn"];

export function splice(old: string, now: string): Splice {
  const most = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === now[start]) start++;
  while (start + end < most && old[old.length - 1 - end] === now[now.length - 1 - end]) end++;
  return [start, old.slice(start, old.length - end), now.slice(start, now.length - end)];
}

function entries({ splices }: Step): [Field, Splice][] {
  return Object.entries(splices) as [Field, Splice][];
}

function between(old: Texts, now: Texts, place: number): Step {
  const changed = (Object.keys(now) as Field[]).filter((field) => old[field] !== now[field]);
  return { case: place, splices: Object.fromEntries(changed.map((it) => [it, splice(old[it], now[it])])) };
}

function crossed(texts: Texts, step: Step, way: Way): Texts {
  const next = { ...texts };
  for (const [field, [at, removed, added]] of entries(step)) {
    const [old, now] = way === "redo" ? [removed, added] : [added, removed];
    next[field] = texts[field].slice(0, at) + now + texts[field].slice(at + old.length);
  }
  return next;
}

/** Whether it is nothing but play in this case. */
export function isPlayIn(step: Step, place: number): boolean {
  return step.case === place && entries(step).every(([field]) => PLAY.includes(field));
}

export class History {
  /** What made the last step, if that may go on. */
  #gesture: unknown;

  constructor(
    public texts: Texts,
    public steps: Step[] = [],
    /** How many of them lead to the texts. The rest have been undone. */
    public done = 0,
  ) {}

  next(way: Way): Step | undefined {
    return this.steps[way === "undo" ? this.done - 1 : this.done];
  }

  cross(way: Way): Step | undefined {
    const step = this.next(way);
    if (!step) return undefined;
    this.texts = crossed(this.texts, step, way);
    this.done += way === "undo" ? -1 : 1;
    this.#gesture = undefined;
    return step;
  }

  /** Changes that follow each other with one `gesture` are one step. Returns whether it is a change. */
  record(change: Partial<Texts>, place: number, gesture?: unknown): boolean {
    const now = { ...this.texts, ...change };
    const step = between(this.texts, now, place);
    if (entries(step).length === 0) return false;
    this.closeFuture(step);
    if (gesture !== undefined && gesture === this.#gesture) {
      this.cross("undo");
      this.steps.pop();
    }
    this.#gesture = this.add(now, place) ? gesture : undefined;
    this.forgetMoves(MAX_MOVE_STEPS);
    return true;
  }

  /** Goes back past the first step, to texts that are taken to have come before it. */
  precede(change: Partial<Texts>, place: number): void {
    const earlier = { ...this.texts, ...change };
    this.steps.unshift(between(earlier, this.texts, place));
    this.texts = earlier;
  }

  /** A copy that has only the steps of the texts, and as much of the play as is given. */
  withoutPlay(play: Partial<Texts> = {}): History {
    const copy = new History({ ...this.texts, ...play }, this.steps, this.done);
    copy.forgetMoves(0);
    return copy;
  }

  /** A move replaces those that were undone, as in any game. All else stays within reach: its undoing becomes a step. */
  private closeFuture(next: Step): void {
    const [{ texts }, place] = [this, next.case];
    if ([next, ...this.steps.slice(this.done)].every((step) => isPlayIn(step, place))) {
      this.steps.length = this.done;
      return;
    }
    if (!this.next("redo")) return;
    while (this.cross("redo"));
    this.add(texts, place);
  }

  private add(texts: Texts, place: number): boolean {
    const step = between(this.texts, texts, place);
    const isChange = entries(step).length > 0;
    if (isChange) this.done = this.steps.push(step);
    this.texts = texts;
    return isChange;
  }

  private forgetMoves(kept: number): void {
    let excess = this.steps.filter(({ splices }) => PLAY.some((it) => splices[it])).length - kept;
    if (excess <= 0) return;
    const steps = this.steps.map((step) => {
      if (!PLAY.some((it) => step.splices[it]) || excess-- <= 0) return step;
      return { ...step, splices: Object.fromEntries(entries(step).filter(([it]) => !PLAY.includes(it))) };
    });
    const isStep = (step: Step) => entries(step).length > 0;
    [this.done, this.steps] = [steps.slice(0, this.done).filter(isStep).length, steps.filter(isStep)];
  }
}
