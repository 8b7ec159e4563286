// The Solve tab: answers and their judging, and `explain`.

import { type Advisor, SOLVING } from "./advisor";
import { Failure } from "./core";
import { type Child, h, refill, sentence } from "./dom";
import type { Jobs } from "./jobs";
import type { Limits } from "./protocol";
import { button, complaint, dialog, field, notice, section, textArea } from "./widgets";
import type { Workspace } from "./workspace";

export class Solving {
  readonly element: HTMLElement;
  private readonly answer = textArea("Answer", 7);
  private readonly ruling = h("div", { role: "status", ariaLabel: "Ruling" });
  private readonly explanation = h("div");
  /** Counts the changes to the texts that a ruling is about. */
  private version = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly advisor: Advisor,
    private readonly jobs: Jobs,
  ) {
    const action = (label: string, outlet: Element, work: (limits: Limits) => Promise<Child>) =>
      button("", () => this.attempt(outlet, work), label);
    this.answer.placeholder = "Paste an answer in the spec’s format";
    this.answer.oninput = () => {
      workspace.type("answer", this.answer.value);
    };
    this.element = h(
      "div",
      "panel",
      advisor.result,
      section(
        "Solver",
        field("Time for a case", advisor.seconds),
        field("Only a plan proved cheapest", advisor.optimal),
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
    workspace.watch((changed) => {
      if (changed.every((it) => it === "moves" || it === "playedOn")) return;
      this.version++;
      for (const outlet of [this.ruling, this.explanation]) outlet.replaceChildren();
      if (this.answer.value !== workspace.texts.answer) this.answer.value = workspace.texts.answer;
    });
  }

  private async attempt(outlet: Element, work: (limits: Limits) => Promise<Child>): Promise<void> {
    const { version, workspace } = this;
    await workspace.settle();
    const { project } = workspace.game;
    if (!project) return;
    outlet.replaceChildren();
    const outcome = workspace.failure
      ? notice(
          "warning",
          `Mend the error in the ${workspace.failure.cause === "board" ? "board" : "rules"} first.`,
        )
      : await work(this.advisor.limits(project)).catch((error: unknown) => complaint(Failure.of(error)));
    if (version === this.version) refill(outlet, outcome);
  }

  private async run(limits: Limits): Promise<Child> {
    await this.workspace.change({ answer: await this.jobs.run(SOLVING, "solve.run", limits) });
    return null;
  }

  private async write(): Promise<Child> {
    await this.workspace.change({ answer: await this.workspace.game.ask("play.answer", {}) });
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
    await this.workspace.game.order("play.replay", { answer: this.answer.value });
    return null;
  }

  private async explain(limits: Limits): Promise<Child> {
    const text = await this.jobs.run(["Reading", "positions"], "solve.explain", {
      ...limits,
      case: this.workspace.work.case,
    });
    dialog("How the rules were understood", "wide", h("pre", { tabIndex: 0 }, text));
    return null;
  }
}
