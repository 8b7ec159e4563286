// The work that the browser keeps. Each piece has a key of its own, and no tab writes over what another has saved.

import { History, type Texts } from "./history";
import type { Records } from "./protocol";

const PREFIX = "qimen.work.";
const CURRENT = "qimen.current";

/** Later releases must read this form. */
export interface Work {
  id: string;
  title: string;
  /** The built-in spec that it began as, or "link". */
  origin: string | null;
  history: History;
  /** The case on show, from 0. */
  case: number;
  /** The last rules and board that made a game. */
  playable: { rules: string; board: string | null };
  /** When its history last changed. The fraction tells two tabs apart. */
  savedAt: number;
}

/** What releases up to 0.1.1 saved. */
interface FirstForm {
  title: string;
  rules: string;
  playable: string;
  board: string | null;
  isOwnBoard: boolean;
  /** The last board that was typed or painted. */
  handmade: string | null;
  records: Records | null;
  savedAt: number;
}

export function newWork(texts: Partial<Texts> & Pick<Texts, "rules">, fields: Partial<Work> = {}): Work {
  const history = new History({ board: "", boardKind: "", moves: "", playedOn: "", answer: "", ...texts });
  const playable = { rules: texts.rules, board: texts.board ?? null };
  return { id: newId(), title: "Untitled", origin: null, history, case: 0, playable, savedAt: 0, ...fields };
}

/** The texts that hold the moves made on a board. */
export function play({ cases, jottings, opponent }: Records, playedOn: string): Partial<Texts> {
  return { moves: JSON.stringify({ cases, jottings, opponent }), playedOn };
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** Of a built-in spec or a downloaded game, which has only been played. */
export function playedId(name: string): string {
  return `built-in/${name}`;
}

export function isOwn({ id }: Work): boolean {
  return !id.startsWith(playedId(""));
}

/** A browser may refuse any use of its storage. */
function attempt<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function find(id: string): Work | undefined {
  return attempt(() => {
    const saved = JSON.parse(localStorage.getItem(PREFIX + id) ?? "") as Work | FirstForm;
    if ("rules" in saved) return { ...migrated(saved), id };
    const { texts, steps, done } = saved.history;
    return { ...saved, id, history: new History(texts, steps, done) };
  });
}

function migrated({
  title,
  rules,
  playable,
  board,
  isOwnBoard,
  handmade,
  records,
  savedAt,
}: FirstForm): Work {
  const boardKind = board === null ? "" : isOwnBoard ? "own" : "sample";
  const work = newWork(
    { rules, board: board ?? "", boardKind, ...(records && play(records, board ?? "")) },
    { title, case: records?.current ?? 0, playable: { rules: playable, board }, savedAt },
  );
  if (handmade !== null && handmade !== board) {
    work.history.precede({ board: handmade, boardKind: "own" }, 0);
    work.history.cross("redo");
  }
  return work;
}

/** What this tab had open, or else what any had last. */
export function current(): Work | undefined {
  return find(attempt(() => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT)) ?? "");
}

export function makeCurrent({ id }: Work): void {
  attempt(() => {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(CURRENT, id);
  });
}

/** The newest first. */
export function ownWorks(): Work[] {
  const keys = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(PREFIX));
  const works = keys.flatMap((key) => find(key.slice(PREFIX.length)) ?? []);
  return works.filter(isOwn).sort((a, b) => b.savedAt - a.savedAt);
}

export function isAbout({ key }: StorageEvent, { id }: Work): boolean {
  return key === null || key === PREFIX + id;
}

/** Whether what is kept under its id is not what this tab last read or wrote. */
export function isSuperseded({ id, savedAt }: Work): boolean {
  return (find(id)?.savedAt ?? 0) !== savedAt;
}

/**
 * Returns whether its texts, their history and its moves are all kept, or nothing if that is as it was. Where room is
 * short, as much as fits is. If another tab has saved a version, both are kept, and this one gets a new id.
 */
export function keep(work: Work, isChanged: boolean): boolean | undefined {
  const storedAt = find(work.id)?.savedAt;
  if (storedAt !== undefined && storedAt !== work.savedAt) work.id = newId();
  const isThere = !isChanged && storedAt === work.savedAt;
  const savedAt = isThere ? work.savedAt : Date.now() + Math.random();
  const store = (history: History) =>
    attempt(() => {
      localStorage.setItem(PREFIX + work.id, JSON.stringify({ ...work, history, savedAt }));
      work.savedAt = savedAt;
      return true;
    }) ?? false;
  const { history } = work;
  const unplayed = { moves: "", playedOn: "" };
  if (store(history)) return true;
  if (isThere) return undefined;
  if (store(history.withoutPlay())) return true;
  if (!store(history.withoutPlay(unplayed))) store(new History({ ...history.texts, ...unplayed }));
  return false;
}

export function discard({ id }: Work): void {
  localStorage.removeItem(PREFIX + id);
}
