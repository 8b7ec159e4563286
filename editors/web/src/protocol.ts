// What the page and the core say to each other. The core's side is `src/playground/`.

/** A row and a column, from 1. */
export type Cell = [row: number, col: number];
export type Dir = [rows: number, cols: number];
export type Motion = [from: Cell, to: Cell][];
/** SVG from the core, centred on the origin. Every text in it is escaped. */
export type Drawing = string & { readonly isDrawing: true };

export interface Records {
  /** The case in play, from 0. */
  current: number;
  /** The moves made in each. The page only keeps them. */
  cases: unknown[][];
  jottings?: unknown[][];
  opponent?: Opponent;
}

export interface Project {
  rules: string;
  board: string;
}

export interface Remark {
  message: string;
  /** The place that it is about, and what to do. */
  report: string;
}

export interface Fault extends Remark {
  cause: "rules" | "board" | "other" | "stopped" | "crash";
}

export type Placed = [drawing: number, ...Cell];

/** An edge, by one of its cells and the step across it. */
export type Side = [Cell, Dir];

export interface Picture {
  viewBox: [x: number, y: number, width: number, height: number];
  isHex: boolean;
  rows: [first: number, last: number];
  cols: [first: number, last: number];
  drawings: Drawing[];
  floor: Placed[];
  figures: Placed[];
  frames: Placed[];
  guides: Drawing;
}

export interface Stage {
  board: Picture;
  targets: [name: string, Picture][];
  size: [rows: number, cols: number];
  /** Which part of a large board is shown. */
  part: string | null;
}

export type Press =
  | "enter"
  | "escape"
  | "tab"
  | "erase"
  | "restart"
  | { arrow: Dir }
  | { char: string }
  | { cell: Cell }
  | { cross: Cell }
  | { sweep: Cell }
  | { side: Side }
  | { trace: Side }
  | { draw: Dir }
  | { drag: [Cell, Cell] }
  | { listed: number }
  | { control: number }
  | { case: number }
  | { seek: number }
  | { oppose: Opponent | null };

export interface Control {
  key: string | null;
  label: string;
  drawing: Drawing | null;
  diagonal: Dir | null;
  edge: [Cell, Dir] | null;
  isLegal: boolean;
  isHinted: boolean;
}

export interface Entry {
  place: number;
  key: string | null;
  words: string;
  drawing: Drawing | null;
  hasControl: boolean;
}

/** The player whose moves qimen makes. */
export interface Opponent {
  side: "first" | "second";
  level: number;
}

export interface Frame {
  title: string;
  facts: string[];
  case: [place: number, count: number];
  made: number;
  ahead: number;
  stage: Stage;
  motion: Motion;
  emphases: [Cell, "changed" | "clash" | "reachable" | "hinted" | "held" | "cursor"][];
  /** The cells that can be picked, where not all can. */
  movable: Cell[];
  /** The cells that the player has filled, where they could be taken for clues. */
  filled: Cell[];
  hint: Cell[];
  steps: Motion;
  /** Whether some move is picked by more than one cell. */
  hasPaths: boolean;
  /** Null where a cursor picks the moves. */
  arrows: Dir[] | null;
  /** Whether some action goes by an arrow key. */
  hasArrows: boolean;
  buttons: Control[];
  list: { heading: string; entries: Entry[]; count: number; menu: number | null; isTyped: boolean };
  /** In a game of two, their names. */
  players: [string, string] | null;
  opponent: Opponent | null;
  canErase: boolean;
  notes: { label: string; text: string; isMet: boolean }[];
  legend: [name: string, Drawing][];
  activity: "waiting" | "thinking" | "hinting" | "playing" | "helping";
  news: { text: string; tone: "plain" | "notice" | "good" | "bad" | "won" | "lost" };
  trouble: Remark | null;
  /** Whether some move is made on an edge. */
  hasSides: boolean;
  /** Where cells are filled in: whether a drag paints them, and whether the player only jots. */
  paper: { isPainted: boolean; isJotting: boolean } | null;
  /** Crosses and pencil marks. */
  jottings: [Cell, string][];
  clashes: Cell[];
  /** Only if the order has changed them. */
  records?: Records;
}

