// The buttons and keys that cross the history.

import { h } from "./dom";
import type { Way } from "./history";
import { enable, iconButton } from "./widgets";
import type { Workspace } from "./workspace";

export function undoButtons(workspace: Workspace): HTMLElement {
  const buttons = (["undo", "redo"] as const).map((way) => {
    const element = iconButton(
      way,
      way === "undo" ? "Undo" : "Redo",
      workspace.cross.bind(workspace, way, false),
    );
    const update = () => enable(element, workspace.canCross(way));
    workspace.watch(update);
    workspace.game.listen(update);
    return update();
  });
  return h("div", "tools undo", ...buttons);
}

/** They work in the editor and the text boxes too, which thus have no history of their own. */
export function takeUndoKeys(workspace: Workspace): void {
  const take = (event: Event, way: Way | false) => {
    const isElsewhere =
      event.target instanceof Element &&
      event.target.closest("dialog, input:not([type=range], [type=checkbox])");
    if (!way || isElsewhere) return;
    event.preventDefault();
    event.stopPropagation();
    workspace.cross(way);
  };
  const onKey = (event: KeyboardEvent) => {
    // Where the letters are not Latin, shortcuts go by the place of the key.
    const letter = (/^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
    const way = letter === "z" && !event.shiftKey ? "undo" : ["y", "z"].includes(letter) && "redo";
    take(event, (event.ctrlKey || event.metaKey) && !event.altKey && way);
  };
  const onMenu = (event: InputEvent) => {
    take(event, event.inputType === "historyUndo" ? "undo" : event.inputType === "historyRedo" && "redo");
  };
  addEventListener("keydown", onKey, true);
  addEventListener("beforeinput", onMenu, true);
}
