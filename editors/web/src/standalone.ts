// The script of a downloaded game, which plays, gives hints and keeps its moves.

import { Advisor } from "./advisor";
import { h, refill, sentence, textOf } from "./dom";
import { guide } from "./guide";
import { takeKeys } from "./input";
import { Jobs } from "./jobs";
import type { Project } from "./protocol";
import * as storage from "./storage";
import { Table } from "./table";
import { notice } from "./widgets";
import { Workspace } from "./workspace";

const workspace = new Workspace(false);
const jobs = new Jobs();
const table = new Table(workspace, new Advisor(workspace, jobs).tools, jobs.element);
const credit = h("p", "credit faint", "Made with qimen");
const side = h("aside", {}, guide(workspace.game), credit);
document.body.append(h("main", "alone", h("div", "game", table.element, side)));
takeKeys(workspace, table.stage);
workspace.listen(() => {
  const { failure } = workspace;
  refill(
    table.slots.above,
    failure && notice("bad", sentence(`this game cannot be opened: ${failure.message}`)),
  );
});
const { name, rules, board } = JSON.parse(textOf("project")) as Project & { name: string };
const id = storage.playedId(name);
void workspace
  .load(storage.find(id) ?? storage.newWork({ rules, board, boardKind: "own" }, { id }))
  .then(() => {
    table.stage.element.focus();
  });
