// What is drawn over the text: colours, names, breakpoints and the current line. All of it moves with edits.

import { type EditorState, type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter, keymap, lineNumbers } from "@codemirror/view";
import { element } from "./dom";

function layer() {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) => effects.findLast((effect) => effect.is(set))?.value ?? marks.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
}

export const colours = layer();
/** Names and routines, which take longer to find than colours do. */
export const meanings = layer();
/** The uses of the variable at the cursor. */
export const uses = layer();
export const currentLine = layer();
/** The lines that belong with the one that is pointed at, in the source or in its C. */
export const partners = layer();

const dot = new (class extends GutterMarker {
  toDOM = (): Node => element("span", "breakpoint");
})();

const setBreakpoints = StateEffect.define<RangeSet<GutterMarker>>();
const breakpoints = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(marks, { effects, changes, state }) {
    const replaced = effects.find((effect) => effect.is(setBreakpoints));
    if (replaced) return replaced.value;
    // A gutter draws only the markers that are at the start of a line.
    return changes.empty ? marks : dotsAt(state, linesOf(state, marks.map(changes)));
  },
});

function dotsAt(state: EditorState, lines: number[]): RangeSet<GutterMarker> {
  return RangeSet.of(lines.map((line) => dot.range(state.doc.line(line).from)), true);
}

function linesOf(state: EditorState, marks: RangeSet<GutterMarker>): number[] {
  const lines = new Set<number>();
  for (const mark = marks.iter(); mark.value; mark.next()) lines.add(state.doc.lineAt(mark.from).number);
  return [...lines];
}

export function breakpointLines(state: EditorState): number[] {
  return linesOf(state, state.field(breakpoints));
}

export function breakpointGutter(onChange: () => void): Extension {
  function toggle(view: EditorView, offset: number): boolean {
    const line = view.state.doc.lineAt(offset).number;
    const lines = new Set(breakpointLines(view.state));
    if (!lines.delete(line)) lines.add(line);
    view.dispatch({ effects: setBreakpoints.of(dotsAt(view.state, [...lines])) });
    view.dispatch({ effects: EditorView.announce.of(`Breakpoint ${lines.has(line) ? "set" : "removed"} at line ${line}`) });
    onChange();
    return true;
  }
  const domEventHandlers = { mousedown: (view: EditorView, line: { from: number }) => toggle(view, line.from) };
  return [
    breakpoints,
    gutter({ class: "breakpoints", markers: (view) => view.state.field(breakpoints), domEventHandlers }),
    lineNumbers({ domEventHandlers }),
    keymap.of([{ key: "F9", run: (view) => toggle(view, view.state.selection.main.head) }]),
  ];
}
