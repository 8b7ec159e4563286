// Building elements. Text goes in as text nodes; only a `Drawing` from the core is ever parsed.

import type { Drawing } from "./protocol";

export type Child = Node | string | false | null | undefined;
type Props<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML" | "style">
>;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  props: Props<Tag> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(
    document.createElement(tag),
    typeof props === "string" ? { className: props } : props,
  );
  element.append(...present(children));
  return element;
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number> = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...present(children));
  return element;
}

function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

export function draw(drawing: Drawing): SVGGElement {
  return Object.assign(svg("g"), { innerHTML: drawing });
}

export function swatch(drawing: Drawing): SVGSVGElement {
  return svg("svg", { class: "art swatch", viewBox: "-20 -20 40 40", "aria-hidden": "true" }, draw(drawing));
}

/** Milliseconds from the end of a press by which its click has come. */
const CLICK_DELAY = 60;
let pressed: Element | null = null;
let release: number | undefined;
const postponed = new Map<Element, Child[]>();

function notePress({ target }: Event): void {
  clearTimeout(release);
  pressed = target instanceof Element ? target.closest("button") : null;
}

function endPress(): void {
  pressed = null;
  for (const [parent, children] of postponed) refill(parent, ...children);
}

addEventListener("pointerdown", notePress, true);
addEventListener("click", endPress);
for (const type of ["pointerup", "pointercancel"])
  addEventListener(type, () => (release = window.setTimeout(endPress, CLICK_DELAY)));

/**
 * Replaces the children. If one of their buttons had the focus, the one in its place gets it. While one is held down
 * they stay, or its click would be lost.
 */
export function refill(parent: Element, ...children: Child[]): void {
  postponed.delete(parent);
  if (parent.contains(pressed)) {
    postponed.set(parent, children);
    return;
  }
  const place = [...parent.querySelectorAll("button")].findIndex((it) => it === document.activeElement);
  parent.replaceChildren(...present(children));
  const buttons = [...parent.querySelectorAll("button")];
  if (place >= 0) (buttons[place] ?? buttons.at(-1))?.focus();
}

export function textOf(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}

/** Each line as a sentence. */
export function sentence(text: string): string {
  const ended = (line: string) =>
    line.charAt(0).toUpperCase() + line.slice(1) + (/[.!?…]$/.test(line) ? "" : ".");
  return text.split("\n").map(ended).join("\n");
}

/** Some text, with what stands between backticks set as code. */
export function runs(text: string): Child[] {
  return text.split("`").map((run, at) => (at % 2 ? h("code", {}, run) : run));
}

/** Of Markdown, the core uses only paragraphs and code. */
export function prose(markdown: string): HTMLElement {
  return h("div", "prose", ...markdown.split(/\n+/).map((paragraph) => h("p", {}, ...runs(paragraph))));
}
