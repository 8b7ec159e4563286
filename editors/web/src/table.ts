// The game as it is seen: its heading, the board, the news, and the buttons that play it.

import { type Child, h, refill } from "./dom";
import type { Game } from "./game";
import { takePointer } from "./input";
import { overlay } from "./overlay";
import type { Frame } from "./protocol";
import { StageView } from "./stage";
import { tray } from "./tray";
import { button, enable, icon, iconButton, notice } from "./widgets";

/** The further room round a board that has buttons at its edge. */
const EDGE_MARGIN = 16;

export class Table {
  readonly stage = new StageView("Board. The arrow keys and Enter play.", (corner) => {
    this.game.send("play.pan", { corner });
  });
  readonly element: HTMLElement;
  /** What the playground adds: notices above the board, another stage, and buttons and progress below. */
  readonly slots = {
    above: h("div", "above"),
    stages: h("div", "stages"),
    tools: h("div", "tools"),
    news: h("div", "news"),
  };
  private readonly heading = h("header");
  private readonly news = h("p", { role: "status" });
  private readonly next = h("span");
  private readonly trouble = h("div", "above trouble");
  private readonly tray = h("div", { role: "group", ariaLabel: "Moves" });
  private readonly trayRoom = h("div", "tray", this.tray);
  private readonly history = h("div", "tools");
  private readonly slider = h("input", { type: "range", min: "0", ariaLabel: "Moves made" });
  private shown?: Frame;
  private isSeeking = false;

  constructor(private readonly game: Game) {
    const { above, stages, tools, news } = this.slots;
    stages.append(this.stage.element, h("div", "notices", above, this.trouble));
    news.append(this.news, this.next);
    const controls = h(
      "div",
      "controls",
      this.trayRoom,
      h("div", "toolbar", this.history, this.slider, tools),
    );
    this.element = h("div", "table", this.heading, stages, news, controls);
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
      await this.game.order("play.press", { key: { seek: asked } }).catch(() => undefined);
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
    refill(this.trouble, trouble && notice("bad", "", trouble));
    this.showTray(frame, isNew);
    const seeker = (name: "undo" | "redo" | "restart", label: string, to: number) =>
      enable(
        iconButton(name, label, this.game.press.bind(this.game, { seek: to })),
        to !== made && 0 <= to && to <= made + ahead,
      );
    refill(
      this.history,
      seeker("restart", "Restart", 0),
      seeker("undo", "Undo", made - 1),
      seeker("redo", "Redo", made + 1),
    );
    this.slider.max = String(made + ahead);
    this.slider.disabled = made + ahead === 0;
    if (!this.isSeeking) this.slider.value = String(made);
    this.news.textContent = news.text;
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
