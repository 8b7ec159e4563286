// What a player needs to know: the goal, what is on the board, the moves at hand and the keys.

import { h, refill, runs, swatch } from "./dom";
import type { Game } from "./game";
import type { Frame } from "./protocol";
import { button, icon, section } from "./widgets";

const KEYS: [keys: string[], effect: string][] = [
  [["←", "↑", "↓", "→"], "Move, or move the cursor"],
  [["Enter"], "Pick the cell at the cursor"],
  [["PgDn"], "Next piece, or next cell within reach"],
  [["Esc"], "Let go, or stop"],
  [["m"], "Choose from all the moves"],
  [["Del"], "Empty a cell that you filled"],
  [["x", ","], "Cross a cell out; pen or pencil"],
  [["u", "r", "R"], "Undo, redo, restart"],
  [["h", "s"], "Hint, solve"],
  [["n", "p"], "Next and previous case"],
];

export function guide(game: Game): HTMLElement {
  const [notes, moves] = [h("div"), h("div")];
  const keys = KEYS.flatMap(([keys, effect]) => [
    h("dt", {}, ...keys.map((key) => h("kbd", {}, key))),
    h("dd", {}, effect),
  ]);
  game.listen((frame) => {
    const legend = frame.legend.map(([name, drawing]) => h("li", {}, swatch(drawing), name));
    notes.replaceChildren(...aims(frame), h("ul", "legend", ...legend));
    refill(moves, listing(game, frame));
  });
  return h(
    "div",
    "panel",
    notes,
    moves,
    h("details", "keys", h("summary", {}, "Keys"), h("dl", {}, ...keys)),
  );
}

function aims({ notes }: Frame): HTMLElement[] {
  const titles = {
    Goal: "Goal",
    Best: "Best score",
    Win: "You win if",
    Lose: "You lose if",
    Draw: "It is a draw if",
    Never: "Never allowed",
    Clue: "Clues here",
    Rule: "Rules",
  };
  return Object.entries(titles).flatMap(([label, title]) => {
    const items = notes
      .filter((note) => note.label === label)
      .map(({ text, isMet }) => {
        const tick = h(
          "span",
          { className: "tick", role: "img", ariaLabel: isMet ? "met" : "not met" },
          isMet && icon("check"),
        );
        return h("li", isMet ? "met" : "", label === "Goal" && tick, h("span", {}, ...runs(text)));
      });
    return items.length > 0 ? [section(title, h("ul", "aims", ...items))] : [];
  });
}

function listing(game: Game, { list: { heading, entries, count, menu } }: Frame): HTMLElement {
  const items = entries.map(({ place, key, words }) =>
    button(
      place === menu ? "chosen" : "",
      game.press.bind(game, { listed: place }),
      h("kbd", {}, key),
      h("span", {}, words),
    ),
  );
  const more = count > entries.length && h("p", "faint", `and ${count - entries.length} more`);
  return section(heading, h("div", "moves", ...items), more);
}
