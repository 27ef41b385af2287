// Keeps the colours, the diagnostics and their fixes up with the text.

import { type Action, type Diagnostic, openLintPanel, setDiagnostics } from "@codemirror/lint";
import { Decoration } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-types";
import { byId, debounced, onClick } from "./dom";
import { applyEdits, positionOf, positionOfUri, request, spanOf } from "./language";
import { colours } from "./marks";
import { showMeanings } from "./meanings";
import { service } from "./toolchain";
import type { Workspace } from "./workspace";

const SEVERITIES = ["error", "warning", "info", "hint"] as const;

async function colour(workspace: Workspace): Promise<void> {
  const { project, position: file, revision } = workspace;
  const tokens = await service.ask("highlight", { project, file });
  if (revision !== workspace.revision) return;
  const marks = tokens
    .filter(([from, to]) => from < to)
    .map(([from, to, kind]) => Decoration.mark({ class: `token-${kind}` }).range(from, to));
  workspace.view.dispatch({ effects: colours.set.of(Decoration.set(marks)) });
}

function actionOf(workspace: Workspace, { title, edit }: lsp.CodeAction): Action {
  const { revision } = workspace;
  return {
    name: title,
    apply() {
      if (revision !== workspace.revision) return;
      for (const [uri, edits] of Object.entries(edit?.changes ?? {})) {
        const file = workspace.files[positionOfUri(uri)];
        if (file) applyEdits(workspace, file, edits);
      }
    },
  };
}

function identity({ range: { start }, message }: lsp.Diagnostic): string {
  return `${start.line}:${start.character}:${message}`;
}

/** Gives the number of problems in each file. */
async function diagnose(workspace: Workspace): Promise<number[] | null> {
  const { project, position, revision } = workspace;
  const { doc } = workspace.active.state;
  const all = await service.ask("diagnostics", { project });
  const range = { start: positionOf(doc, 0), end: positionOf(doc, doc.length) };
  const params = { range, context: { diagnostics: [] } };
  const fixes = all[position].length ? await request<lsp.CodeAction[]>(workspace, "codeAction", params) : [];
  if (revision !== workspace.revision) return null;
  const diagnostics = all[position].map((problem): Diagnostic => {
    const own = fixes?.filter((fix) => fix.diagnostics?.some((fixed) => identity(fixed) === identity(problem)));
    return {
      ...spanOf(doc, problem.range),
      severity: SEVERITIES[(problem.severity ?? 1) - 1],
      message: plain(problem.message),
      source: problem.code?.toString(),
      actions: own?.map((fix) => actionOf(workspace, fix)),
    };
  });
  workspace.view.dispatch(setDiagnostics(workspace.view.state, diagnostics));
  return all.map((problems) => problems.length);
}

function plain(message: string | lsp.MarkupContent): string {
  return typeof message === "string" ? message : message.value;
}

export function startAnalysis(workspace: Workspace): void {
  let counts: number[] = [];
  async function check(): Promise<void> {
    counts = (await diagnose(workspace)) ?? counts;
    const total = counts.reduce((sum, count) => sum + count, 0);
    byId("problems").textContent = `${total || "No"} problem${total === 1 ? "" : "s"}`;
    byId("problems").classList.toggle("bad", total > 0);
    await showMeanings(workspace);
  }
  workspace.on(["open", "edit", "adopt", "show"], debounced(10, () => colour(workspace)));
  workspace.on(["open", "edit", "adopt", "show"], debounced(200, check));
  onClick("problems", () => {
    const elsewhere = workspace.files.find((_, index) => counts[index]);
    if (!counts[workspace.position] && elsewhere) workspace.show(elsewhere);
    openLintPanel(workspace.view);
  });
}
