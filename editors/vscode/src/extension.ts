import { commands, window, workspace, type ExtensionContext } from "vscode";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { LanguageClient } from "vscode-languageclient/node";

const SETTING = "qimen.path";

let client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

export function activate(context: ExtensionContext): void {
  const restart = (): void => {
    client = deactivate().then(start);
  };
  const onSettings = workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration(SETTING)) restart();
  });
  context.subscriptions.push(onSettings);
  restart();
}

export async function deactivate(): Promise<void> {
  const running = await client;
  if (running?.isRunning()) await running.dispose();
}

async function start(): Promise<LanguageClient | undefined> {
  const command = workspace.getConfiguration().get(SETTING, "qimen");
  try {
    // The client would report a missing program several times over, and not say what to do.
    await promisify(execFile)(command, ["lsp", "--help"]);
    const started = new LanguageClient(
      "qimen",
      { command, args: ["lsp"] },
      { documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "qimen" })) },
    );
    await started.start();
    return started;
  } catch (error) {
    void offerSetting(error instanceof Error ? error.message : String(error));
    return undefined;
  }
}

async function offerSetting(why: string): Promise<void> {
  const message = `Cannot start the qimen language server (${why}). Install qimen, or give its path in the setting ${SETTING}.`;
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}
