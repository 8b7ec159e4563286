// The game as it is seen: its heading, the board, the news, and the buttons that play it.

import { type Child, h, refill, svg } from "./dom";
import type { Game } from "./game";
import { takePointer } from "./input";
import { at } from "./picture";
import type { Control, Frame } from "./protocol";
import { StageView, pointer } from "./stage";
import { tray, turned } from "./tray";
import { button, enable, icon, iconButton, notice } from "./widgets";

/** The further room round a board that has buttons at its edge. */
const EDGE_MARGIN = 16;

export class Table {
  readonly stage = new StageView("Board. The arrow keys and Enter play.");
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
  private readonly trouble = h("div", "above");
  private readonly tray = h("div", { role: "group", ariaLabel: "Moves" });
  private readonly history = h("div", "tools");
  private readonly slider = h("input", { type: "range", min: "0", ariaLabel: "Moves made" });
  private shown?: Frame;
  private isSeeking = false;

  constructor(private readonly game: Game) {
    const { above, stages, tools, news } = this.slots;
    stages.append(this.stage.element);
    news.append(this.news, this.next);
    const controls = h(
      "div",
      "controls",
      h("div", "tray", this.tray),
      h("div", "toolbar", this.history, this.slider, tools),
    );
    this.element = h("div", "table", this.heading, above, this.trouble, stages, news, controls);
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
    refill(this.tray, ...tray(this.game, frame));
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

  private showStage(frame: Frame, before?: Frame): void {
    const steps = before && Math.abs(frame.made - before.made);
    const edges = frame.buttons.flatMap(edgeButton);
    this.stage.show(
      frame.stage,
      steps === undefined ? null : steps === 1 ? frame.motion : [],
      edges.length && EDGE_MARGIN,
    );
    this.stage.element.classList.toggle("has-edges", edges.length > 0);
    const isOver = ["won", "lost"].includes(frame.news.tone);
    const pointers = [...frame.steps.map((cell) => [cell, "step"] as const), ...frame.emphases]
      .filter(([cell, why]) => this.stage.board.has(cell) && !(isOver && why !== "held"))
      .map(([cell, why]) => pointer(cell, why));
    this.stage.board.overlay.replaceChildren(...pointers, ...edges);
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

function edgeButton({ edge, key, label, isLegal }: Control): SVGGElement[] {
  if (!edge) return [];
  const [cell, [rows, cols]] = edge;
  const face = [svg("title", {}, label), svg("rect", { x: -20, y: -20, width: 40, height: 40 })];
  const sign = turned(svg("path", { d: "M-12-6l6 6-6 6" }), [rows, cols]);
  const letter = svg("text", { x: 5 * cols, y: 5 * rows, dy: ".35em", "font-size": 8 }, key);
  return [at(cell, svg("g", { class: isLegal ? "edge" : "edge off" }, ...face, sign, letter))];
}
