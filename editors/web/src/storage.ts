// The work that the browser keeps. Each piece has a key of its own, so that two tabs do not overwrite each other's.

import type { Records } from "./protocol";

const PREFIX = "qimen.work.";
const CURRENT = "qimen.current";

/** Later releases must read this form. */
export interface Work {
  id: string;
  title: string;
  rules: string;
  /** The last rules that had no error. */
  playable: string;
  /** Null for the spec's own. */
  board: string | null;
  /** Whether the user made the board, so that it must not give way to another. */
  isOwnBoard: boolean;
  /** The last board that was typed or painted, so that a generated one cannot lose it. */
  handmade: string | null;
  records: Records | null;
  savedAt: number;
}

export function newWork(fields: Pick<Work, "rules"> & Partial<Work>): Work {
  const defaults = {
    title: "Untitled",
    playable: fields.rules,
    board: null,
    isOwnBoard: false,
    handmade: null,
    records: null,
  };
  return { id: newId(), ...defaults, savedAt: 0, ...fields };
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** Of a built-in spec that has only been played. */
export function builtInId(name: string): string {
  return `built-in/${name}`;
}

export function isOwn({ id }: Work): boolean {
  return !id.startsWith(builtInId(""));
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
  const work = attempt(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? "") as Work | null);
  return typeof work?.rules === "string" ? newWork({ ...work, id }) : undefined;
}

/** What this tab had open, or else what any had last. */
export function current(): Work | undefined {
  return find(attempt(() => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT)) ?? "");
}

/** The newest first. */
export function ownWorks(): Work[] {
  const keys = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(PREFIX));
  const works = keys.flatMap((key) => find(key.slice(PREFIX.length)) ?? []);
  return works.filter(isOwn).sort((a, b) => b.savedAt - a.savedAt);
}

/** What another tab has saved of it meanwhile, if that has other rules or another board. */
export function newer(work: Work): Work | undefined {
  const other = find(work.id);
  const differs = other && (other.rules !== work.rules || other.board !== work.board);
  return differs && other.savedAt !== work.savedAt && isOwn(work) ? other : undefined;
}

/** Returns whether it is kept. If there is a newer one, both are, and this one gets a new id. */
export function keep(work: Work): boolean {
  if (newer(work)) work.id = newId();
  const savedAt = Date.now();
  const store = (records: Records | null) => () => {
    localStorage.setItem(PREFIX + work.id, JSON.stringify({ ...work, records, savedAt }));
    work.savedAt = savedAt;
    for (const storage of [localStorage, sessionStorage]) storage.setItem(CURRENT, work.id);
    return true;
  };
  // A very long plan must not take the room of the rules and the board.
  return attempt(store(work.records)) ?? attempt(store(null)) ?? false;
}

export function discard({ id }: Work): void {
  localStorage.removeItem(PREFIX + id);
}
