// In a game of two: the choice of who plays against the person.

import { h } from "./dom";
import type { Game } from "./game";
import { select } from "./widgets";

const LEVELS: [string, string][] = [
  ["2", "Easy"],
  ["5", "Fair"],
  ["8", "Strong"],
];

export function opponentChooser(game: Game): HTMLElement {
  const sides = select([
    ["", "Two people"],
    ["first", ""],
    ["second", ""],
  ]);
  const levels = select(LEVELS);
  const element = h("div", "opponent", sides, levels);
  [sides.ariaLabel, levels.ariaLabel, levels.value] = ["Opponent", "Level", "8"];
  sides.onchange = levels.onchange = () => {
    const side = sides.value;
    const level = Number(levels.value);
    game.press({ oppose: side === "first" || side === "second" ? { side, level } : null });
  };
  game.listen(({ players, opponent }) => {
    element.hidden = players === null;
    levels.hidden = opponent === null;
    players?.forEach((name, place) => {
      const option = sides.options.item(place + 1);
      if (option) option.text = `qimen plays ${name}`;
    });
    sides.value = opponent?.side ?? "";
    if (opponent) levels.value = String(opponent.level);
  });
  element.hidden = true;
  return element;
}
