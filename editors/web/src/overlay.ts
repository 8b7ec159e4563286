// What points at cells: the cursor, the legal moves, a hint, and the buttons at a board's edge. The style sheet
// has their colours.

import { svg } from "./dom";
import type { Lattice } from "./lattice";
import type { PictureView } from "./picture";
import type { Cell, Control, Dir, Frame } from "./protocol";

export function overlay(frame: Frame, board: PictureView): SVGElement[] {
  const { emphases, news, activity, hint, movable, steps } = frame;
  const { lattice } = board;
  const isQuiet = news.tone === "won" || news.tone === "lost" || activity === "playing";
  const showsMoves = !isQuiet && activity !== "hinting";
  const shown = {
    changed: false,
    clash: false,
    reachable: showsMoves,
    cursor: !isQuiet,
    held: !isQuiet,
    hinted: false,
  };
  const pointed = [
    ...frame.filled.map((cell) => [cell, "filled"] as const),
    ...frame.clashes.map((cell) => [cell, "clash"] as const),
    ...emphases.filter(([cell, why]) => shown[why] && !hint.some((it) => String(it) === String(cell))),
    ...hint.map((cell) => [cell, "hinted"] as const),
  ].filter(([cell]) => board.has(cell));
  const pip = (cell: Cell) => lattice.at(cell, svg("circle", { class: "pip", cx: 14, cy: -14, r: 3 }));
  return [
    ...pointed.map(([cell, why]) => pointer(lattice, cell, why)),
    ...jottings(
      lattice,
      frame.jottings.filter(([cell]) => board.has(cell)),
    ),
    ...(showsMoves
      ? [...movable.filter((cell) => board.has(cell)).map(pip), ...steps.map((it) => step(lattice, it))]
      : []),
    ...hint.slice(1).map((to, place) => arrow(lattice, hint[place] ?? to, to)),
    ...frame.buttons.flatMap((it) => edgeButton(lattice, it)),
  ];
}

/** A cross fills its cell. A digit has its own place, as on a telephone, where all are digits. */
function jottings(lattice: Lattice, all: Frame["jottings"]): SVGGElement[] {
  const cells = new Map<string, [Cell, string[]]>();
  for (const [cell, text] of all)
    cells.set(String(cell), [cell, [...(cells.get(String(cell))?.[1] ?? []), text]]);
  return [...cells.values()].map(([cell, texts]) => {
    if (texts.includes("×")) return lattice.at(cell, svg("path", { class: "cross", d: "M-8-8 8 8M8-8-8 8" }));
    const isKeypad = texts.every((it) => /^[1-9]$/.test(it));
    const side = Math.max(3, Math.ceil(Math.sqrt(texts.length)));
    const marks = texts
      .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
      .map((text, order) => {
        const place = isKeypad ? Number(text) - 1 : order;
        const [x = 0, y = 0] = [place % side, Math.floor(place / side)].map(
          (it) => ((it + 0.5) / side - 0.5) * 35,
        );
        return svg("text", { class: "pencil", x, y, dy: ".35em", "font-size": 33 / side }, text);
      });
    return lattice.at(cell, ...marks);
  });
}

export function pointer(lattice: Lattice, cell: Cell, why: string): SVGGElement {
  return lattice.at(cell, lattice.frame(why));
}

export function turned<E extends SVGElement>(element: E, [rows, cols]: Dir): E {
  element.style.rotate = `${Math.atan2(rows, cols)}rad`;
  return element;
}

/** A path that is drawn rightwards for a way of this length, and then turned. */
function along(
  lattice: Lattice,
  from: Cell,
  to: Cell,
  kind: string,
  path: (length: number) => string,
): SVGGElement {
  const [x, y] = lattice.step([to[0] - from[0], to[1] - from[1]]);
  return lattice.at(from, turned(svg("path", { class: kind, d: path(Math.hypot(x, y)) }), [y, x]));
}

function step(lattice: Lattice, [from, to]: [Cell, Cell]): SVGGElement {
  return along(lattice, from, to, "step", (length) => `M${length / 2 - 1} -4l5 4-5 4z`);
}

function arrow(lattice: Lattice, from: Cell, to: Cell): SVGGElement {
  return along(lattice, from, to, "way", (length) => `M10 -2H${length - 14}v-5l10 7-10 7v-5H10z`);
}

function edgeButton(lattice: Lattice, { edge, key, label, isLegal, isHinted }: Control): SVGGElement[] {
  if (!edge) return [];
  const [cell, [rows, cols]] = edge;
  const face = [svg("title", {}, label), svg("rect", { x: -20, y: -20, width: 40, height: 40 })];
  const sign = turned(svg("path", { d: "M-12-6l6 6-6 6" }), [rows, cols]);
  const letter = svg("text", { x: 5 * cols, y: 5 * rows, dy: ".35em", "font-size": 8 }, key);
  const state = isHinted ? "urged" : isLegal ? "" : "off";
  return [lattice.at(cell, svg("g", { class: `edge ${state}` }, ...face, sign, letter))];
}
