// The language server's hovers, completions and edits, in CodeMirror's terms.

import type { CompletionSource } from "@codemirror/autocomplete";
import type { Extension, Text } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-types";
import { changesTo } from "./differences";
import { element, remark } from "./dom";
import { service } from "./toolchain";
import type { OpenFile, Workspace } from "./workspace";

export function positionOf(doc: Text, offset: number): lsp.Position {
  const line = doc.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

export function offsetOf(doc: Text, { line, character }: lsp.Position): number {
  if (line >= doc.lines) return doc.length;
  const { from, to } = doc.line(line + 1);
  return Math.min(from + character, to);
}

export function spanOf(doc: Text, range: lsp.Range): { from: number; to: number } {
  return { from: offsetOf(doc, range.start), to: offsetOf(doc, range.end) };
}

/**
 * Asks about a file, by default the one that is shown. The answer is `null` if
 * anything has changed meanwhile.
 */
export async function request<T>(workspace: Workspace, name: string, params: object, file = workspace.position): Promise<T | null> {
  const { project, revision } = workspace;
  const method = name.startsWith("callHierarchy/") ? name : `textDocument/${name}`;
  const answer = await service.ask("language", { project, file, method, params });
  return revision === workspace.revision ? (answer as T | null) : null;
}

/** The position among the workspace's files of the one that the server knows by this URI. */
export function positionOfUri(uri: string): number {
  return Number(/^file-(\d+):/.exec(uri)?.[1]);
}

export function applyEdits(workspace: Workspace, file: OpenFile, edits: lsp.TextEdit[]): void {
  const changes = edits.map(({ range, newText }) => ({ ...spanOf(file.state.doc, range), insert: newText }));
  rewrite(workspace, file, file.state.changes(changes).apply(file.state.doc).toString());
}

function rewrite(workspace: Workspace, file: OpenFile, text: string): void {
  workspace.update(file, { changes: changesTo(file.state, text) });
}

export async function format(workspace: Workspace): Promise<void> {
  const edits = await request<lsp.TextEdit[]>(workspace, "formatting", { options: { tabSize: 8, insertSpaces: true } });
  if (edits?.length === 0) remark("Formatting changed nothing.");
  else if (edits) applyEdits(workspace, workspace.active, edits);
}

export async function makePolite(workspace: Workspace): Promise<void> {
  const { project, revision } = workspace;
  const texts = await service.ask("polite", { project });
  if (revision !== workspace.revision) return;
  for (const [index, file] of workspace.files.entries()) rewrite(workspace, file, texts[index]);
  if (revision === workspace.revision) remark("No PLEASE was added or removed.");
}

function plainText(contents: lsp.Hover["contents"]): string {
  return [contents].flat().map((part) => (typeof part === "string" ? part : part.value)).join("\n");
}

export function hovers(workspace: Workspace): Extension {
  return hoverTooltip(async ({ state: { doc } }, offset) => {
    const hover = await request<lsp.Hover>(workspace, "hover", { position: positionOf(doc, offset) });
    if (!hover) return null;
    const { from, to } = hover.range ? spanOf(doc, hover.range) : { from: offset, to: offset };
    return { pos: from, end: to, create: () => ({ dom: element("div", "hover", plainText(hover.contents)) }) };
  });
}

export function completions(workspace: Workspace): CompletionSource {
  return async (context) => {
    const word = context.matchBefore(/\w+/);
    // Digits are most often a number, and Enter after one must not accept a label.
    if (!context.explicit && !/^\D./.test(word?.text ?? "")) return null;
    const position = positionOf(context.state.doc, context.pos);
    const answer = await request<lsp.CompletionItem[] | lsp.CompletionList>(workspace, "completion", { position });
    if (!answer) return null;
    const options = (Array.isArray(answer) ? answer : answer.items).map((item) => ({
      label: item.filterText ?? item.label,
      displayLabel: item.label,
      info: item.detail,
      apply: item.textEdit?.newText ?? item.insertText ?? item.label,
    }));
    // After a whole word, Enter starts a new line.
    if (!context.explicit && options.some(({ label }) => label === word?.text)) return null;
    return { from: word?.from ?? context.pos, options };
  };
}
