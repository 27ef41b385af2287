import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { DidChangeWatchedFilesNotification, FileChangeType, LanguageClient, type Range, type TextEdit } from "vscode-languageclient/node";
import { registerShowAsC } from "./decompiled";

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

function restartServer(outputChannel: vscode.OutputChannel): void {
  restarted = restarted.then(async () => {
    await stopServer();
    if (!(await checkExecutable({ modal: false }))) return;
    client = new LanguageClient(
      "schrodie",
      "SCHRODIE",
      // Windows looks for a command in the current folder first, so that must not be an untrusted workspace.
      { command: executable(), args: ["lsp"], options: { cwd: homedir() } },
      { documentSelector: LANGUAGES, outputChannel },
    );
    // The client shows its own failures to the user.
    await client.start().catch(() => undefined);
  });
}

/** The watcher that the server asks for sees only the workspace, but a project's file may be in a folder above it. */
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

async function provideEvaluatableExpression(
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.EvaluatableExpression | undefined> {
  if (!client) return undefined;
  const { code2ProtocolConverter: toServer, protocol2CodeConverter: fromServer } = client;
  const params = toServer.asTextDocumentPositionParams(document, position);
  const found = await client.sendRequest<{ range: Range; expression: string } | null>("schrodie/evaluatableExpression", params);
  return found ? new vscode.EvaluatableExpression(fromServer.asRange(found.range), found.expression) : undefined;
}

/** The whole lines of a selection. One that ends at the start of a line leaves that line out. */
function selectedLines(document: vscode.TextDocument, { start, end }: vscode.Selection): vscode.Range {
  const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  return document.lineAt(start.line).range.union(document.lineAt(last).range);
}

/** Replaces `removed`, which stands at `offset`, by `inserted`. */
interface Edit {
  offset: number;
  removed: string;
  inserted: string;
}

/** The edits that restore a text after `edits`, which are in order, have been made to it. */
function invert(edits: Edit[]): Edit[] {
  let shift = 0;
  return edits.map(({ offset, removed, inserted }) => {
    const inverse = { offset: offset + shift, removed: inserted, inserted: removed };
    shift += inserted.length - removed.length;
    return inverse;
  });
}

async function askForToggle(document: vscode.TextDocument, ranges: vscode.Range[]): Promise<Edit[]> {
  await restarted;
  if (!client) throw new Error(`Turning statements off needs schrodie. Install it, or set ${PATH_SETTING}.`);
  const { code2ProtocolConverter: toServer, protocol2CodeConverter: fromServer } = client;
  const params = { textDocument: toServer.asTextDocumentIdentifier(document), ranges: ranges.map((range) => toServer.asRange(range)) };
  const edits = await client.sendRequest<TextEdit[]>("schrodie/toggleStatements", params);
  return edits.map(({ range, newText }) => {
    const place = fromServer.asRange(range);
    return { offset: document.offsetAt(place.start), removed: document.getText(place), inserted: newText };
  });
}

/** How to take back a document's last toggle, so that `DON'T` does not return as `DO NOT`. */
const lastToggles = new WeakMap<vscode.TextDocument, { state: string; inverse: Edit[] }>();

async function toggleStatements(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { document } = editor;
  const ranges = editor.selections.map((selection) => selectedLines(document, selection));
  const state = () => JSON.stringify([document.version, ranges.map(({ start, end }) => [start.line, end.line])]);

  const last = lastToggles.get(document);
  const before = state();
  const edits = last?.state === before ? last.inverse : await askForToggle(document, ranges);
  // The answer is of no use if the user has typed on meanwhile.
  if (state() !== before) return;
  const isApplied = await editor.edit((builder) => {
    for (const { offset, removed, inserted } of edits) {
      builder.replace(new vscode.Range(document.positionAt(offset), document.positionAt(offset + removed.length)), inserted);
    }
  });
  if (isApplied) lastToggles.set(document, { state: state(), inverse: invert(edits) });
}

async function decompile(source: vscode.Uri): Promise<string> {
  await restarted;
  if (!client) throw new Error(`Showing a program as C needs schrodie. Install it, or set ${PATH_SETTING}.`);
  return client.sendRequest<string>("schrodie/decompile", { textDocument: { uri: client.code2ProtocolConverter.asUri(source) } });
}

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("SCHRODIE");
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("schrodie.toggleStatements", toggleStatements),
    registerShowAsC(LANGUAGES, decompile),
    vscode.languages.registerEvaluatableExpressionProvider(LANGUAGES, { provideEvaluatableExpression }),
    vscode.debug.registerDebugConfigurationProvider("schrodie", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("schrodie", {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(executable(), ["dap"]),
    }),
    vscode.workspace.onDidSaveTextDocument(reportProjectOutsideWorkspace),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) restartServer(output);
    }),
  );
  restartServer(output);
}

export async function deactivate(): Promise<void> {
  await restarted;
  await stopServer();
}
