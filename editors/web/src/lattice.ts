// Where cells and their sides lie in a picture, as the core draws them.

import { svg } from "./dom";
import type { Cell, Dir, Side } from "./protocol";

export type Point = [x: number, y: number];

const CELL = 40;

export class Lattice {
  static readonly SQUARE = new Lattice(0, CELL, 0.3);
  static readonly HEX = new Lattice(CELL / 2, 35, 0.2);
  private readonly sides: Dir[];

  /** Each row starts `slant` after the one above, and `pitch` below it. A pointer is on a side within `reach` cells of its middle. */
  private constructor(
    private readonly slant: number,
    private readonly pitch: number,
    private readonly reach: number,
  ) {
    const steps = [-1, 0, 1].flatMap((rows) => [-1, 0, 1].map((cols): Dir => [rows, cols]));
    this.sides = steps.filter((it) => Math.abs(Math.hypot(...this.step(it)) - CELL) < 1);
  }

  step([rows, cols]: Dir): Point {
    return [cols * CELL + rows * this.slant, rows * this.pitch];
  }

  middle([row, col]: Cell): Point {
    const [x, y] = this.step([row - 1, col - 1]);
    return [x + CELL / 2, y + CELL / 2];
  }

  at(cell: Cell, ...children: Node[]): SVGGElement {
    return svg("g", { transform: `translate(${this.middle(cell).join(" ")})` }, ...children);
  }

  /** A shape just inside a cell. */
  frame(kind: string): SVGElement {
    if (this.slant > 0)
      return svg("path", { class: kind, d: "M0-21.5 18.5-10.8V10.8L0 21.5-18.5 10.8V-10.8z" });
    return svg("rect", { class: kind, x: -18.5, y: -18.5, width: 37, height: 37, rx: 6 });
  }

  /** It may be off the board. */
  cellAt([x, y]: Point): Cell {
    const above = Math.floor((y - CELL / 2) / this.pitch);
    const cells = [above, above + 1].map((rows): Cell => [
      rows + 1,
      Math.floor((x - rows * this.slant) / CELL) + 1,
    ]);
    return nearest(cells, (cell) => distance(this.middle(cell), [x, y]));
  }

  /** The nearest side, if it is within `slack` times the usual reach. It is named by the earlier of its cells. */
  sideAt(point: Point, slack = 1): Side | undefined {
    const cell = this.cellAt(point);
    const way = ([rows, cols]: Dir) => distance(this.middle([cell[0] + rows / 2, cell[1] + cols / 2]), point);
    const [rows, cols] = nearest(this.sides, way);
    if (way([rows, cols]) > slack * this.reach * CELL) return undefined;
    const isForward = rows > 0 || (rows === 0 && cols > 0);
    const other: Cell = [cell[0] + rows, cell[1] + cols];
    return isForward ? [cell, [rows, cols]] : [other, [0 - rows, 0 - cols]];
  }
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

function nearest<T>(all: T[], measure: (it: T) => number): T {
  return all.reduce((best, it) => (measure(it) < measure(best) ? it : best));
}
