// The page: rules on the left, the game on the right.

import { Advisor } from "./advisor";
import { Boards } from "./boards";
import { Failure } from "./core";
import { h, prose, refill, sentence } from "./dom";
import { openButton, takeDrops } from "./files";
import { Gallery, builtIn } from "./gallery";
import { guide } from "./guide";
import { takeKeys } from "./input";
import { Jobs } from "./jobs";
import { BadLink, DAMAGED, decode } from "./link";
import type { Project } from "./protocol";
import { share } from "./share";
import * as storage from "./storage";
import { Solving } from "./solving";
import { Table } from "./table";
import { button, dialog, icon, notice, tabs } from "./widgets";
import { Workspace } from "./workspace";

/** What a first visit shows. */
const FIRST_SPEC = "sokoban";
/** Where the rules and the game do not fit side by side. The style sheet agrees. */
const narrow = matchMedia("(max-width: 860px)");

const workspace = new Workspace();
const { game } = workspace;
const jobs = new Jobs();
const advisor = new Advisor(workspace, jobs);
const table = new Table(workspace, advisor.tools, jobs.element);
const rules = h("section", { className: "rules", ariaLabel: "Rules" });
/** It is slow to set up, so the game is drawn first. */
const editor = new Promise((drawn) => {
  workspace.listen(() => requestAnimationFrame(() => setTimeout(drawn)));
})
  .then(() => import("./editor"))
  .then(({ Editor }) => new Editor(rules, workspace));
const boards = new Boards(workspace, jobs);
const solving = new Solving(workspace, advisor, jobs);
const gallery = new Gallery(
  () => workspace.work,
  (work, isToWrite) => void load(work, isToWrite),
);
const side = tabs(
  [
    ["Play", guide(game)],
    ["Board", boards.element],
    ["Solve", solving.element],
  ],
  (page) => {
    table.element.classList.toggle("painting", page === boards.element);
    void boards.setOpen(page === boards.element);
  },
);
const main = h("main", {}, rules, h("div", "room", h("div", "game", table.element, side.element)));
const rulesSwitch = button(
  "",
  () => {
    showRules(rulesSwitch.ariaPressed !== "true");
  },
  icon("code"),
  "Rules",
);

function showRules(shows: boolean): void {
  rulesSwitch.ariaPressed = String(shows);
  main.classList.toggle("shows-rules", shows);
}

async function load(work: storage.Work, isToWrite = false): Promise<void> {
  const question = `This browser could not keep your changes to “${workspace.work.title}”. Leave them for good?`;
  if (work !== workspace.work && workspace.isAtRisk && !confirm(question)) return;
  const loaded = workspace.load(work);
  side.turnTo(0);
  if (isToWrite || narrow.matches) showRules(isToWrite);
  await loaded;
  if (work !== workspace.work) return;
  if (!game.project && workspace.failure?.cause === "rules") showRules(true);
  if (isToWrite) (await editor).focus();
  else if (!main.contains(document.activeElement)) table.stage.element.focus({ preventScroll: true });
}

/** Rules become a new piece of work, and a board alone is a step of the one at hand. */
function openFiles({ rules, board }: Partial<Project>): void {
  const own = board === undefined ? {} : { board, boardKind: "own" };
  void (rules === undefined ? workspace.change(own) : load(storage.newWork({ rules, ...own })));
}

/** Says why the game is not that of the work. */
function showStanding(): void {
  const { failure, isKept, work } = workspace;
  document.title = `${work.title} · qimen`;
  main.classList.toggle("is-empty", !game.project);
  const old = game.project ? " This is the last good game." : "";
  const remedy = h(
    "div",
    "notice warning row",
    prose(
      failure?.cause === "rules"
        ? `The rules have an error.${old}`
        : sentence(failure?.message.split("\n")[0] ?? "") + old,
    ),
    failure?.cause === "board" && button("", side.turnTo.bind(null, 1), "See the board"),
    failure?.cause === "board" &&
      workspace.texts.boardKind === "own" &&
      button("", () => workspace.setBoard(null), "Use the sample"),
  );
  const unkept = "This browser does not keep your work. Share or download it before you leave.";
  refill(table.slots.above, failure && remedy, !isKept && notice("bad", unkept));
}

/** A link becomes a new piece of work, so it replaces nothing. Returns whether there was one to open. */
async function openLink(): Promise<boolean> {
  const fragment = location.hash.slice(1);
  if (!fragment) return false;
  // Once it is gone, a reload shows the work as it is by then.
  history.replaceState(null, "", location.href.replace(/#.*/, ""));
  try {
    const { rules, board, moves: records, playable = rules } = await decode(fragment);
    await game.core.ask("play.vet", { records }).catch((error: unknown) => {
      if (!Failure.of(error).isFatal) throw new BadLink(DAMAGED);
    });
    const work = storage.newWork(
      { rules, board, boardKind: "own", ...storage.play(records, board) },
      { origin: "link", case: records.current, playable: { rules: playable, board } },
    );
    const contents = (it: storage.Work) => JSON.stringify([it.origin, it.history, it.case]);
    await load(storage.ownWorks().find((it) => contents(it) === contents(work)) ?? work);
    return true;
  } catch (error) {
    dialog(
      "The link cannot be opened",
      "",
      h("p", {}, (error as Error).message),
      h("p", "faint", "Your own work is as you left it."),
    );
    return false;
  }
}

async function start(): Promise<void> {
  if (!(await openLink())) {
    const first = async () => builtIn(FIRST_SPEC, await game.ask("gallery.exhibit", { name: FIRST_SPEC }));
    await load(storage.current() ?? (await first()));
  }
  await jobs.core.start();
}

table.slots.stages.append(boards.painter.stage.element);
document.body.append(
  h(
    "nav",
    {},
    h("span", "brand", h("span", "logo"), "qimen"),
    button("", () => gallery.show(), icon("gallery"), "Gallery"),
    openButton(openFiles),
    rulesSwitch,
    button("primary", () => share(workspace), icon("share"), "Share"),
  ),
  main,
);
void game.core.start();
showRules(!narrow.matches);
takeKeys(workspace, table.stage);
takeDrops(openFiles);
workspace.watch(showStanding);
addEventListener("hashchange", () => void openLink());
start().catch((error: unknown) => {
  table.slots.above.append(notice("bad", sentence(Failure.of(error).message)));
});
