// The user's own work and the built-in specs, to open or to extend.

import { Core, PATIENCE } from "./core";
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
  /** The user's own rules may be slow, or never end. */
  private readonly painter = new Core(PATIENCE);
  private readonly exhibits = new Map<string, Promise<Exhibit>>();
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
    const works = storage.ownWorks();
    const own = section(
      "Your work",
      h("div", "row", fresh),
      h("div", "cards works", ...works.map(this.saved.bind(this))),
    );
    this.shown = dialog("Gallery", "wide gallery", own);
    own.after(...(await this.sections(works)));
  }

  private choose(work: storage.Work, isToWrite: boolean): void {
    this.shown?.close();
    // What this tab has open may be more than could be kept.
    this.onChoice(work.id === this.current().id ? this.current() : work, isToWrite);
  }

  private saved(work: storage.Work): HTMLElement {
    const time = new Date(work.savedAt).toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const picture = new PictureView();
    this.painter.ask("play.open", { ...work.playable, mayYield: true }).then(
      ({ frame: { stage } }) => {
        picture.show(stage.targets[0]?.[1] ?? stage.board);
      },
      () => undefined,
    );
    const face = [h("span", "thumbnail", picture.element), h("strong", {}, work.title), h("small", {}, time)];
    const open = button("", this.choose.bind(this, work, false), ...face);
    const discard = iconButton("close", `Delete ${work.title}`, () => {
      if (!confirm(`Delete “${work.title}” for good?`)) return;
      storage.discard(work);
      element.remove();
    });
    discard.classList.add("extend");
    const element = h(
      "div",
      "exhibit",
      named(open, `${work.title}, ${time}`),
      work.id !== this.current().id && discard,
    );
    return element;
  }

  private async sections(works: storage.Work[]): Promise<HTMLElement[]> {
    const specs = await this.core.ask("gallery.list", {});
    const folders = new Set([...Object.keys(FOLDERS), ...specs.map((it) => it.folder)]);
    return [...folders].map((folder) => {
      const cards = specs
        .filter((it) => it.folder === folder)
        .map((it) => this.card(it.name, it.gist, folder === "variants", works));
      return section(FOLDERS[folder] ?? folder, h("div", "cards", ...cards));
    });
  }

  /** A variant has the title of its base, so it goes by its name. */
  private card(name: string, gist: string, isVariant: boolean, works: storage.Work[]): HTMLElement {
    const exhibit = this.exhibits.get(name) ?? this.core.ask("gallery.exhibit", { name });
    this.exhibits.set(name, exhibit);
    const [picture, title, about] = [new PictureView(), h("strong", {}, name), h("small", {}, gist)];
    const version = exhibit.then(({ title, rules }) => {
      const isEdited = ({ history: { texts } }: storage.Work) =>
        texts.rules !== rules || texts.boardKind === "own";
      return works.find((it) => it.origin === name && it.title === title && isEdited(it));
    });
    const opener = (isOriginal: boolean) => async () => {
      const own = isOriginal ? undefined : await version;
      this.choose((own && storage.find(own.id)) ?? builtIn(name, await exhibit), false);
    };
    const open = button("", opener(false), h("span", "thumbnail", picture.element), title, about);
    void exhibit.then(async ({ stage, title: words }) => {
      picture.show(stage.targets[0]?.[1] ?? stage.board);
      title.textContent = isVariant ? name : words;
      if (!(await version)) return;
      about.textContent = "Opens your version.";
      open.after(named(button("extend original", opener(true), "Original"), `Original ${name}`));
    });
    const extend = button(
      "extend",
      async () => {
        const { variant, board } = await exhibit;
        this.choose(storage.newWork({ rules: variant, board, boardKind: "sample" }), true);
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

/** With the moves that were last made in it, though an earlier release may have had other rules. */
export function builtIn(name: string, { title, rules, board }: Exhibit): storage.Work {
  const id = storage.playedId(name);
  const work = storage.find(id) ?? storage.newWork({ rules }, { id });
  Object.assign(work.history.texts, { rules, board, boardKind: "sample" });
  return { ...work, title, origin: name, playable: { rules, board } };
}