export interface Opening {
  rules: string;
  /** Null for the spec's own. */
  board: string | null;
  /** Whether the spec's own board may stand in for one that cannot be read. */
  mayYield: boolean;
  records?: Records;
  /** The board on which those were made. */
  playedOn?: string | null;
  /** Whether it is another version of the game before. */
  goesOn?: boolean;
}

export interface Opened {
  board: string;
  warnings: Remark[];
  frame: Frame;
  /** Whether more than the moves have changed. */
  isNew: boolean;
}

export interface SentAdvice {
  verdict: "solved" | "impossible" | "undecided";
  words: string;
}

/** A line and a UTF-16 column, from 0. */
export type Place = [line: number, column: number];
export type Range = [Place, Place];
export type Edit = [Range, string];

export interface Problem {
  range: Range;
  severity: "error" | "warning";
  message: string;
  fixes: { title: string; edits: Edit[] }[];
}

export interface Passage {
  kind: "markdown" | "rules" | "drawing";
  text: string;
}

export interface Offer {
  text: string;
  sort: string;
  detail: string;
  manual: string | null;
}

export interface Paint {
  name: string;
  isEdge: boolean;
  brushes: { name: string; value: number; drawing: Drawing }[];
  range: [low: number, high: number] | null;
}

export type Brush = [paint: number, value: number];

export type BoardEdit =
  | { type: "paint"; target: string | null; cells: Cell[]; sides: Side[]; brush: Brush | null }
  | { type: "rows" | "cols"; by: number };

export interface Survey {
  stage: Stage;
  paints: Paint[];
  isResizable: [rows: boolean, cols: boolean];
}

export interface GenerateOptions {
  condition: string;
  isAlike: boolean;
  effort: number;
  seed: number;
}

export interface Exhibit extends Project {
  title: string;
  /** A spec that extends it. */
  variant: string;
  stage: Stage;
}

export interface Limits {
  project: Project;
  seconds: number;
  optimal: boolean;
}

/** Each request by its group and type, with its fields and its reply. */
export interface Requests {
  "write.check": [{ rules: string }, { highlights: [Range, string][]; problems: Problem[] }];
  "write.examples": [{ rules: string }, Problem[]];
  "write.format": [{ rules: string }, Edit[]];
  "write.hover": [{ rules: string; at: Place }, { range: Range; passages: Passage[] } | null];
  "write.complete": [{ rules: string; at: Place }, { range: Range; offers: Offer[] }];
  "play.open": [Opening, Opened];
  /** Fails if the records are not of their form. */
  "play.vet": [{ records: Records }, null];
  "play.press": [{ key: Press }, Frame];
  "play.pan": [{ corner: Cell }, Frame];
  "play.tick": [object, Frame];
  "play.advise": [{ advice: SentAdvice }, Frame];
  "play.replay": [{ answer: string }, Frame];
  "play.records": [object, Records];
  "play.answer": [object, string];
  "play.picture": [object, string];
  "board.survey": [{ project: Project; case: number; corner: Cell }, Survey];
  "board.edit": [{ project: Project; case: number; edit: BoardEdit }, string];
  "board.generate": [
    { project: Project; case: number; options: GenerateOptions },
    { board: string; case: number },
  ];
  "solve.advise": [Limits & { records: Records }, SentAdvice];
  "solve.run": [Limits, string];
  "solve.judge": [Limits & { answer: string }, { verdict: string; why: Remark }];
  "solve.explain": [Limits & { case: number }, string];
  "gallery.list": [object, { folder: string; name: string; gist: string }[]];
  "gallery.exhibit": [{ name: string }, Exhibit];
  "gallery.starter": [object, string];
}

/** From a worker to the page. */
export type Message = { ok: unknown } | { failure: Fault } | { progress: number };
