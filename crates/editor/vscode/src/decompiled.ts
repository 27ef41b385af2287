// "Show as C": a read-only document beside the source, which follows it as it is edited.

import { parse } from "node:path";
import * as vscode from "vscode";

const SCHEME = "schrodie-c";
const PAUSE_MS = 300;

/** `decompile` gives the C of the program that a file is part of, or throws the reason why there is none. */
export function registerShowAsC(languages: vscode.DocumentSelector, decompile: (source: vscode.Uri) => Promise<string>): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  let timer: NodeJS.Timeout | undefined;

  async function provideTextDocumentContent({ query }: vscode.Uri): Promise<string> {
    try {
      return await decompile(vscode.Uri.parse(query));
    } catch (error) {
      return `${error instanceof Error ? error.message : String(error)}`.replace(/^/gm, "// ");
    }
  }

  async function show(): Promise<void> {
    const source = vscode.window.activeTextEditor?.document.uri;
    if (!source) return;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `${parse(source.path).name}.c`, query: source.toString() });
    changed.fire(uri);
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  // Any file may be part of a program that is shown.
  function follow({ document }: vscode.TextDocumentChangeEvent): void {
    if (!vscode.languages.match(languages, document)) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) changed.fire(uri);
    }, PAUSE_MS);
  }

  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, { onDidChange: changed.event, provideTextDocumentContent }),
    vscode.commands.registerCommand("schrodie.showAsC", show),
    vscode.workspace.onDidChangeTextDocument(follow),
  );
}
