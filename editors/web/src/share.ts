// The link to the work, and the files that can be made of it.

import { Failure } from "./core";
import { h, textOf } from "./dom";
import { encode } from "./link";
import type { Project } from "./protocol";
import { button, complaint, dialog, enable, notice, section } from "./widgets";
import { newId } from "./storage";
import type { Workspace } from "./workspace";

/** Some chats and mail programs cut a longer link. */
const SAFE_LENGTH = 4000;
const NO_MOVES = { current: 0, cases: [] };

export async function share(workspace: Workspace): Promise<void> {
  await workspace.settle();
  const { game, work, failure, boardText } = workspace;
  const [{ project }, { rules }] = [game, workspace.texts];
  const moves = project ? await game.ask("play.records", {}).catch(() => NO_MOVES) : NO_MOVES;
  const playable = project?.rules === rules ? undefined : project?.rules;
  const fragment = await encode({ rules, board: boardText, moves, playable });
  const name =
    work.title
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .toLowerCase()
      .slice(0, 60) || "puzzle";
  const saveGame = () => {
    if (project) download(`${name}.html`, gamePage(work.title, project));
  };
  const savePicture = async () => {
    try {
      download(`${name}.svg`, await game.ask("play.picture", {}));
    } catch (error) {
      dialog("The picture cannot be drawn", "", complaint(Failure.of(error)));
    }
  };
  dialog(
    "Share",
    "",
    failure &&
      notice(
        "warning",
        "The work has an error. A link holds it as it is, and a game has the last good version.",
      ),
    section(
      "Link",
      ...(fragment === null
        ? [notice("bad", "This is too large for a link. Download the game instead.")]
        : link(fragment)),
    ),
    section(
      "Files",
      h("p", "faint", "The game is one page that plays and gives hints. It needs no network."),
      h(
        "div",
        "row",
        enable(button("", saveGame, "Download game"), project !== undefined),
        button("", download.bind(null, `${name}.rules`, rules), "Download rules"),
        button("", download.bind(null, `${name}.txt`, boardText), "Download board"),
        enable(button("", savePicture, "Download picture"), project !== undefined),
      ),
    ),
  );
}

function link(fragment: string): (HTMLElement | false)[] {
  const value = `${location.href.replace(/#.*/, "")}#${fragment}`;
  const input = h("input", { value, readOnly: true, ariaLabel: "Link" });
  const copy = button(
    "primary",
    async () => {
      input.select();
      // A page from a plain HTTP host has no clipboard.
      const isCopied =
        isSecureContext &&
        (await navigator.clipboard.writeText(value).then(
          () => true,
          () => false,
        ));
      copy.textContent = isCopied ? "Copied" : "Now copy it";
    },
    "Copy",
  );
  return [
    h("p", "faint", "It holds the rules, the board and the moves. Nothing is uploaded."),
    h("div", "row link", input, copy),
    value.length > SAFE_LENGTH &&
      notice(
        "warning",
        `It has ${value.length.toLocaleString("en")} characters, and some chats cut such a link short.`,
      ),
    location.protocol === "file:" &&
      notice("warning", "This page is a file, so the link opens only where that file is."),
  ];
}

/** This page's head and core, with the script that only plays. */
function gamePage(title: string, project: Project): string {
  const page = document.implementation.createHTMLDocument();
  const copies = (selector: string) =>
    [...document.querySelectorAll(selector)].map((it) => it.cloneNode(true));
  const data = JSON.stringify({ ...project, name: newId() }).replaceAll("<", "\\u003c");
  page.documentElement.lang = "en";
  page.head.append(...copies("meta, link, #style"), h("title", {}, title));
  page.body.append(
    ...copies("#core, #worker"),
    h("script", { id: "project", type: "application/json" }, data),
    h("script", {}, textOf("game")),
  );
  return `<!doctype html>\n${page.documentElement.outerHTML}`;
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL.bind(URL, href), 60_000);
}
