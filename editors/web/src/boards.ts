// Painting, pasting and generating the board.

import { Core, Failure, PATIENCE } from "./core";
import { type Child, h, refill, sentence } from "./dom";
import { Painter } from "./painter";
import type { Jobs } from "./jobs";
import { Palette } from "./palette";
import type { BoardEdit, Cell, Survey, Side } from "./protocol";
import { button, complaint, enable, field, iconButton, notice, section, select, textArea } from "./widgets";
import { undoButtons } from "./undo";
import type { Workspace } from "./workspace";

const UNREAD =
  "This is the last good board, and changing it would overwrite your text. Mend that, or undo it.";

export class Boards {
  readonly element: HTMLElement;
  readonly painter = new Painter(this.paint.bind(this), (corner) => void this.survey(corner), {
    isInHand: () => this.palette.isEdge,
    rule: (side, erases, stroke) => {
      this.paint(null, [], erases, stroke, [side]);
    },
  });
  private readonly core = new Core(PATIENCE);
  private readonly palette = new Palette();
  private readonly sizes = h("div");
  private readonly text = textArea("Board as text", 8);
  private readonly outlets = { paint: h("div"), text: h("div"), generate: h("div") };
  private readonly options = {
    effort: select([
      ["3", "Tricky"],
      ["30", "Hard"],
      ["0", "Any"],
    ]),
    condition: h("input", { placeholder: "length >= 12", spellcheck: false, autocapitalize: "off" }),
    isAlike: h("input", { type: "checkbox" }),
  };
  /** Edits wait for each other, since each starts from the board that the last has left. */
  private queue: [BoardEdit, stroke?: unknown][] = [];
  private isOpen = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly jobs: Jobs,
  ) {
    const { outlets, options } = this;
    const sample = button("", () => workspace.setBoard(null), "Use the sample");
    this.element = h(
      "div",
      "panel",
      section(
        "Paint",
        this.palette.element,
        this.sizes,
        outlets.paint,
        h("div", "row", undoButtons(workspace), sample),
      ),
      section(
        "Generate",
        field("Difficulty", options.effort),
        field("Condition", options.condition),
        field("With these walls and pieces", options.isAlike),
        button("primary", this.generate.bind(this), "Generate"),
        h("p", "faint", "It adds a level or, if the input holds only one, replaces that."),
        outlets.generate,
      ),
      section("As text", this.text, outlets.text),
    );
    this.text.oninput = () => {
      workspace.type("board", this.text.value);
    };
    workspace.watch((changed) => {
      if (changed.includes("rules") || changed.includes("board")) this.outlets.generate.replaceChildren();
      if (this.text.value !== workspace.boardText) this.text.value = workspace.boardText;
    });
    workspace.listen(this.follow.bind(this));
    let shownCase = 0;
    workspace.game.listen(({ case: [place] }) => {
      if (place !== shownCase) void this.survey();
      shownCase = place;
    });
  }

  /** What it last showed may be an older board, which must not be painted. */
  async setOpen(isOpen: boolean): Promise<void> {
    this.isOpen = isOpen;
    if (!isOpen) return;
    this.element.ariaBusy = "true";
    this.painter.stage.element.inert = true;
    await this.workspace.settle();
    await this.survey();
    this.element.ariaBusy = "false";
    this.painter.stage.element.inert = false;
  }

  private follow(): void {
    const { failure, warnings } = this.workspace;
    const remarks =
      failure?.cause === "board"
        ? [complaint(failure)]
        : warnings.map((it) => notice("warning", sentence(it.message), it.report));
    refill(this.outlets.text, ...remarks);
    this.outlets.paint.replaceChildren();
    void this.survey();
  }

  private get subject() {
    const { project, frame } = this.workspace.game;
    return project && frame && { project, case: frame.case[0] };
  }

  private async survey(corner = this.painter.stage.corner): Promise<void> {
    if (!this.isOpen || !this.subject) return;
    try {
      const survey = await this.core.ask("board.survey", { ...this.subject, corner });
      this.painter.show(survey.stage);
      this.palette.show(survey.paints);
      refill(this.sizes, this.stepper(survey, 0), this.stepper(survey, 1));
    } catch (error) {
      refill(this.outlets.paint, complaint(Failure.of(error)));
    }
  }

  private stepper({ stage: { size }, isResizable }: Survey, axis: 0 | 1): Child {
    const [type, noun] = axis === 0 ? (["rows", "Rows"] as const) : (["cols", "Columns"] as const);
    const step = (name: "minus" | "plus", label: string, by: number) =>
      enable(
        iconButton(name, `${label} ${noun.toLowerCase()}`, () => this.edit({ type, by })),
        size[axis] + by > 0,
      );
    const steps = [step("minus", "Fewer", -1), h("span", {}, String(size[axis])), step("plus", "More", 1)];
    return isResizable[axis] && h("div", "field", h("span", {}, noun), h("div", "stepper", ...steps));
  }

  private paint(
    target: string | null,
    cells: Cell[],
    erases: boolean,
    stroke: unknown,
    sides: Side[] = [],
  ): void {
    const [waiting, itsStroke] = this.queue.slice(1).at(-1) ?? [];
    if (waiting?.type === "paint" && itsStroke === stroke) {
      waiting.cells.push(...cells);
      waiting.sides.push(...sides);
    } else {
      void this.edit(
        { type: "paint", target, cells, sides, brush: erases ? null : this.palette.brush },
        stroke,
      );
    }
  }

  private async edit(edit: BoardEdit, stroke?: unknown): Promise<void> {
    if (this.queue.push([edit, stroke]) > 1) return;
    for (let next = this.queue[0]; next; this.queue.shift(), next = this.queue[0]) await this.apply(...next);
  }

  private async apply(edit: BoardEdit, stroke?: unknown): Promise<void> {
    const { workspace, outlets } = this;
    await workspace.settle();
    const { subject } = this;
    if (subject?.project.board !== workspace.boardText) refill(outlets.paint, notice("warning", UNREAD));
    else
      await this.adopt(outlets.paint, this.core.ask("board.edit", { ...subject, edit }), (board) =>
        workspace.setBoard(board, stroke),
      );
  }

  private async generate(): Promise<void> {
    const { workspace } = this;
    const { effort, condition, isAlike } = this.options;
    const options = {
      condition: condition.value,
      isAlike: isAlike.checked,
      effort: Number(effort.value),
      seed: Math.floor(Math.random() * 2 ** 32),
    };
    await workspace.settle();
    if (workspace.boardText.trim() && workspace.boardText !== workspace.game.project?.board) {
      refill(this.outlets.generate, notice("warning", UNREAD));
      return;
    }
    const project = { rules: workspace.texts.rules, board: workspace.boardText };
    const subject = { project, case: workspace.game.frame?.case[0] ?? 0, options };
    const making = this.jobs.run(["Generating", "boards"], "board.generate", subject);
    await this.adopt(this.outlets.generate, making, async (made) => {
      await workspace.setBoard(made.board);
      if (made.case !== workspace.game.frame?.case[0]) workspace.game.press({ case: made.case });
    });
  }

  /** A board belongs to the texts that it was made for. */
  private async adopt<Made>(
    outlet: Element,
    making: Promise<Made>,
    take: (made: Made) => Promise<void>,
  ): Promise<void> {
    const { workspace } = this;
    const subject = () => [workspace.work, workspace.texts.rules, workspace.boardText];
    const before = subject();
    outlet.replaceChildren();
    try {
      const made = await making;
      if (subject().every((it, place) => it === before[place])) await take(made);
    } catch (error) {
      refill(outlet, complaint(Failure.of(error)));
    }
  }
}
