// The game as it is seen: its heading, the board, the news, and the buttons that play it.

import { type Child, h, refill, runs, sentence } from "./dom";
import type { Game } from "./game";
import { takePointer } from "./input";
import { opponentChooser } from "./opponent";
import { overlay } from "./overlay";
import type { Frame } from "./protocol";
import { StageView } from "./stage";
import { tray } from "./tray";
import { undoButtons } from "./undo";
import type { Workspace } from "./workspace";
import { button, enable, icon, iconButton, notice } from "./widgets";

/** The further room round a board that has buttons at its edge. */
const EDGE_MARGIN = 16;

export class Table {
  readonly stage = new StageView("Board. The arrow keys and Enter play.", (corner) => {
    this.game.send("play.pan", { corner });
  });
  readonly element: HTMLElement;
  /** For notices, and for another stage. */
  readonly slots = { above: h("div", "above"), stages: h("div", "stages") };
  private readonly game: Game;
  private readonly heading = h("header");
  private readonly news = h("p", { role: "status" });
  private readonly next = h("span");
  private readonly trouble = h("div", "above trouble");
  private readonly tray = h("div", { role: "group", ariaLabel: "Moves" });
  private readonly trayRoom = h("div", "tray", this.tray);
  private readonly restart = iconButton("restart", "Restart", () => {
    this.game.press("restart");
  });
  private readonly slider = h("input", { type: "range", min: "0", ariaLabel: "Moves made" });
  private shown?: Frame;
  private isSeeking = false;

  /** `tools` go beside its own buttons, and `progress` over the news. */
  constructor(workspace: Workspace, tools: HTMLElement, progress: HTMLElement) {
    const game = (this.game = workspace.game);
    const { above, stages } = this.slots;
    stages.append(this.stage.element);
    const history = h("div", "tools", this.restart, undoButtons(workspace));
    this.element = h(
      "div",
      "table",
      this.heading,
      h("div", "notices", above, this.trouble),
      stages,
      h("div", "news", this.news, this.next, progress),
      h(
        "div",
        "controls",
        this.trayRoom,
        opponentChooser(game),
        h("div", "toolbar", history, this.slider, tools),
      ),
    );
    this.slider.oninput = () => void this.seek();
    takePointer(game, this.stage);
    game.listen(this.show.bind(this));
  }

  /** Follows the slider, with one request at a time however fast it moves. */
  private async seek(): Promise<void> {
    if (this.isSeeking) return;
    this.isSeeking = true;
    for (let asked = -1; asked !== this.slider.valueAsNumber;) {
      asked = this.slider.valueAsNumber;
      await this.game.order("play.press", { key: { seek: asked } }, this.slider).catch(() => undefined);
    }
    this.isSeeking = false;
  }

  private show(frame: Frame, isNew: boolean): void {
    const { made, ahead, news, trouble } = frame;
    const [place, cases] = frame.case;
    this.showStage(frame, isNew || place !== this.shown?.case[0] ? undefined : this.shown);
    refill(
      this.heading,
      h("h1", {}, frame.title),
      h("ul", "facts", ...frame.facts.map((it) => h("li", {}, it))),
      this.cases(frame),
    );
    refill(this.trouble, trouble && notice("bad", sentence(trouble.message), trouble.report));
    this.showTray(frame, isNew);
    enable(this.restart, made + frame.jottings.length > 0);
    this.slider.max = String(made + ahead);
    this.slider.disabled = made + ahead === 0;
    if (!this.isSeeking) this.slider.value = String(made);
    refill(this.news, ...runs(news.text));
    this.element.dataset.tone = news.tone;
    const goOn = this.game.press.bind(this.game, { case: place + 1 });
    refill(
      this.next,
      news.tone === "won" && place + 1 < cases && button("primary", goOn, "Next case", icon("next")),
    );
    this.shown = frame;
  }

  /** The room for it only grows, so that the board does not jump with each move. */
  private showTray(frame: Frame, isNew: boolean): void {
    refill(this.tray, ...tray(this.game, frame));
    if (isNew) this.trayRoom.style.minHeight = "";
    if (frame.list.menu === null)
      this.trayRoom.style.minHeight = `${Math.max(this.tray.offsetHeight, this.trayRoom.offsetHeight)}px`;
  }

  private showStage(frame: Frame, before?: Frame): void {
    const steps = before && Math.abs(frame.made - before.made);
    const hasEdges = frame.buttons.some(({ edge }) => edge);
    // A jump of several moves only fades.
    const motion = steps === undefined ? null : steps === 1 ? frame.motion : [];
    this.stage.show(frame.stage, motion, hasEdges ? EDGE_MARGIN : 0);
    this.stage.element.classList.toggle("has-edges", hasEdges);
    this.stage.board.overlay.replaceChildren(...overlay(frame, this.stage.board));
  }

  private cases({ case: [place, count] }: Frame): Child {
    const turner = (name: "back" | "next", label: string, step: number) =>
      iconButton(name, label, this.game.press.bind(this.game, { case: (place + count + step) % count }));
    const words = h("span", {}, `Case ${place + 1} of ${count}`);
    return (
      count > 1 &&
      h("div", "cases", turner("back", "Previous case", -1), words, turner("next", "Next case", 1))
    );
  }
}
