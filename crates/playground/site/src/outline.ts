// The Outline panel: the program's routines with their callers and callees, and the uses of the variable at the cursor.

import type * as lsp from "vscode-languageserver-types";
import { button, byId, element, reporting } from "./dom";
import { positionOf, positionOfUri, request, spanOf } from "./language";
import { WRITE } from "./meanings";
import type { Workspace } from "./workspace";

const MAX_ROWS = 300;

function link(workspace: Workspace, text: string, position: number, range: lsp.Range): HTMLElement {
  return button(text, () => {
    byId("outline").hidePopover();
    workspace.reveal(workspace.files[position], range.start.line + 1);
    workspace.view.focus();
  }, "link");
}

/** A line such as "Calls (A), (B)", or nothing. */
function related(workspace: Workspace, lead: string, items: lsp.CallHierarchyItem[]): HTMLElement[] {
  const links = items.map((item) => link(workspace, item.name, positionOfUri(item.uri), item.selectionRange));
  return links.length ? [element("p", "related", lead, ...links)] : [];
}

function routine(workspace: Workspace, position: number, symbol: lsp.DocumentSymbol): HTMLElement {
  const title = link(workspace, symbol.name, position, symbol.selectionRange);
  const details = element("details", "", element("summary", "", title, element("span", "hint", symbol.detail ?? "")));
  details.addEventListener("toggle", reporting(async () => {
    const at = { position: symbol.selectionRange.start };
    const [item] = (await request<lsp.CallHierarchyItem[]>(workspace, "prepareCallHierarchy", at, position)) ?? [];
    if (!item) return;
    const callers = await request<lsp.CallHierarchyIncomingCall[]>(workspace, "callHierarchy/incomingCalls", { item });
    const callees = await request<lsp.CallHierarchyOutgoingCall[]>(workspace, "callHierarchy/outgoingCalls", { item });
    const lines = [
      ...related(workspace, "Called by", (callers ?? []).map((call) => call.from)),
      ...related(workspace, "Calls", (callees ?? []).map((call) => call.to)),
    ];
    details.append(...(lines.length ? lines : [element("p", "related", "It has no caller or callee in the program.")]));
  }), { once: true });
  return details;
}

async function routines(workspace: Workspace): Promise<HTMLElement[]> {
  const rows = [];
  for (const position of workspace.files.keys()) {
    const symbols = await request<lsp.DocumentSymbol[]>(workspace, "documentSymbol", {}, position);
    rows.push(...(symbols ?? []).slice(0, MAX_ROWS).map((symbol) => routine(workspace, position, symbol)));
  }
  return rows;
}

async function usesOfVariable(workspace: Workspace): Promise<HTMLElement[]> {
  const { doc, selection } = workspace.active.state;
  const position = positionOf(doc, selection.main.head);
  if (!(await request<lsp.DocumentHighlight[]>(workspace, "documentHighlight", { position }))) {
    return [element("p", "hint", "Put the cursor on a variable to list where it is read and written.")];
  }
  const places = await request<lsp.Location[]>(workspace, "references", { position, context: { includeDeclaration: true } });
  const rows = [];
  for (const [index, file] of workspace.files.entries()) {
    // Only highlights tell reads from writes, and they need a place in their own file that is not a call.
    const { doc } = file.state;
    const own = (places ?? []).filter(({ uri }) => positionOfUri(uri) === index);
    const spelt = own.find(({ range }) => !doc.sliceString(spanOf(doc, range).from).startsWith("("));
    const uses = spelt && (await request<lsp.DocumentHighlight[]>(workspace, "documentHighlight", { position: spelt.range.end }, index));
    for (const { range, kind } of (uses ?? []).slice(0, MAX_ROWS)) {
      const place = link(workspace, `${file.name}:${range.start.line + 1}`, index, range);
      const text = element("code", "", doc.line(range.start.line + 1).text.trim());
      rows.push(element("p", "use", element("b", "", kind === WRITE ? "write" : "read"), place, text));
    }
  }
  return rows;
}

export function startOutline(workspace: Workspace): void {
  byId("outline").addEventListener("toggle", reporting(async () => {
    if (!byId("outline").matches(":popover-open")) return;
    byId("routines").replaceChildren(...(await routines(workspace)));
    byId("uses").replaceChildren(...(await usesOfVariable(workspace)));
  }));
}
