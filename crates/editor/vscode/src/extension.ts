import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { DidChangeWatchedFilesNotification, FileChangeType, LanguageClient } from "vscode-languageclient/node";
import { hovered } from "./hover";
import { type Edit, invert, toggle } from "./toggle";

const LANGUAGES = [{ language: "schrodie" }, { language: "intercal" }];
const PATH_SETTING = "schrodie.path";

let client: LanguageClient | undefined;
/** The latest restart of the language server. Each waits for the one before. */
let restarted = Promise.resolve();

function executable(): string {
  return vscode.workspace.getConfiguration().get<string>(PATH_SETTING) || "schrodie";
}

/** Whether the executable runs. If it does not, tells the user so, without waiting for an answer. */
async function checkExecutable(options: vscode.MessageOptions): Promise<boolean> {
  const path = executable();
  try {
    await promisify(execFile)(path, ["--version"], { cwd: homedir() });
    return true;
  } catch {
    const message = `Cannot run "${path}". Install schrodie, or set ${PATH_SETTING}.`;
    void vscode.window.showErrorMessage(message, options, "Open Settings").then((choice) => {
      if (choice) void vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
    });
    return false;
  }
}

async function stopServer(): Promise<void> {
  const stopping = client;
  client = undefined;
  // A server that has died, or never started, cannot be shut down and need not be.
  await stopping?.dispose().catch(() => undefined);
}

function restartServer(fileEvents: vscode.FileSystemWatcher, outputChannel: vscode.OutputChannel): void {
  restarted = restarted.then(async () => {
    await stopServer();
    if (!(await checkExecutable({ modal: false }))) return;
    client = new LanguageClient(
      "schrodie",
      "SCHRODIE",
      // Windows looks for a command in the current folder first, so that must not be an untrusted workspace.
      { command: executable(), args: ["lsp"], options: { cwd: homedir() } },
      { documentSelector: LANGUAGES, synchronize: { fileEvents }, outputChannel },
    );
    // The client shows its own failures to the user.
    await client.start().catch(() => undefined);
  });
}

/** The file watcher sees only the workspace, but a project's file may be in a folder above it. */
function reportProjectOutsideWorkspace({ uri }: vscode.TextDocument): void {
  if (basename(uri.fsPath) === "schrodie.json" && !vscode.workspace.getWorkspaceFolder(uri)) {
    const changes = [{ uri: uri.toString(), type: FileChangeType.Changed }];
    void client?.sendNotification(DidChangeWatchedFilesNotification.type, { changes });
  }
}

/** F5 with no `launch.json` debugs the open file. Options are left out, for its project to set. */
async function resolveDebugConfiguration(
  folder: vscode.WorkspaceFolder | undefined,
  configuration: Partial<vscode.DebugConfiguration>,
): Promise<vscode.DebugConfiguration | undefined> {
  // VS Code itself says nothing when an adapter cannot be started.
  if (!(await checkExecutable({ modal: true }))) return undefined;
  return {
    type: "schrodie",
    request: "launch",
    name: "Debug this file",
    program: "${file}",
    cwd: folder?.uri.fsPath,
    ...configuration,
  };
}

function provideEvaluatableExpression(
  document: vscode.TextDocument,
  { line, character }: vscode.Position,
): vscode.EvaluatableExpression | undefined {
  const found = hovered(document.lineAt(line).text, character);
  return found && new vscode.EvaluatableExpression(new vscode.Range(line, found.start, line, found.end), found.expression);
}

/** The whole lines of a selection. One that ends at the start of a line leaves that line out. */
function selectedLines(document: vscode.TextDocument, { start, end }: vscode.Selection): vscode.Range {
  const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  return document.lineAt(start.line).range.union(document.lineAt(last).range);
}

/** How to take back a document's last toggle, so that `DON'T` does not return as `DO NOT`. */
const lastToggles = new WeakMap<vscode.TextDocument, { state: string; inverse: Edit[] }>();

async function toggleStatements(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { document } = editor;
  const ranges = editor.selections.map((selection) => selectedLines(document, selection));
  const state = () => JSON.stringify([document.version, ranges.map(({ start, end }) => [start.line, end.line])]);
  const lines = ranges.map(({ start, end }) => ({ start: document.offsetAt(start), end: document.offsetAt(end) }));

  const last = lastToggles.get(document);
  const edits = last?.state === state() ? last.inverse : toggle(document.getText(), lines, document.languageId === "schrodie");
  const isApplied = await editor.edit((builder) => {
    for (const { offset, removed, inserted } of edits) {
      builder.replace(new vscode.Range(document.positionAt(offset), document.positionAt(offset + removed.length)), inserted);
    }
  });
  if (isApplied) lastToggles.set(document, { state: state(), inverse: invert(edits) });
}

export function activate(context: vscode.ExtensionContext): void {
  const watcher = vscode.workspace.createFileSystemWatcher("**/{*.i,*.[2-7]i,*.schrodie,*.ic64,schrodie.json}");
  const output = vscode.window.createOutputChannel("SCHRODIE");
  context.subscriptions.push(
    watcher,
    output,
    vscode.commands.registerCommand("schrodie.toggleStatements", toggleStatements),
    vscode.languages.registerEvaluatableExpressionProvider(LANGUAGES, { provideEvaluatableExpression }),
    vscode.debug.registerDebugConfigurationProvider("schrodie", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("schrodie", {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(executable(), ["dap"]),
    }),
    vscode.workspace.onDidSaveTextDocument(reportProjectOutsideWorkspace),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) restartServer(watcher, output);
    }),
  );
  restartServer(watcher, output);
}

export async function deactivate(): Promise<void> {
  await restarted;
  await stopServer();
}
