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

/** Replaces the children. If one of their buttons had the focus, the one in its place gets it. */
export function refill(parent: Element, ...children: Child[]): void {
  const place = [...parent.querySelectorAll("button")].findIndex((it) => it === document.activeElement);
  parent.replaceChildren(...present(children));
  const buttons = [...parent.querySelectorAll("button")];
  if (place >= 0) (buttons[place] ?? buttons.at(-1))?.focus();
}

export function textOf(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?…]$/.test(text) ? "" : ".");
}

/** Of Markdown, the core uses only paragraphs and code. */
export function prose(markdown: string): HTMLElement {
  const runs = (text: string) => text.split("`").map((run, at) => (at % 2 ? h("code", {}, run) : run));
  return h("div", "prose", ...markdown.split(/\n+/).map((paragraph) => h("p", {}, ...runs(paragraph))));
}
