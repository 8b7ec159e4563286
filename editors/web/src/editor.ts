// The editor of the rules, with their problems listed below it.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Text } from "@codemirror/state";
import {
  EditorView,
  activateHover,
  drawSelection,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { Core, Failure, PATIENCE } from "./core";
import { h, prose, refill, sentence } from "./dom";
import { splice } from "./history";
import { undoButtons } from "./undo";
import type { Workspace } from "./workspace";
import { changes, language, recolour, span } from "./language";
import type { Edit, Problem } from "./protocol";
import { button, icon } from "./widgets";

/** Milliseconds that typing must rest for the rules to be checked, and for their examples to be run. */
const CHECK_REST = 80;
const EXAMPLE_REST = 700;
const MAX_LISTED = 50;

export class Editor {
  private readonly view = new EditorView();
  private readonly core = new Core(PATIENCE);
  /** Examples may take seconds, and are stopped by the next key. */
  private readonly examiner = new Core();
  private readonly status = h("span", { role: "status" });
  private readonly problems = h("ul", { className: "problems", ariaLabel: "Problems" });
  private timer?: number;

  constructor(
    parent: HTMLElement,
    private readonly workspace: Workspace,
  ) {
    const format = button("quiet", this.format.bind(this), "Format");
    const header = h("header", {}, h("h2", {}, "Rules"), this.status, undoButtons(workspace), format);
    parent.append(header, this.view.dom, this.problems);
    let { work } = workspace;
    this.load(workspace.texts.rules);
    workspace.watch((changed) => {
      if (work !== workspace.work) this.load(workspace.texts.rules);
      else if (changed.includes("rules")) this.follow(workspace.texts.rules);
      work = workspace.work;
    });
  }

  /** Shows what Undo or Redo has made of the rules, with the cursor at the change. */
  private follow(rules: string): void {
    const [from, removed, insert] = splice(this.view.state.doc.toString(), rules);
    if (!removed && !insert) return;
    const changes = { from, to: from + removed.length, insert };
    this.view.dispatch({ changes, selection: { anchor: from + insert.length }, scrollIntoView: true });
  }

  private load(doc: string): void {
    const describe = (view: EditorView) => {
      activateHover(view, view.state.selection.main.head, 1);
      return true;
    };
    const extensions = [
      [lineNumbers(), highlightActiveLine(), highlightSpecialChars(), drawSelection(), closeBrackets()],
      keymap.of([{ key: "F1", run: describe }, ...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap]),
      EditorState.languageData.of(() => [
        { commentTokens: { line: "#" }, closeBrackets: { brackets: ["("] }, indentOnInput: /^\s*\}$/ },
      ]),
      EditorView.contentAttributes.of({ "aria-label": "Rules" }),
      EditorView.lineWrapping,
      // Its text must be that of the history, letter for letter.
      EditorState.lineSeparator.of("\n"),
      EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
      language(this.core),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        this.schedule(CHECK_REST, this.check);
        this.workspace.type("rules", state.doc.toString());
      }),
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
    this.schedule(0, this.check);
  }

  focus(): void {
    this.view.focus();
  }

  private schedule(rest: number, work: (doc: Text) => Promise<void>): void {
    clearTimeout(this.timer);
    this.examiner.stop();
    this.timer = window.setTimeout(() => {
      work.call(this, this.view.state.doc).catch((error: unknown) => {
        const { cause, message } = Failure.of(error);
        if (cause !== "stopped") this.status.textContent = sentence(message);
      });
    }, rest);
  }

  private readonly check = async (doc: Text): Promise<void> => {
    const rules = doc.toString();
    const { highlights, problems } = await this.core.ask("write.check", { rules });
    if (doc !== this.view.state.doc) return;
    this.view.dispatch({ effects: recolour(doc, highlights) });
    this.report(doc, problems);
    this.schedule(EXAMPLE_REST, async () => {
      const failed = await this.examiner.ask("write.examples", { rules });
      if (failed.length > 0) this.report(doc, [...problems, ...failed]);
    });
  };

  private report(doc: Text, problems: Problem[]): void {
    if (doc !== this.view.state.doc) return;
    const diagnostics = problems.map(({ range, severity, message, fixes }) => ({
      ...span(doc, range),
      severity,
      message,
      renderMessage: () => prose(message),
      actions: fixes.map(({ title, edits }) => ({
        name: title.replaceAll("`", ""),
        apply: this.apply.bind(this, doc, edits),
      })),
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
    const count = `${problems.length} ${problems.length === 1 ? "problem" : "problems"}`;
    refill(
      this.status,
      problems.length === 0 && icon("check"),
      problems.length === 0 ? "No problems" : count,
    );
    this.status.className = problems.some((it) => it.severity === "error")
      ? "error"
      : (problems[0]?.severity ?? "sound");
    refill(this.problems, ...problems.slice(0, MAX_LISTED).map((problem) => this.item(doc, problem)));
  }

  private item(doc: Text, { range, severity, message, fixes }: Problem): HTMLElement {
    const goThere = () => {
      const { from, to } = span(this.view.state.doc, range);
      this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      this.view.focus();
    };
    const offers = fixes.map(({ title, edits }) =>
      button("", this.apply.bind(this, doc, edits), prose(title)),
    );
    return h(
      "li",
      severity,
      button("quiet line", goThere, `Line ${range[0][0] + 1}`),
      h("div", {}, prose(message), ...offers),
    );
  }

  /** Edits hold only of the text that they were made for. */
  private apply(doc: Text, edits: Edit[]): void {
    if (doc === this.view.state.doc) this.view.dispatch({ changes: changes(doc, edits), userEvent: "fix" });
    this.view.focus();
  }

  private async format(): Promise<void> {
    const { doc } = this.view.state;
    try {
      this.apply(doc, await this.core.ask("write.format", { rules: doc.toString() }));
    } catch {
      this.status.textContent = "Mend the errors first";
    }
  }
}
