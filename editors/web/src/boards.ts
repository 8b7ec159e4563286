// Painting, pasting and generating the board.

import { Core, Failure } from "./core";
import { type Child, h, refill, sentence, swatch } from "./dom";
import { Easel } from "./easel";
import type { Jobs } from "./jobs";
import type { BoardEdit, Brush, Cell, Paint, Survey } from "./protocol";
import {
  button,
  complaint,
  enable,
  field,
  icon,
  iconButton,
  named,
  notice,
  section,
  select,
  textArea,
} from "./widgets";
import type { Workshop } from "./workshop";

/** Milliseconds that typing must rest for the board to be read. */
const REST = 250;

export class Boards {
  readonly element: HTMLElement;
  readonly easel = new Easel(this.paint.bind(this), () => void this.survey());
  private readonly core = new Core(10);
  private readonly palette = h("div");
  private readonly sizes = h("div");
  private readonly text = textArea("Board as text", 8);
  private readonly undo = button("", this.takeBack.bind(this), icon("undo"), "Undo");
  private readonly outlets = { paint: h("div"), text: h("div"), generate: h("div") };
  private readonly wish = {
    effort: select([
      ["3", "Tricky"],
      ["30", "Hard"],
      ["0", "Any"],
    ]),
    condition: h("input", { placeholder: "length >= 12", spellcheck: false, autocapitalize: "off" }),
    isAlike: h("input", { type: "checkbox" }),
  };
  private brush: Brush | null = [1, 0];
  private paints = "";
  /** Edits wait for each other, since each starts from the board that the last has left. */
  private queue: BoardEdit[] = [];
  private isOpen = false;
  private typing?: number;

  constructor(
    private readonly workshop: Workshop,
    private readonly jobs: Jobs,
  ) {
    const { outlets, wish } = this;
    const sample = button("", () => workshop.setBoard(null), "Use the sample");
    this.element = h(
      "div",
      "panel",
      section("Paint", this.palette, this.sizes, outlets.paint, h("div", "row", this.undo, sample)),
      section(
        "Generate",
        field("Difficulty", wish.effort),
        field("Condition", wish.condition),
        field("With these walls and pieces", wish.isAlike),
        button("primary", this.generate.bind(this), "Generate"),
        outlets.generate,
      ),
      section("As text", this.text, outlets.text),
    );
    this.text.oninput = () => {
      clearTimeout(this.typing);
      this.typing = window.setTimeout(() => {
        this.typing = undefined;
        void workshop.setBoard(this.text.value);
      }, REST);
    };
    workshop.listen(this.follow.bind(this));
    let shownCase = 0;
    workshop.game.listen(({ case: [place] }) => {
      if (place !== shownCase) void this.survey();
      shownCase = place;
    });
  }

  setOpen(isOpen: boolean): void {
    this.isOpen = isOpen;
    void this.survey();
  }

  private follow(): void {
    const { boardText, failure, warnings } = this.workshop;
    if (this.typing === undefined && this.text.value !== boardText) this.text.value = boardText;
    const remarks =
      failure?.cause === "board"
        ? [complaint(failure)]
        : warnings.map((it) => notice("warning", sentence(it.message), it.report));
    refill(this.outlets.text, ...remarks);
    enable(this.undo, this.workshop.canTakeBoardBack);
    void this.survey();
  }

  private takeBack(): void {
    void this.workshop.takeBoardBack();
  }

  private get subject() {
    const { project, frame } = this.workshop.game;
    return project && frame && { project, case: frame.case[0] };
  }

  private async survey(): Promise<void> {
    if (!this.isOpen || !this.subject) return;
    try {
      const survey = await this.core.ask("board.survey", { ...this.subject, focus: this.easel.focus });
      this.easel.show(survey);
      this.showPalette(survey.paints);
      refill(this.sizes, this.stepper(survey, 0), this.stepper(survey, 1));
    } catch (error) {
      refill(this.outlets.paint, complaint(Failure.of(error)));
    }
  }

  private showPalette(paints: Paint[]): void {
    if (JSON.stringify(paints) === this.paints) return;
    this.paints = JSON.stringify(paints);
    const choose = (brush: Brush | null, element: HTMLElement) => {
      this.brush = brush;
      for (const it of this.palette.querySelectorAll("button")) it.ariaPressed = String(it === element);
    };
    const chooser = (brush: Brush | null, name: string, face: Child) => {
      const element: HTMLElement = named(
        button(
          "tile",
          () => {
            choose(brush, element);
          },
          face,
        ),
        name,
      );
      return { brush, element };
    };
    const choosers = paints.flatMap(({ brushes }, paint) =>
      brushes.map((it) => chooser([paint, it.value], it.name, swatch(it.drawing))),
    );
    const numbers = paints.map(({ name, range }, paint) => {
      const input = h("input", { type: "number", min: String(range?.[0]), max: String(range?.[1]) });
      input.oninput = input.onfocus = () => {
        if (input.value !== "" && input.checkValidity()) choose([paint, input.valueAsNumber], input);
      };
      return range && field(`Another ${name}`, input);
    });
    const swatches = [...choosers, chooser(null, "Eraser", icon("erase"))].map((it) => it.element);
    const none = h("p", "faint", "This input has no grid to paint.");
    refill(this.palette, paints.length > 0 ? h("div", "palette", ...swatches) : none, ...numbers);
    const first =
      choosers.find((it) => String(it.brush) === String(this.brush)) ?? choosers[1] ?? choosers[0];
    if (first) choose(first.brush, first.element);
  }

  private stepper({ size, isResizable }: Survey, axis: 0 | 1): Child {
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
    const [brush, waiting] = [erases ? null : this.brush, this.queue.slice(1).at(-1)];
    if (waiting?.type === "paint" && waiting.target === target && waiting.brush === brush)
      waiting.cells.push(...cells);
    else void this.edit({ type: "paint", target, cells, brush });
  }

  private async edit(edit: BoardEdit): Promise<void> {
    if (this.queue.push(edit) > 1) return;
    for (let next = this.queue[0]; next; this.queue.shift(), next = this.queue[0]) {
      const { subject } = this;
      if (subject)
        await this.adopt(this.outlets.paint, this.core.ask("board.edit", { ...subject, edit: next }), true);
    }
  }

  private async generate(): Promise<void> {
    const { effort, condition, isAlike } = this.wish;
    const wish = {
      condition: condition.value,
      isAlike: isAlike.checked,
      effort: Number(effort.value),
      seed: Math.floor(Math.random() * 2 ** 32),
    };
    const { subject } = this;
    if (subject)
      await this.adopt(
        this.outlets.generate,
        this.jobs.run(["Generating", "boards"], "board.generate", { ...subject, wish }),
        false,
      );
  }

  private async adopt(outlet: Element, board: Promise<string>, keepsCase: boolean): Promise<void> {
    outlet.replaceChildren();
    try {
      await this.workshop.setBoard(await board, keepsCase);
    } catch (error) {
      refill(outlet, complaint(Failure.of(error)));
    }
  }
}
