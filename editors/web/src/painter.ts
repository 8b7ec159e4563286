// The starting board, to be painted by pointer or by keys.

import { ARROWS, followSides, followStroke } from "./input";
import { pointer } from "./overlay";
import type { PictureView } from "./picture";
import type { Cell, Side, Stage } from "./protocol";
import { StageView } from "./stage";

/** The lines that are shown before the focus, when it has left the view. */
const NEAR = 30;

/** For a brush that lays edges. */
export interface Ruler {
  isInHand(): boolean;
  rule(side: Side, erases: boolean, stroke: unknown): void;
}

export class Painter {
  readonly stage: StageView;
  /** The cell that the keys paint. */
  private focus: Cell = [1, 1];
  /** The grid that it is in. Null is the board. */
  private target: string | null = null;
  private size: Cell = [1, 1];

  /** What is painted with one `stroke` is one step. `pan` is to show another part of a large board. */
  constructor(
    private readonly paint: (target: string | null, cells: Cell[], erases: boolean, stroke: unknown) => void,
    private readonly pan: (corner: Cell) => void,
    private readonly ruler: Ruler,
  ) {
    this.stage = new StageView(
      "Board to paint. The arrow keys move, Enter paints and Delete erases. With an edge as the brush, Shift and an arrow lays it, and Alt and an arrow erases it.",
      pan,
    );
    const { element } = this.stage;
    element.classList.add("painter");
    element.onkeydown = this.press.bind(this);
    element.oncontextmenu = () => false;
    element.onpointerdown = (event) => {
      if (ruler.isInHand()) {
        element.setPointerCapture(event.pointerId);
        followSides(element, this.stage.board, event, (side) => {
          ruler.rule(side, event.button === 2, event);
        });
        return;
      }
      const hit = this.views().find(([, view]) => view.has(view.cellAt(event)));
      if (!hit) return;
      const [target, view] = hit;
      const erases = event.button === 2;
      this.point(target, view.cellAt(event));
      paint(target, [this.focus], erases, event);
      element.setPointerCapture(event.pointerId);
      followStroke(element, view, this.focus, (cells) => {
        this.point(target, cells.at(-1) ?? this.focus);
        paint(target, cells, erases, event);
      });
    };
  }

  show(stage: Stage): void {
    this.stage.show(stage);
    this.size = stage.size;
    this.point(this.stage.targets.has(this.target ?? "") ? this.target : null, this.focus);
  }

  private views(): [string | null, PictureView][] {
    return [[null, this.stage.board], ...this.stage.targets];
  }

  private point(target: string | null, [row, col]: Cell): void {
    const clamp = (line: number, most: number) => Math.max(1, Math.min(line, most));
    [this.target, this.focus] = [target, [clamp(row, this.size[0]), clamp(col, this.size[1])]];
    for (const [name, view] of this.views()) {
      view.overlay.replaceChildren(
        ...(name === target && view.has(this.focus) ? [pointer(view.lattice, this.focus, "cursor")] : []),
      );
    }
  }

  private press(event: KeyboardEvent): void {
    if (event.target !== this.stage.element) return;
    const [dir, [row, col]] = [ARROWS[event.key], this.focus];
    if (dir && (event.shiftKey || event.altKey) && this.ruler.isInHand()) {
      this.ruler.rule([this.focus, dir], event.altKey, event);
    } else if (dir) {
      // Going off the side leads to the grid beside it.
      const isOff = col + dir[1] < 1 || col + dir[1] > this.size[1];
      const beside = isOff && this.views()[this.views().findIndex(([name]) => name === this.target) + dir[1]];
      if (beside) this.point(beside[0], [row, dir[1] > 0 ? 1 : this.size[1]]);
      else this.point(this.target, [row + dir[0], col + dir[1]]);
      if (!this.stage.board.has(this.focus)) this.pan([this.focus[0] - NEAR, this.focus[1] - NEAR]);
    } else if (["Enter", " ", "Delete", "Backspace"].includes(event.key) && !this.ruler.isInHand()) {
      this.paint(this.target, [this.focus], event.key === "Delete" || event.key === "Backspace", event);
    } else {
      return;
    }
    event.preventDefault();
  }
}
