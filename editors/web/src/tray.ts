// The buttons under the board: whatever move a tap on it cannot make.

import { type Child, h, swatch } from "./dom";
import type { Game } from "./game";
import { ARROWS } from "./input";
import { turned } from "./overlay";
import type { Control, Dir, Entry, Frame } from "./protocol";
import { button, enable, icon, named } from "./widgets";

export function tray(game: Game, frame: Frame): Child[] {
  const { list, arrows, buttons, canErase, paper } = frame;
  if (list.menu !== null) return list.entries.map((entry) => chip(game, entry, entry.place === list.menu));
  const hasEdges = buttons.some(({ edge }) => edge);
  const steers = arrows && frame.hasArrows && !hasEdges;
  const children = [
    ...(steers ? Object.entries(ARROWS).map(([key, dir = [0, 0]]) => arrow(game, frame, key, dir)) : []),
    ...buttons.map((it, place) => !it.edge && control(game, it, place)),
    ...list.entries.map(
      (it) =>
        (arrows ? !it.hasControl : list.isTyped && it.drawing && !paper?.isPainted) && chip(game, it, false),
    ),
    paper && pencil(game, paper),
    canErase && !paper?.isPainted && button("", game.press.bind(game, "erase"), icon("erase"), "Erase"),
  ];
  return children.some(Boolean) ? children : [h("p", "faint", advice(frame))];
}

function pencil(game: Game, { isPainted, isJotting }: NonNullable<Frame["paper"]>): HTMLElement {
  const face = isPainted ? [icon("close"), "Crosses"] : [icon("pencil"), "Pencil"];
  const element = button(isJotting ? "chosen" : "", game.press.bind(game, { char: "," }), ...face);
  return Object.assign(element, { ariaPressed: String(isJotting) });
}

function advice({ arrows, buttons, emphases, hasPaths, news }: Frame): string {
  if (news.tone === "won" || news.tone === "lost") return "";
  if (arrows) return buttons.length > 0 ? "Swipe a line, or pick an arrow at the edge." : "";
  if (emphases.some(([, why]) => why === "held")) return "Now pick where it goes.";
  return hasPaths ? "Pick a cell and then another, or drag." : "Pick a cell.";
}

function arrow(game: Game, { arrows }: Frame, key: string, dir: Dir): HTMLElement {
  const element = button("square", game.press.bind(game, { arrow: dir }), turned(icon("arrow"), dir));
  const isLegal = arrows?.some((it) => String(it) === String(dir)) ?? false;
  return enable(named(element, key.replace("Arrow", "")), isLegal);
}

function control(
  game: Game,
  { key, label, drawing, diagonal, isLegal, isHinted }: Control,
  place: number,
): HTMLElement {
  const face = diagonal ? turned(icon("arrow"), diagonal) : drawing ? swatch(drawing) : label;
  const element = button(
    drawing ? "tile" : "",
    game.press.bind(game, { control: place }),
    face,
    key && h("kbd", {}, key),
  );
  element.classList.toggle("chosen", isHinted);
  return enable(named(element, label), isLegal);
}

function chip(game: Game, { place, words, drawing }: Entry, isChosen: boolean): HTMLElement {
  const isPlain = drawing !== null && game.frame?.list.isTyped === true;
  const press = game.press.bind(game, { listed: place });
  const element = button(isPlain ? "tile" : "", press, drawing && swatch(drawing), !isPlain && words);
  element.classList.toggle("chosen", isChosen);
  return named(element, words);
}
