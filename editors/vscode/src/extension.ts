import { commands, window, workspace, type ExtensionContext, type FileSystemWatcher } from "vscode";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { LanguageClient } from "vscode-languageclient/node";

const SETTING = "qimen.path";

let client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

export function activate(context: ExtensionContext): void {
  const files = workspace.createFileSystemWatcher("**/*.rules");
  const restart = (): void => {
    client = deactivate().then(() => start(files));
  };
  const onSettings = workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration(SETTING)) restart();
  });
  context.subscriptions.push(files, onSettings);
  restart();
}

export async function deactivate(): Promise<void> {
  const running = await client;
  if (running?.isRunning()) await running.dispose();
}

async function start(files: FileSystemWatcher): Promise<LanguageClient | undefined> {
  const command = workspace.getConfiguration().get(SETTING, "qimen");
  try {
    // The client would report a missing program several times over, and not say what to do.
    await promisify(execFile)(command, ["lsp", "--help"]);
    const started = new LanguageClient(
      "qimen",
      { command, args: ["lsp"] },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "qimen" })),
        synchronize: { fileEvents: files },
      },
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
