// The tiles, marks and edges that a board can be painted with.

import { type Child, h, refill, swatch } from "./dom";
import type { Brush, Paint } from "./protocol";
import { button, field, icon, named } from "./widgets";

export class Palette {
  readonly element = h("div");
  /** Null is the eraser. */
  brush: Brush | null = [1, 0];
  private shown = "";
  private paints: Paint[] = [];

  get isEdge(): boolean {
    return this.brush !== null && this.paints[this.brush[0]]?.isEdge === true;
  }

  show(paints: Paint[]): void {
    if (JSON.stringify(paints) === this.shown) return;
    [this.shown, this.paints] = [JSON.stringify(paints), paints];
    const choosers = paints.flatMap(({ brushes }, paint) =>
      brushes.map((it) => this.chooser([paint, it.value], it.name, swatch(it.drawing))),
    );
    const swatches = [...choosers, this.chooser(null, "Eraser", icon("erase"))].map((it) => it.element);
    const none = h("p", "faint", "This input has no grid to paint.");
    const numbers = paints.map(this.numberField.bind(this));
    refill(this.element, paints.length > 0 ? h("div", "palette", ...swatches) : none, ...numbers);
    const first =
      choosers.find((it) => String(it.brush) === String(this.brush)) ?? choosers[1] ?? choosers[0];
    first?.element.click();
  }

  private choose(brush: Brush | null, element: HTMLElement): void {
    this.brush = brush;
    for (const it of this.element.querySelectorAll("button")) it.ariaPressed = String(it === element);
  }

  private chooser(brush: Brush | null, name: string, face: Child) {
    const choose = () => {
      this.choose(brush, element);
    };
    const element: HTMLElement = named(button("tile", choose, face), name);
    return { brush, element };
  }

  /** For a family that has more members than are offered. */
  private numberField({ name, range }: Paint, paint: number): Child {
    const input = h("input", { type: "number", min: String(range?.[0]), max: String(range?.[1]) });
    input.oninput = input.onfocus = () => {
      if (input.value !== "" && input.checkValidity()) this.choose([paint, input.valueAsNumber], input);
    };
    return range && field(`Another ${name}`, input);
  }
}
