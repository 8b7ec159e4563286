// The user's own work and the built-in specs, to open or to extend.

import { Core } from "./core";
import { h } from "./dom";
import { PictureView } from "./picture";
import type { Exhibit } from "./protocol";
import * as storage from "./storage";
import { button, dialog, icon, iconButton, named, section } from "./widgets";

const FOLDERS: Partial<Record<string, string>> = {
  classics: "Classics",
  logic: "Logic puzzles",
  "": "Contest problems",
  variants: "Variants",
};

export class Gallery {
  private readonly core = new Core();
  private exhibits?: Promise<HTMLElement[]>;
  private shown?: HTMLDialogElement;

  constructor(
    private readonly current: () => storage.Work,
    private readonly onChoice: (work: storage.Work, isToWrite: boolean) => void,
  ) {}

  async show(): Promise<void> {
    const fresh = button(
      "primary",
      async () => {
        this.choose(storage.newWork({ rules: await this.core.ask("gallery.starter", {}) }), true);
      },
      icon("plus"),
      "New puzzle",
    );
    const own = section(
      "Your work",
      h("div", "works", fresh, ...storage.ownWorks().map(this.saved.bind(this))),
    );
    this.shown = dialog("Gallery", "wide gallery", own);
    own.after(...(await (this.exhibits ??= this.sections())));
  }

  private choose(work: storage.Work, isToWrite: boolean): void {
    this.shown?.close();
    this.onChoice(work, isToWrite);
  }

  private saved(work: storage.Work): HTMLElement {
    const time = new Date(work.savedAt).toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const open = button(
      "",
      this.choose.bind(this, work, false),
      h("span", {}, work.title),
      h("small", {}, time),
    );
    const discard = iconButton("close", `Delete ${work.title}`, () => {
      if (!confirm(`Delete “${work.title}” for good?`)) return;
      storage.discard(work);
      element.remove();
    });
    const element = h("div", "work", open, work.id !== this.current().id && discard);
    return element;
  }

  private async sections(): Promise<HTMLElement[]> {
    const specs = await this.core.ask("gallery.list", {});
    const folders = new Set([...Object.keys(FOLDERS), ...specs.map((it) => it.folder)]);
    return [...folders].map((folder) => {
      const cards = specs
        .filter((it) => it.folder === folder)
        .map((it) => this.card(it.name, it.gist, folder === "variants"));
      return section(FOLDERS[folder] ?? folder, h("div", "cards", ...cards));
    });
  }

  /** A variant has the title of its base, so it goes by its name. */
  private card(name: string, gist: string, isVariant: boolean): HTMLElement {
    const [exhibit, picture, title] = [
      this.core.ask("gallery.exhibit", { name }),
      new PictureView(),
      h("strong", {}, name),
    ];
    void exhibit.then(({ stage, title: words }) => {
      picture.show(stage.targets[0]?.[1] ?? stage.board);
      title.textContent = isVariant ? name : words;
    });
    const open = button(
      "",
      async () => {
        this.choose(builtIn(name, await exhibit), false);
      },
      h("span", "thumbnail", picture.element),
      title,
      h("small", {}, gist),
    );
    const extend = button(
      "extend",
      async () => {
        const { variant, board } = await exhibit;
        this.choose(storage.newWork({ rules: variant, board }), true);
      },
      "Extend",
    );
    return h(
      "div",
      "exhibit",
      Object.assign(open, { ariaLabel: `Open ${name}` }),
      named(extend, `Extend ${name}`),
    );
  }
}

/** With the moves that were last made in it. */
export function builtIn(name: string, { title, rules, board }: Exhibit): storage.Work {
  const id = storage.builtInId(name);
  return storage.newWork({ id, title, rules, board, records: storage.find(id)?.records ?? null });
}
