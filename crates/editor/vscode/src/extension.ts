import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const LANGUAGES = ["schrodie", "intercal"];

let client: LanguageClient | undefined;

function executable(): string {
  return vscode.workspace.getConfiguration("schrodie").get("path", "schrodie");
}

/** F5 with no `launch.json` debugs the open file. */
function resolveDebugConfiguration(
  folder: vscode.WorkspaceFolder | undefined,
  configuration: Partial<vscode.DebugConfiguration>,
): vscode.DebugConfiguration {
  return {
    type: "schrodie",
    request: "launch",
    name: "Debug this file",
    program: "${file}",
    cwd: folder?.uri.fsPath,
    ...configuration,
  };
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const watcher = vscode.workspace.createFileSystemWatcher("**/{*.i,*.schrodie,*.ic64,schrodie.json}");
  context.subscriptions.push(
    watcher,
    vscode.debug.registerDebugConfigurationProvider("schrodie", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("schrodie", {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(executable(), ["dap"]),
    }),
  );
  client = new LanguageClient(
    "schrodie",
    "SCHRODIE",
    { command: executable(), args: ["lsp"] },
    { documentSelector: LANGUAGES.map((language) => ({ language })), synchronize: { fileEvents: watcher } },
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot start "${executable()}". Install it, or set schrodie.path.`);
  }
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}
