// Draws what the language server knows over the text: variables' names, routines' labels, and the uses of one variable.

import type { Extension, Range, Text } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-types";
import { debounced } from "./dom";
import { offsetOf, positionOf, request, spanOf } from "./language";
import { meanings, uses } from "./marks";
import type { Workspace } from "./workspace";

/** The server's number for the type of a routine's label, and the protocol's for a write. */
const FUNCTION_TOKEN = 6;
export const WRITE = 3;

function routineLabels(doc: Text, data: number[]): Range<Decoration>[] {
  const marks = [];
  const at = { line: 0, character: 0 };
  for (let index = 0; index < data.length; index += 5) {
    const [lines, characters, length, type] = data.slice(index, index + 4);
    at.line += lines;
    at.character = (lines === 0 ? at.character : 0) + characters;
    const from = offsetOf(doc, at);
    if (type === FUNCTION_TOKEN) marks.push(Decoration.mark({ class: "token-routine" }).range(from, from + length));
  }
  return marks;
}

export async function showMeanings(workspace: Workspace): Promise<void> {
  const { revision, active } = workspace;
  const { doc } = active.state;
  const range = { start: positionOf(doc, 0), end: positionOf(doc, doc.length) };
  const hints = await request<lsp.InlayHint[]>(workspace, "inlayHint", { range });
  const tokens = await request<lsp.SemanticTokens>(workspace, "semanticTokens/full", {});
  if (revision !== workspace.revision || active !== workspace.active) return;
  const marks = routineLabels(doc, tokens?.data ?? []);
  for (const { position, label } of hints ?? []) {
    // The style sheet draws the name, so it is no part of the text that is selected or copied.
    const attributes = { "data-name": typeof label === "string" ? label : "" };
    const end = offsetOf(doc, position);
    marks.push(Decoration.mark({ class: "named", attributes }).range(end - 1, end));
  }
  workspace.view.dispatch({ effects: meanings.set.of(Decoration.set(marks, true)) });
}

export function followCursor(workspace: Workspace): Extension {
  const mark = debounced(150, async () => {
    const { revision, active } = workspace;
    const { doc, selection } = active.state;
    const position = positionOf(doc, selection.main.head);
    const found = await request<lsp.DocumentHighlight[]>(workspace, "documentHighlight", { position });
    if (revision !== workspace.revision || active !== workspace.active) return;
    const marks = (found ?? []).map(({ range, kind }) => {
      const { from, to } = spanOf(doc, range);
      return Decoration.mark({ class: kind === WRITE ? "use-write" : "use-read" }).range(from, to);
    });
    workspace.view.dispatch({ effects: uses.set.of(Decoration.set(marks, true)) });
  });
  return EditorView.updateListener.of((update) => update.selectionSet && mark());
}
