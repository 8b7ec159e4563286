// A board with the grids that it must match beside it.

import { h, refill } from "./dom";
import { turned } from "./overlay";
import { PictureView } from "./picture";
import type { Cell, Dir, Motion, Stage } from "./protocol";
import { enable, iconButton } from "./widgets";

const WAYS: [name: string, Dir][] = [
  ["left", [0, -1]],
  ["up", [-1, 0]],
  ["down", [1, 0]],
  ["right", [0, 1]],
];
/** The lines by which a button moves the view of a large board. */
const PAN = 30;

export class StageView {
  readonly board = new PictureView();
  readonly targets = new Map<string, PictureView>();
  readonly element: HTMLElement;
  private readonly beside = h("div", "targets");
  private readonly part = h("div", "part");
  /** The first cell that is shown. */
  corner: Cell = [1, 1];

  constructor(
    label: string,
    private readonly pan: (corner: Cell) => void,
  ) {
    // Its buttons are no part of the board.
    this.part.onpointerdown = this.part.onpointerup = (event) => {
      event.stopPropagation();
    };
    const parts = [h("div", "main", this.board.element), this.beside, this.part];
    this.element = h(
      "div",
      { className: "stage", tabIndex: 0, role: "application", ariaLabel: label },
      ...parts,
    );
  }

  show(stage: Stage, motion: Motion | null = null, margin = 0): void {
    const { board, targets, part } = stage;
    this.corner = [board.rows[0], board.cols[0]];
    this.board.show(board, motion, margin);
    const [, , width, height] = board.viewBox;
    this.element.style.setProperty("--aspect", String((width / height) * (targets.length > 0 ? 8 / 5 : 1)));
    refill(this.part, part, ...(part ? WAYS.map((way) => this.panner(stage, ...way)) : []));
    if (String(targets.map(([name]) => name)) !== String([...this.targets.keys()])) {
      this.targets.clear();
      for (const [name] of targets) this.targets.set(name, new PictureView());
      const figures = [...this.targets].map(([name, view]) =>
        h("figure", {}, view.element, h("figcaption", {}, name)),
      );
      this.beside.replaceChildren(...figures);
    }
    for (const [name, picture] of targets) this.targets.get(name)?.show(picture);
  }

  private panner({ board, size }: Stage, name: string, [rows, cols]: Dir): HTMLElement {
    const [row, col] = this.corner;
    const [along, side] = rows ? [board.rows, size[0]] : [board.cols, size[1]];
    const element = iconButton(
      "next",
      `Look ${name}`,
      this.pan.bind(null, [row + PAN * rows, col + PAN * cols]),
    );
    turned(element.firstElementChild as SVGElement, [rows, cols]);
    return enable(element, rows + cols < 0 ? along[0] > 1 : along[1] < side);
  }
}
