// Hints and solutions, from where the player is.

import { Failure } from "./core";
import { h, refill } from "./dom";
import type { Game } from "./game";
import type { Jobs } from "./jobs";
import type { Frame, Limits, Project, SentAdvice } from "./protocol";
import { button, complaint, enable, icon, notice, select } from "./widgets";
import type { Workspace } from "./workspace";

export const SOLVING: [string, string] = ["Solving", "positions"];

export class Advisor {
  /** Its buttons beside the board. */
  readonly tools = h("div", "tools");
  readonly result = h("div", { role: "status", ariaLabel: "Result" });
  readonly seconds = select([
    ["10", "10 seconds"],
    ["60", "1 minute"],
    ["600", "10 minutes"],
  ]);
  readonly optimal = h("input", { type: "checkbox" });
  private readonly game: Game;
  private isAdvising = false;
  private case = 0;

  constructor(
    workspace: Workspace,
    private readonly jobs: Jobs,
  ) {
    this.game = workspace.game;
    this.game.listen(this.follow.bind(this));
    workspace.watch((changed) => {
      // The moves of a plan that is played out do not outdate it.
      const isPlan = this.game.frame?.activity === "playing" && String(changed) === "moves";
      if (changed.some((it) => it !== "answer") && !isPlan) this.result.replaceChildren();
      if (changed.includes("rules") || changed.includes("board")) jobs.stop();
    });
  }

  limits(project: Project): Limits {
    return { project, seconds: Number(this.seconds.value), optimal: this.optimal.checked };
  }

  private follow({ activity, news, case: [place] }: Frame): void {
    if (place !== this.case) this.result.replaceChildren();
    this.case = place;
    const { project } = this.game;
    if (activity === "thinking" && !this.isAdvising && project) void this.advise(project);
    // What is being worked out no longer holds of the game.
    if (this.isAdvising && activity !== "thinking") this.jobs.stop();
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

  private async advise(project: Project): Promise<void> {
    const { game } = this;
    const made = game.frame?.made ?? 0;
    const isWanted = () => game.frame?.activity === "thinking";
    this.isAdvising = true;
    this.result.replaceChildren();
    try {
      const records = await game.ask("play.records", {});
      const advice = await this.jobs.run(SOLVING, "solve.advise", { ...this.limits(project), records });
      if (isWanted()) refill(this.result, verdict(advice, made));
      await game.order("play.advise", { advice });
    } catch (error) {
      const failure = Failure.of(error);
      const words = failure.cause === "stopped" ? "it was stopped" : failure.message;
      refill(this.result, complaint(failure));
      if (isWanted())
        await game.order("play.advise", { advice: { verdict: "undecided", words } }).catch(() => undefined);
    } finally {
      this.isAdvising = false;
    }
  }
}

function verdict({ verdict, words }: SentAdvice, made: number): HTMLElement {
  const start = made > 0 ? `After move ${made}: ` : "";
  if (verdict === "solved") return notice("good", start + words);
  return verdict === "impossible"
    ? notice("bad", `${start}Impossible. Proof: ${words}.`)
    : notice("warning", `${start}Undecided: ${words}.`);
}
