// The script of a downloaded game, which only plays.

import { Failure } from "./core";
import { h, textOf } from "./dom";
import { Game } from "./game";
import { guide } from "./guide";
import { takeKeys } from "./input";
import type { Project } from "./protocol";
import { Table } from "./table";
import { notice } from "./widgets";

const game = new Game();
const table = new Table(game);
const credit = h("p", "credit faint", "Made with qimen");
document.body.append(
  h("main", "alone", h("div", "game", table.element, h("aside", {}, guide(game), credit))),
);
takeKeys(game, table.stage, "hs?");
game.open({ ...(JSON.parse(textOf("project")) as Project), mayYield: false, records: null }).then(
  () => {
    table.stage.element.focus();
  },
  (error: unknown) => {
    table.slots.above.append(notice("bad", `This game cannot be opened: ${Failure.of(error).message}.`));
  },
);
