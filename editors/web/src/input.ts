// Keys, clicks and swipes, as the presses that the core understands.

import type { Game } from "./game";
import type { Way } from "./history";
import type { PictureView } from "./picture";
import type { Cell, Dir, Press, Side } from "./protocol";
import type { StageView } from "./stage";
import { takeUndoKeys } from "./undo";
import type { Workspace } from "./workspace";

/** A pointer that goes fewer pixels than this has tapped. */
const TAP = 14;
/** A tap may be so many times as far from a side as a drag. */
const TAP_SLACK = 1.3;

export const ARROWS: Partial<Record<string, Dir>> = {
  ArrowLeft: [0, -1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowRight: [0, 1],
};

// Tab must move the focus, so its work in the terminal goes to PageDown.
const NAMED: Partial<Record<string, Press>> = {
  Enter: "enter",
  " ": "enter",
  Escape: "escape",
  PageDown: "tab",
  Delete: "erase",
};
const CROSSING: Partial<Record<string, Way>> = { u: "undo", z: "undo", Backspace: "undo", r: "redo" };

/** Keys play wherever the focus is, unless they mean something there. */
export function takeKeys(workspace: Workspace, stage: StageView): void {
  const { game } = workspace;
  takeUndoKeys(workspace);
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const key = event.key === "Backspace" && game.frame?.paper ? "Delete" : event.key;
    const isWithin = (selector: string) => target instanceof Element && target.closest(selector) !== null;
    const [arrow, way] = [ARROWS[key], CROSSING[key]];
    const isLetter = /^.$/u.test(key) && key !== "?";
    const aimed = arrow && (event.shiftKey ? { draw: arrow } : { arrow });
    const press = aimed ?? NAMED[key] ?? (isLetter && { char: key });
    const isTaken =
      event.defaultPrevented ||
      isWithin("input:not([type=range]), textarea, select, pre, dialog, .rules") ||
      (press === "enter" && isWithin("button, summary, a")) ||
      ((arrow !== undefined || press === "tab") && isWithin("input"));
    const isMeant = way ?? (press && stage.element.offsetParent);
    if (!isMeant || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // Enter must then mean the cursor, and not the button that was last clicked.
    if (arrow) stage.element.focus({ preventScroll: true });
    // A key that is held down must not run ahead of slow rules.
    if (event.repeat && game.core.isBusy) return;
    if (way) workspace.cross(way, event.repeat);
    else if (press) game.press(press);
  });
}

export function takePointer(game: Game, stage: StageView): void {
  const { board, element } = stage;
  let start: [PointerEvent, Cell] | undefined;
  element.oncontextmenu = () => !game.frame?.paper;
  element.onpointerdown = (event) => {
    const [cell, paper] = [board.cellAt(event), game.frame?.paper];
    start = event.isPrimary && event.button === 0 && !paper ? [event, cell] : undefined;
    element.setPointerCapture(event.pointerId);
    if (start && game.frame?.hasSides) {
      followSides(element, board, event, (side, isFirst) => {
        start = undefined;
        game.press(isFirst ? { side } : { trace: side }, event);
      });
    }
    if (!paper || !event.isPrimary || !board.has(cell)) return;
    game.press(event.button === 2 ? { cross: cell } : { cell }, event);
    followStroke(element, board, cell, (cells) => {
      for (const sweep of paper.isPainted ? cells : []) game.press({ sweep }, event);
    });
  };
  element.onpointerup = (event) => {
    if (!start) return;
    const [[{ clientX, clientY }, from], to] = [start, board.cellAt(event)];
    const [across, down] = [event.clientX - clientX, event.clientY - clientY];
    start = undefined;
    const side = game.frame?.hasSides ? board.lattice.sideAt(board.pointAt(event), TAP_SLACK) : undefined;
    if (side && Math.hypot(across, down) < TAP) {
      game.press({ side });
    } else if (Math.hypot(across, down) < TAP) {
      const control = game.frame?.buttons.findIndex(({ edge }) => String(edge?.[0]) === String(from)) ?? -1;
      game.press(control >= 0 ? { control } : board.has(from) ? { cell: from } : "escape");
    } else {
      const [rows, cols] = Math.abs(down) > Math.abs(across) ? [Math.sign(down), 0] : [0, Math.sign(across)];
      game.press({ drag: [from, String(to) === String(from) ? [from[0] + rows, from[1] + cols] : to] });
    }
  };
}

/** Tells of the further cells that a captured pointer goes through, until it is lifted. */
export function followStroke(
  element: HTMLElement,
  view: PictureView,
  first: Cell,
  onCells: (cells: Cell[]) => void,
): void {
  let last = first;
  element.onpointermove = (event) => {
    const cells = line(last, view.cellAt(event)).filter((cell) => view.has(cell));
    last = cells.at(-1) ?? last;
    if (cells.length > 0) onCells(cells);
  };
  element.onlostpointercapture = () => (element.onpointermove = null);
}

/**
 * Tells of each side whose middle a captured pointer passes, until it is lifted. A drag along the sides of cells passes
 * those that it follows, and one from cell to cell passes those that it crosses.
 */
export function followSides(
  element: HTMLElement,
  view: PictureView,
  first: PointerEvent,
  onSide: (side: Side, isFirst: boolean) => void,
): void {
  let [x, y] = view.pointAt(first);
  let last: Side | undefined;
  const follow = (event: PointerEvent) => {
    const [toX, toY] = view.pointAt(event);
    const steps = Math.ceil(Math.hypot(toX - x, toY - y) / 4) + 1;
    for (let step = 1; step <= steps; step++) {
      const side = view.lattice.sideAt([x + ((toX - x) * step) / steps, y + ((toY - y) * step) / steps]);
      if (side && String(side) !== String(last)) onSide(side, last === undefined);
      last = side ?? last;
    }
    [x, y] = [toX, toY];
  };
  follow(first);
  element.onpointermove = follow;
  element.onlostpointercapture = () => (element.onpointermove = null);
}

/** The cells after `from`, as far as `to`. A fast pointer skips some. */
function line(from: Cell, to: Cell): Cell[] {
  const [rows, cols] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.max(Math.abs(rows), Math.abs(cols));
  const along = (step: number, way: number) => Math.round((way * (step + 1)) / length);
  return Array.from({ length }, (_, step) => [from[0] + along(step, rows), from[1] + along(step, cols)]);
}
