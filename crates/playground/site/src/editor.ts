// The editor's extensions, and the buttons under it.

import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap } from "@codemirror/view";
import { button, byId, onClick } from "./dom";
import { completions, format, hovers, makePolite } from "./language";
import { breakpointGutter, colours, currentLine, meanings, partners, uses } from "./marks";
import { followCursor } from "./meanings";
import { startOutline } from "./outline";
import type { Workspace } from "./workspace";

const SIGNS = [
  ["⟨1|ψ⟩", "a thorn"],
  ["¢", "the mingle sign"],
  ["∀", "the exclusive-or sign"],
  ["¬", "the not sign"],
];

export function startEditor(workspace: Workspace): void {
  const { view } = workspace;
  workspace.extensions = [
    breakpointGutter(() => workspace.emit("breakpoints")),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    history(),
    colours.field,
    meanings.field,
    uses.field,
    currentLine.field,
    partners.field,
    followCursor(workspace),
    hovers(workspace),
    autocompletion({ override: [completions(workspace)], icons: false }),
    // Tab is not bound, so it leaves the editor.
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorView.contentAttributes.of({ "aria-label": "Source code" }),
  ];
  for (const [sign, name] of SIGNS) {
    const insert = button(sign, () => {
      view.dispatch(view.state.replaceSelection(sign), { scrollIntoView: true });
      view.focus();
    }, "quiet sign");
    insert.title = insert.ariaLabel = `Insert ${name}`;
    byId("signs").append(insert);
  }
  startOutline(workspace);
  onClick("format", () => format(workspace));
  onClick("polite", () => makePolite(workspace));
}
