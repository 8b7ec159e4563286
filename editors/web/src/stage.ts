// A board with the grids that it must match beside it.

import { h, svg } from "./dom";
import { type Motion, PictureView, at } from "./picture";
import type { Cell, Stage } from "./protocol";

export class StageView {
  readonly board = new PictureView();
  readonly targets = new Map<string, PictureView>();
  readonly element: HTMLElement;
  private readonly beside = h("div", "targets");
  private readonly part = h("p", "part");

  constructor(label: string) {
    const parts = [h("div", "main", this.board.element), this.beside, this.part];
    this.element = h(
      "div",
      { className: "stage", tabIndex: 0, role: "application", ariaLabel: label },
      ...parts,
    );
  }

  show({ board, targets, part }: Stage, motion: Motion | null = null, margin = 0): void {
    this.board.show(board, motion, margin);
    this.part.textContent = part;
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
}

/** Points a cell out. The style sheet says how. */
export function pointer(cell: Cell, why: string): SVGGElement {
  const isDot = why === "step" || why === "reachable";
  const square = svg("rect", { class: why, x: -19, y: -19, width: 38, height: 38, rx: 6 });
  return at(cell, square, ...(isDot ? [svg("circle", { class: why, r: 4 })] : []));
}
