// The page: rules on the left, the game on the right.

import { Boards } from "./boards";
import { Failure } from "./core";
import { h, refill, sentence } from "./dom";
import { Gallery, builtIn } from "./gallery";
import { guide } from "./guide";
import { takeKeys } from "./input";
import { Jobs } from "./jobs";
import { BadLink, DAMAGED, decode } from "./link";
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
const table = new Table(game);
const rules = h("section", { className: "rules", ariaLabel: "Rules" });
/** It is slow to set up, so the game is drawn first. */
const editor = new Promise((drawn) => {
  workspace.listen(() => requestAnimationFrame(() => setTimeout(drawn)));
})
  .then(() => import("./editor"))
  .then(({ Editor }) => new Editor(rules, workspace.setRules.bind(workspace)));
const boards = new Boards(workspace, jobs);
const solving = new Solving(game, jobs);
const gallery = new Gallery(
  () => workspace.work,
  (work, isToWrite) => void load(work, isToWrite),
);
const side = tabs(
  [
    ["Play", guide(game, [["h", "s"], "Hint, solve"])],
    ["Board", boards.element],
    ["Solve", solving.element],
  ],
  (page) => {
    table.element.classList.toggle("painting", page === boards.element);
    boards.setOpen(page === boards.element);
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
  const loaded = workspace.load(work);
  side.turnTo(0);
  if (isToWrite || narrow.matches) showRules(isToWrite);
  const ready = await editor;
  if (work !== workspace.work) return;
  ready.load(work.rules);
  await loaded;
  if (isToWrite) ready.focus();
  else if (!main.contains(document.activeElement)) table.stage.element.focus({ preventScroll: true });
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
    h(
      "p",
      {},
      failure?.cause === "rules"
        ? `The rules have an error.${old}`
        : sentence(failure?.message.replaceAll("`", "") ?? "") + old,
    ),
    failure?.cause === "board" && button("", side.turnTo.bind(null, 1), "See the board"),
    failure?.cause === "board" &&
      work.isOwnBoard &&
      button("", () => workspace.setBoard(null, "made"), "Use the sample"),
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
    const { rules, board, moves: records } = await decode(fragment);
    await jobs.core.ask("play.vet", { records }).catch(() => Promise.reject(new BadLink(DAMAGED)));
    const contents = (work: Partial<storage.Work>) => JSON.stringify([work.rules, work.board, work.records]);
    const work = storage.newWork({ rules, board, handmade: board, isOwnBoard: true, records });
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
table.slots.tools.append(solving.tools);
table.slots.news.append(jobs.element);
document.body.append(
  h(
    "nav",
    {},
    h("span", "brand", h("span", "logo"), "qimen"),
    button("", () => gallery.show(), icon("gallery"), "Gallery"),
    rulesSwitch,
    button("primary", () => share(workspace), icon("share"), "Share"),
  ),
  main,
);
void game.core.start();
showRules(!narrow.matches);
takeKeys(game, table.stage, "?");
workspace.listen(showStanding);
addEventListener("focus", () => {
  const newer = storage.newer(workspace.work);
  if (newer) void load(newer, main.classList.contains("shows-rules"));
});
addEventListener("hashchange", () => void openLink());
start().catch((error: unknown) => {
  table.slots.above.append(notice("bad", sentence(Failure.of(error).message)));
});
