// The work that may take long, one job at a time, with its progress and a button that stops it.

import { Core } from "./core";
import { h } from "./dom";
import type { Requests } from "./protocol";
import { button, icon } from "./widgets";

export class Jobs {
  readonly core = new Core();
  private readonly words = h("span");
  readonly element = h(
    "div",
    { className: "progress", hidden: true },
    h("span", "spinner"),
    this.words,
    button("", this.stop.bind(this), icon("stop"), "Stop"),
  );

  /** Ends the job before it. Its progress is told as "`doing`… 3 million `unit`". */
  async run<Name extends keyof Requests>(
    [doing, unit]: [doing: string, unit: string],
    name: Name,
    fields: Requests[Name][0],
  ): Promise<Requests[Name][1]> {
    this.core.stop();
    const began = performance.now();
    let count = "";
    const tell = () => {
      this.words.textContent = `${doing}… ${count}${((performance.now() - began) / 1000).toFixed(1)} s`;
    };
    this.core.onProgress = (it) => (count = `${it.toLocaleString("en", { notation: "compact" })} ${unit}, `);
    const timer = setInterval(tell, 100);
    tell();
    this.element.hidden = false;
    try {
      return await this.core.ask(name, fields);
    } finally {
      clearInterval(timer);
      this.element.hidden = !this.core.isBusy;
    }
  }

  stop(): void {
    this.core.stop();
  }
}
