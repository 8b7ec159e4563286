// Opening the files that are chosen, or dropped anywhere on the page.

import { h } from "./dom";
import type { Project } from "./protocol";
import { button, dialog, icon, named } from "./widgets";

const MAX_BYTES = 8_000_000;

type OnOpen = (texts: Partial<Project>) => void;

export function openButton(onOpen: OnOpen): HTMLElement {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.onchange = () => {
    void open([...(input.files ?? [])], onOpen);
    input.value = "";
  };
  const label = h("span", "label", "Open");
  return h("span", {}, named(button("", input.click.bind(input), icon("open"), label), "Open"), input);
}

/** Before the editor sees them, since it would paste their text. */
export function takeDrops(onOpen: OnOpen): void {
  const take = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") void open([...event.dataTransfer.files], onOpen);
  };
  addEventListener("dragover", take, true);
  addEventListener("drop", take, true);
}

async function open(files: File[], onOpen: OnOpen): Promise<void> {
  try {
    const parts = await Promise.all(files.map(contents));
    const texts = Object.assign({}, ...parts) as Partial<Project>;
    if (parts.flatMap(Object.keys).length > Object.keys(texts).length)
      throw new Error("Open one file of rules, one board, or one of each.");
    onOpen(texts);
  } catch (error) {
    dialog("The file cannot be opened", "", h("p", {}, (error as Error).message));
  }
}

async function contents(file: File): Promise<Partial<Project>> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} has more than ${MAX_BYTES / 1e6} MB.`);
  const text = (await decoded(file)).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw new Error(`${file.name} is not a text file.`);
  // An editor may have added ".txt".
  if (/\.rules(\.txt)?$/i.test(file.name)) return { rules: text };
  if (!/\.html?$/i.test(file.name)) return { board: text };
  const [, game = "{}"] = /<script id="project"[^>]*>(\{"[^<]*)</.exec(text) ?? [];
  const { rules, board } = JSON.parse(game) as Record<string, unknown>;
  if (typeof rules === "string" && typeof board === "string") return { rules, board };
  throw new Error(`${file.name} is not a game that the playground made.`);
}

/** Unlike `File.text`, this heeds the byte order mark of UTF-16. */
function decoded(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      resolve(reader.result as string);
    };
    reader.onerror = () => {
      reject(new Error(`${file.name} cannot be read.`));
    };
    reader.readAsText(file);
  });
}
