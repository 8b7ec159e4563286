// Draws a `Picture`, and animates the change from one to the next.

import { draw, svg } from "./dom";
import { Lattice, type Point } from "./lattice";
import type { Cell, Drawing, Motion, Picture, Placed } from "./protocol";

/** Beyond so many changes at once, no eye follows them and the browser stalls. */
const MAX_ANIMATED = 300;
const SLIDE = { duration: 170, easing: "cubic-bezier(.3, .1, .2, 1)" };
const GROW = { duration: 190, easing: "cubic-bezier(.3, .8, .4, 1.25)" };
const SHRINK = { duration: 150, easing: "ease-in" };
const calm = matchMedia("(prefers-reduced-motion: reduce)");

interface Sprite {
  cell: string;
  element: SVGGElement;
  art: SVGGElement;
}

/** Keeps the elements that the next picture still has. */
class Layer {
  readonly element: SVGGElement;
  private sprites = new Map<string, Sprite>();

  constructor(name: string) {
    this.element = svg("g", { class: name });
  }

  /** With no `motion`, it changes at once. */
  show(lattice: Lattice, drawings: Drawing[], placed: Placed[], motion: Motion | null): void {
    const old = this.sprites;
    const origins = new Map(motion?.map(([from, to]) => [String(to), from]));
    const left = new Set(motion?.map(([from]) => String(from)));
    const templates = new Map<number, SVGGElement>();
    const fresh: [Sprite, Cell][] = [];
    this.sprites = new Map();
    for (const [drawing, ...place] of placed) {
      const [cell, markup] = [String(place), drawings[drawing]];
      if (markup === undefined) continue;
      const key = String(lattice.middle(place)) + markup;
      let sprite = origins.has(cell) || left.has(cell) ? undefined : old.get(key);
      if (sprite) {
        old.delete(key);
      } else {
        const template = templates.get(drawing) ?? draw(markup);
        templates.set(drawing, template);
        const art = template.cloneNode(true) as SVGGElement;
        sprite = { cell, art, element: this.element.appendChild(lattice.at(place, art)) };
        fresh.push([sprite, place]);
      }
      this.sprites.set(key, sprite);
    }
    const animates = motion !== null && !calm.matches && fresh.length + old.size <= MAX_ANIMATED;
    for (const { cell, element, art } of old.values()) {
      const remove = element.remove.bind(element);
      if (animates && !left.has(cell))
        art.animate({ scale: 0.3, opacity: 0 }, SHRINK).finished.then(remove, remove);
      else remove();
    }
    for (const [{ cell, art }, [row, col]] of animates ? fresh : []) {
      const from = origins.get(cell);
      if (from)
        art.animate(
          { translate: [`${lattice.step([from[0] - row, from[1] - col]).join("px ")}px`, "0 0"] },
          SLIDE,
        );
      else art.animate({ scale: [0.4, 1], opacity: [0, 1] }, GROW);
    }
  }
}

export class PictureView {
  /** For what points at cells. */
  readonly overlay = svg("g", { class: "overlay" });
  readonly element: SVGSVGElement;
  private readonly layers = [new Layer("floor"), new Layer("figures"), new Layer("frames")] as const;
  private readonly guides = svg("g");
  private picture?: Picture;
  lattice = Lattice.SQUARE;

  constructor() {
    this.element = svg(
      "svg",
      { class: "art" },
      ...this.layers.map((it) => it.element),
      this.guides,
      this.overlay,
    );
  }

  /** `margin` is further room on each side. */
  show(picture: Picture, motion: Motion | null = null, margin = 0): void {
    const [x, y, width, height] = picture.viewBox;
    const box = [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
    this.element.setAttribute("viewBox", box.join(" "));
    this.element.style.setProperty("--width", String(box[2]));
    this.element.style.setProperty("--height", String(box[3]));
    this.lattice = picture.isHex ? Lattice.HEX : Lattice.SQUARE;
    const [floor, figures, frames] = this.layers;
    floor.show(this.lattice, picture.drawings, picture.floor, null);
    figures.show(this.lattice, picture.drawings, picture.figures, motion);
    frames.show(this.lattice, picture.drawings, picture.frames, null);
    if (picture.guides !== this.picture?.guides) this.guides.replaceChildren(draw(picture.guides));
    this.picture = picture;
  }

  pointAt({ clientX, clientY }: MouseEvent): Point {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
    return [x, y];
  }

  /** The cell under a pointer, which may be off the board. */
  cellAt(event: MouseEvent): Cell {
    return this.lattice.cellAt(this.pointAt(event));
  }

  has([row, col]: Cell): boolean {
    const within = (line: number, [first, last] = [1, 0]) => first <= line && line <= last;
    return within(row, this.picture?.rows) && within(col, this.picture?.cols);
  }
}
