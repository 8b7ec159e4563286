// Painting, pasting and generating the board.

import { Core, Failure, PATIENCE } from "./core";
import { type Child, h, refill, sentence } from "./dom";
import { Painter } from "./painter";
import type { Jobs } from "./jobs";
import { Palette } from "./palette";
import type { BoardEdit, Cell, Survey } from "./protocol";
import {
  button,
  complaint,
  enable,
  field,
  icon,
  iconButton,
  notice,
  section,
  select,
  textArea,
} from "./widgets";
import type { Origin, Workspace } from "./workspace";

/** Milliseconds that typing must rest for the board to be read. */
const REST = 250;
const UNREAD =
  "This is the last good board, and painting it would overwrite your text. Mend that, or undo it.";

export class Boards {
  readonly element: HTMLElement;
  readonly painter = new Painter(this.paint.bind(this), (corner) => void this.survey(corner));
  private readonly core = new Core(PATIENCE);
  private readonly palette = new Palette();
  private readonly sizes = h("div");
  private readonly text = textArea("Board as text", 8);
  private readonly undo = button("", this.takeBack.bind(this), icon("undo"), "Undo");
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
  private queue: BoardEdit[] = [];
  private isOpen = false;
  private typing?: number;

  constructor(
    private readonly workspace: Workspace,
    private readonly jobs: Jobs,
  ) {
    const { outlets, options } = this;
    const sample = button("", () => workspace.setBoard(null, "made"), "Use the sample");
    this.element = h(
      "div",
      "panel",
      section("Paint", this.palette.element, this.sizes, outlets.paint, h("div", "row", this.undo, sample)),
      section(
        "Generate",
        field("Difficulty", options.effort),
        field("Condition", options.condition),
        field("With these walls and pieces", options.isAlike),
        button("primary", this.generate.bind(this), "Generate"),
        h("p", "faint", "It replaces every case. Undo brings them back."),
        outlets.generate,
      ),
      section("As text", this.text, outlets.text),
    );
    this.text.oninput = () => {
      clearTimeout(this.typing);
      this.typing = window.setTimeout(this.readText.bind(this), REST);
    };
    addEventListener("pagehide", () => {
      if (this.typing !== undefined) this.readText();
    });
    workspace.listen(this.follow.bind(this));
    let shownCase = 0;
    workspace.game.listen(({ case: [place] }) => {
      if (place !== shownCase) void this.survey();
      shownCase = place;
    });
  }

  setOpen(isOpen: boolean): void {
    this.isOpen = isOpen;
    void this.survey();
  }

  private readText(): void {
    this.typing = undefined;
    void this.workspace.setBoard(this.text.value, "typed");
  }

  private follow(): void {
    const { boardText, failure, warnings } = this.workspace;
    if (this.typing === undefined && this.text.value !== boardText) this.text.value = boardText;
    const remarks =
      failure?.cause === "board"
        ? [complaint(failure)]
        : warnings.map((it) => notice("warning", sentence(it.message), it.report));
    refill(this.outlets.text, ...remarks);
    this.outlets.paint.replaceChildren();
    enable(this.undo, this.workspace.canTakeBoardBack);
    void this.survey();
  }

  private takeBack(): void {
    void this.workspace.takeBoardBack();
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
    const step = (name: "minus" | "plus", label: string, count: number) =>
      enable(
        iconButton(name, `${label} ${noun.toLowerCase()}`, () => this.edit({ type, count })),
        count > 0,
      );
    const steps = [
      step("minus", "Fewer", size[axis] - 1),
      h("span", {}, String(size[axis])),
      step("plus", "More", size[axis] + 1),
    ];
    return isResizable[axis] && h("div", "field", h("span", {}, noun), h("div", "stepper", ...steps));
  }

  private paint(target: string | null, cells: Cell[], erases: boolean): void {
    const [brush, waiting] = [erases ? null : this.palette.brush, this.queue.slice(1).at(-1)];
    if (waiting?.type === "paint" && waiting.target === target && waiting.brush === brush)
      waiting.cells.push(...cells);
    else void this.edit({ type: "paint", target, cells, brush });
  }

  private async edit(edit: BoardEdit): Promise<void> {
    if (this.workspace.boardText !== this.workspace.game.project?.board && this.queue.length === 0) {
      refill(this.outlets.paint, notice("warning", UNREAD));
      return;
    }
    if (this.queue.push(edit) > 1) return;
    for (let next = this.queue[0]; next; this.queue.shift(), next = this.queue[0]) {
      const { subject } = this;
      if (subject)
        await this.adopt(
          this.outlets.paint,
          this.core.ask("board.edit", { ...subject, edit: next }),
          "painted",
        );
    }
  }

  private async generate(): Promise<void> {
    const { effort, condition, isAlike } = this.options;
    const options = {
      condition: condition.value,
      isAlike: isAlike.checked,
      effort: Number(effort.value),
      seed: Math.floor(Math.random() * 2 ** 32),
    };
    const { subject } = this;
    if (subject)
      await this.adopt(
        this.outlets.generate,
        this.jobs.run(["Generating", "boards"], "board.generate", { ...subject, options }),
        "made",
      );
  }

  private async adopt(outlet: Element, board: Promise<string>, origin: Origin): Promise<void> {
    outlet.replaceChildren();
    try {
      await this.workspace.setBoard(await board, origin);
    } catch (error) {
      refill(outlet, complaint(Failure.of(error)));
    }
  }
}
