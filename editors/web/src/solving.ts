// Hints and solutions, answers and their judging, and `explain`.

import { Failure } from "./core";
import { type Child, h, refill, sentence } from "./dom";
import type { Game } from "./game";
import type { Jobs } from "./jobs";
import type { SentAdvice, Frame, Limits } from "./protocol";
import { button, complaint, dialog, enable, field, icon, notice, section, select, textArea } from "./widgets";

const SOLVING: [string, string] = ["Solving", "positions"];

export class Solving {
  readonly element: HTMLElement;
  /** Its buttons beside the board. */
  readonly tools = h("div", "tools");
  private readonly seconds = select([
    ["10", "10 seconds"],
    ["60", "1 minute"],
    ["600", "10 minutes"],
  ]);
  private readonly optimal = h("input", { type: "checkbox" });
  private readonly answer = textArea("Answer", 7);
  private readonly result = h("div", { role: "status", ariaLabel: "Result" });
  private readonly ruling = h("div", { role: "status", ariaLabel: "Ruling" });
  private readonly explanation = h("div");
  private isAdvising = false;
  private case = 0;

  constructor(
    private readonly game: Game,
    private readonly jobs: Jobs,
  ) {
    const action = (label: string, outlet: Element, work: (limits: Limits) => Promise<Child>) =>
      button("", () => this.attempt(outlet, work), label);
    this.answer.placeholder = "Paste an answer in the spec’s format";
    this.element = h(
      "div",
      "panel",
      this.result,
      section(
        "Solver",
        field("Time for a case", this.seconds),
        field("Only a plan proved cheapest", this.optimal),
      ),
      section(
        "Answer",
        h(
          "div",
          "row",
          action("Answer every case", this.ruling, this.run.bind(this)),
          action("My moves", this.ruling, this.write.bind(this)),
        ),
        this.answer,
        h(
          "div",
          "row",
          action("Judge", this.ruling, this.judge.bind(this)),
          action("Replay", this.ruling, this.replay.bind(this)),
        ),
        this.ruling,
      ),
      section(
        "How the rules were understood",
        action("Explain", this.explanation, this.explain.bind(this)),
        this.explanation,
      ),
    );
    game.listen(this.follow.bind(this));
  }

  private follow(frame: Frame, isNew: boolean): void {
    const { activity, news } = frame;
    if (isNew || frame.case[0] !== this.case) this.result.replaceChildren();
    if (isNew) this.ruling.replaceChildren();
    this.case = frame.case[0];
    if (activity === "thinking" && !this.isAdvising) void this.attempt(this.result, this.advise.bind(this));
    // What is being worked out no longer holds of the game.
    if (isNew || (this.isAdvising && activity !== "thinking")) this.jobs.stop();
    const press = (char: string) => this.game.press.bind(this.game, { char });
    const isOn = news.tone !== "won" && news.tone !== "lost";
    refill(
      this.tools,
      enable(
        button("", press("h"), icon("hint"), activity === "hinting" ? "Make it" : "Hint"),
        isOn && activity !== "playing",
      ),
      activity === "playing"
        ? button("primary", this.game.press.bind(this.game, "escape"), icon("stop"), "Pause")
        : enable(button("primary", press("s"), icon("solve"), "Solve"), isOn),
    );
  }

  private async attempt(outlet: Element, work: (limits: Limits) => Promise<Child>): Promise<void> {
    const { project } = this.game;
    if (!project) return;
    outlet.replaceChildren();
    const limits = { project, seconds: Number(this.seconds.value), optimal: this.optimal.checked };
    refill(outlet, await work(limits).catch((error: unknown) => complaint(Failure.of(error))));
  }

  private async advise(limits: Limits): Promise<Child> {
    const made = this.game.frame?.made ?? 0;
    this.isAdvising = true;
    try {
      const advice = await this.jobs.run(SOLVING, "solve.advise", {
        ...limits,
        records: await this.game.records(),
      });
      await this.game.order("play.advise", { advice });
      return verdict(advice, made);
    } catch (error) {
      const { cause, message } = Failure.of(error);
      const advice: SentAdvice = {
        verdict: "undecided",
        words: cause === "stopped" ? "it was stopped" : message,
      };
      if (this.game.frame?.activity === "thinking") await this.game.order("play.advise", { advice });
      throw error;
    } finally {
      this.isAdvising = false;
    }
  }

  private async run(limits: Limits): Promise<Child> {
    this.answer.value = await this.jobs.run(SOLVING, "solve.run", limits);
    return null;
  }

  private async write(): Promise<Child> {
    this.answer.value = await this.game.ask("play.answer", {});
    return null;
  }

  private async judge(limits: Limits): Promise<Child> {
    const answer = this.answer.value;
    const { verdict, why } = await this.jobs.run(["Judging", "positions"], "solve.judge", {
      ...limits,
      answer,
    });
    const tone = verdict === "accepted" ? "good" : verdict === "cannot judge" ? "warning" : "bad";
    return notice(tone, sentence(`${verdict}: ${why.message}`), why.report);
  }

  private async replay(): Promise<Child> {
    if (this.answer.value.trim() === "") return notice("warning", "Paste an answer first.");
    await this.game.order("play.replay", { answer: this.answer.value });
    return null;
  }

  private async explain(limits: Limits): Promise<Child> {
    const text = await this.jobs.run(["Reading", "positions"], "solve.explain", {
      ...limits,
      case: this.case,
    });
    dialog("How the rules were understood", "wide", h("pre", { tabIndex: 0 }, text));
    return null;
  }
}

function verdict({ verdict, words }: SentAdvice, made: number): HTMLElement {
  const start = made > 0 ? `After move ${made}: ` : "";
  if (verdict === "solved") return notice("good", start + words);
  return verdict === "impossible"
    ? notice("bad", `${start}Impossible. Proof: ${words}.`)
    : notice("warning", `${start}Undecided: ${words}.`);
}
