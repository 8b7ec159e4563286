// A board with the grids that it must match beside it.

import { h } from "./dom";
import { PictureView } from "./picture";
import type { Motion, Stage } from "./protocol";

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
