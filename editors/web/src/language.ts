// What the core knows of the language, as extensions of CodeMirror.

import { acceptCompletion, autocompletion, moveCompletionSelection } from "@codemirror/autocomplete";
import { indentOnInput, indentService } from "@codemirror/language";
import { type ChangeSpec, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import type { Core } from "./core";
import { h, prose } from "./dom";
import type { Edit, Passage, Place, Range } from "./protocol";

function offset(doc: Text, [line, column]: Place): number {
  const { from, to } = doc.line(Math.min(line + 1, doc.lines));
  return Math.min(from + column, to);
}

function place(doc: Text, at: number): Place {
  const line = doc.lineAt(at);
  return [line.number - 1, at - line.from];
}

export function span(doc: Text, [from, to]: Range): { from: number; to: number } {
  return { from: offset(doc, from), to: offset(doc, to) };
}

export function changes(doc: Text, edits: Edit[]): ChangeSpec {
  return edits.map(([range, insert]) => ({ ...span(doc, range), insert }));
}

const recolouring = StateEffect.define<DecorationSet>();

/** Until the core has answered, the old colours move with the text. */
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((it) => it.is(recolouring))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function recolour(doc: Text, highlights: [Range, string][]): StateEffect<DecorationSet> {
  const marks = highlights.flatMap(([range, sort]) => {
    const { from, to } = span(doc, range);
    return from < to ? [Decoration.mark({ class: `is-${sort}` }).range(from, to)] : [];
  });
  return recolouring.of(Decoration.set(marks, true));
}

function passage({ kind, text }: Passage): HTMLElement {
  return kind === "markdown" ? prose(text) : h("pre", {}, text);
}

/** As the line before, and a step more within its braces. */
const indentation = indentService.of((context, at) => {
  const { from, text } = context.lineAt(at);
  const before = context.lineAt(context.simulatedBreak === from ? from : Math.max(from - 1, 0), -1);
  const steps = Number(before.text.trimEnd().endsWith("{")) - Number(text.trimStart().startsWith("}"));
  return Math.max(0, context.lineIndent(before.from, -1) + steps * context.unit);
});

function acceptFirst(view: EditorView): boolean {
  return acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));
}

export function language(core: Core): Extension {
  const question = (doc: Text, at: number) => ({ rules: doc.toString(), at: place(doc, at) });
  const hover = hoverTooltip(async ({ state: { doc } }, at) => {
    const found = await core.ask("write.hover", question(doc, at)).catch(() => null);
    if (!found) return null;
    const { from, to } = span(doc, found.range);
    return { pos: from, end: to, create: () => ({ dom: h("div", "hover", ...found.passages.map(passage)) }) };
  });
  const completion = autocompletion({
    icons: false,
    // Enter at the end of a word is a new line, unless an offer has been chosen.
    selectOnOpen: false,
    optionClass: ({ type = "" }) => `is-${type}`,
    override: [
      async (context) => {
        const { doc } = context.state;
        if (!context.explicit && !context.matchBefore(/[\p{L}_.][\p{L}\p{N}_]*|extends "/u)) return null;
        const found = await core.ask("write.complete", question(doc, context.pos)).catch(() => null);
        const options = found?.offers.map(({ text, sort, detail, manual }, rank) => ({
          label: text,
          type: sort,
          detail,
          sortText: String(rank).padStart(5, "0"),
          info: manual ? () => prose(manual) : undefined,
        }));
        return (
          found && {
            from: span(doc, found.range).from,
            options: options ?? [],
            validFor: /^[\p{L}\p{N}_-]*$/u,
          }
        );
      },
    ],
  });
  return [
    colours,
    hover,
    completion,
    indentation,
    indentOnInput(),
    keymap.of([{ key: "Tab", run: acceptFirst }]),
  ];
}
