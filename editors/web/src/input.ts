// Keys, clicks and swipes, as the presses that the core understands.

import type { Game } from "./game";
import type { Cell, Dir, Press } from "./protocol";
import type { StageView } from "./stage";

/** A pointer that goes fewer pixels than this has tapped. */
const TAP = 14;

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
  Backspace: { char: "u" },
};

/** Keys play wherever the focus is, unless they mean something there. The `ignored` letters never do. */
export function takeKeys(game: Game, stage: StageView, ignored: string): void {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isWithin = (selector: string) => target instanceof Element && target.closest(selector) !== null;
    const arrow = ARROWS[key];
    const isLetter = /^.$/u.test(key) && !ignored.includes(key);
    const press = arrow ? { arrow } : (NAMED[key] ?? (isLetter && { char: key }));
    const isTaken =
      event.defaultPrevented ||
      isWithin("input:not([type=range]), textarea, select, pre, dialog, .rules") ||
      (press === "enter" && isWithin("button, summary, a")) ||
      ((arrow !== undefined || press === "tab") && isWithin("input"));
    if (!press || isTaken || event.ctrlKey || event.metaKey || event.altKey || !stage.element.offsetParent)
      return;
    event.preventDefault();
    // Enter must then mean the cursor, and not the button that was last clicked.
    if (arrow) stage.element.focus({ preventScroll: true });
    // A key that is held down must not run ahead of slow rules.
    if (!(event.repeat && game.core.isBusy)) game.press(press);
  });
}

export function takePointer(game: Game, stage: StageView): void {
  const { board, element } = stage;
  let start: [PointerEvent, Cell] | undefined;
  element.onpointerdown = (event) => {
    start = event.isPrimary && event.button === 0 ? [event, board.cellAt(event)] : undefined;
    element.setPointerCapture(event.pointerId);
  };
  element.onpointerup = (event) => {
    if (!start) return;
    const [[{ clientX, clientY }, from], to] = [start, board.cellAt(event)];
    const [across, down] = [event.clientX - clientX, event.clientY - clientY];
    start = undefined;
    if (Math.hypot(across, down) < TAP) {
      const control = game.frame?.buttons.findIndex(({ edge }) => String(edge?.[0]) === String(from)) ?? -1;
      game.press(control >= 0 ? { control } : board.has(from) ? { cell: from } : "escape");
    } else {
      const [rows, cols] = Math.abs(down) > Math.abs(across) ? [Math.sign(down), 0] : [0, Math.sign(across)];
      game.press({ drag: [from, String(to) === String(from) ? [from[0] + rows, from[1] + cols] : to] });
    }
  };
}
