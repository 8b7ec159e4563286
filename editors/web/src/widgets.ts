// The few parts that every panel is made of.

import type { Failure } from "./core";
import { type Child, h, prose, sentence, svg } from "./dom";

const ICONS = {
  arrow: "M5 12h14M13 6l6 6-6 6",
  back: "M15 6l-6 6 6 6",
  check: "M5 13l4 4 10-10",
  close: "M6 6l12 12M18 6L6 18",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5",
  erase: "M9 20l-5-5L15 4l6 6-10 10H9zM9 10l6 6M11 20h9",
  gallery: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0112 0c0 4-3 5-3 8zM10 21h4",
  minus: "M6 12h12",
  next: "M9 6l6 6-6 6",
  open: "M3 19V5h6l2 3h10v11z",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  plus: "M6 12h12M12 6v12",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 000 10h3",
  restart: "M4 4v5h5M4.6 9A8 8 0 114 13",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  solve: "M7 4l13 8-13 8z",
  stop: "M6 6h12v12H6z",
  undo: "M9 5l-5 5 5 5M4 10h11a5 5 0 010 10h-3",
};

type Icon = keyof typeof ICONS;
type OnClick = () => unknown;

export function icon(name: Icon): SVGSVGElement {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}

export function button(className: string, onClick: OnClick, ...children: Child[]): HTMLButtonElement {
  const element = h("button", { type: "button", className }, ...children);
  element.onclick = () => {
    if (element.ariaDisabled !== "true") onClick();
  };
  return element;
}

/** A button whose name is only heard, or shown on hover. */
export function iconButton(name: Icon, label: string, onClick: OnClick): HTMLButtonElement {
  return named(button("square", onClick, icon(name)), label);
}

export function named<E extends HTMLElement>(element: E, label: string): E {
  return Object.assign(element, { title: label, ariaLabel: label });
}

/** Unlike `disabled`, this lets a button keep the focus. */
export function enable<E extends HTMLElement>(element: E, isEnabled: boolean): E {
  return Object.assign(element, { ariaDisabled: String(!isEnabled) });
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return h("section", {}, h("h3", {}, title), ...children);
}

export function field(label: string, input: HTMLElement): HTMLElement {
  return h("label", "field", h("span", {}, label), input);
}

export function select(options: [value: string, label: string][]): HTMLSelectElement {
  return h("select", {}, ...options.map(([value, label]) => h("option", { value }, label)));
}

export function textArea(label: string, rows: number): HTMLTextAreaElement {
  return h("textarea", { ariaLabel: label, rows, wrap: "off", spellcheck: false, autocapitalize: "off" });
}

export function notice(tone: "good" | "bad" | "warning", text: string, report = ""): HTMLElement {
  return h("div", `notice ${tone}`, text && prose(text), report && h("pre", { tabIndex: 0 }, report));
}

/** Nothing is said of what the user has stopped. */
export function complaint(failure: Failure): HTMLElement | null {
  return failure.cause === "stopped" ? null : notice("bad", sentence(failure.message), failure.report);
}

/** Shows it at once, and removes it when it is closed. */
export function dialog(title: string, className: string, ...children: Child[]): HTMLDialogElement {
  const element = h("dialog", { className, ariaLabel: title });
  const close = () => {
    element.close();
  };
  element.append(
    h("header", {}, h("h2", {}, title), iconButton("close", "Close", close)),
    h("div", "body", ...children),
  );
  element.onclose = () => {
    element.remove();
  };
  // The second half of a double click neither closes it nor opens another.
  element.onmousedown = (event) => {
    if (event.target === element && event.detail < 2) close();
  };
  for (const other of document.querySelectorAll("dialog")) if (other.ariaLabel === title) other.remove();
  document.body.append(element);
  element.showModal();
  return element;
}

export function tabs(pages: [name: string, HTMLElement][], onTurn: (page: HTMLElement) => void) {
  const turnTo = (place: number) => {
    pages.forEach(([, page], at) => {
      page.hidden = at !== place;
      Object.assign(buttons[at] ?? {}, {
        ariaSelected: String(at === place),
        tabIndex: at === place ? 0 : -1,
      });
      if (at === place) onTurn(page);
    });
  };
  const buttons = pages.map(([name, page], place) => {
    Object.assign(page, { role: "tabpanel", ariaLabel: name });
    const tab = Object.assign(button("", turnTo.bind(null, place), name), { role: "tab" });
    tab.onkeydown = (event) => {
      const step = { ArrowLeft: pages.length - 1, ArrowRight: 1 }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      turnTo((place + step) % pages.length);
      buttons[(place + step) % pages.length]?.focus();
    };
    return tab;
  });
  const element = h("aside", {}, h("div", { role: "tablist" }, ...buttons), ...pages.map(([, page]) => page));
  turnTo(0);
  return { element, turnTo };
}
