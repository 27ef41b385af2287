// How two forms of a text differ.

import type { ChangeSpec, EditorState, Text } from "@codemirror/state";
import { diffArrays } from "diff";

/** Texts that differ in more lines than this count as unrelated. It bounds the time of a comparison. */
const MAX_CHANGED_LINES = 500;

/** The change from `old`, which starts at `offset`, without what the two have in common at either end. */
function narrowest(offset: number, old: string, text: string): ChangeSpec[] {
  const shorter = Math.min(old.length, text.length);
  let start = 0;
  while (start < shorter && old[start] === text[start]) start++;
  let end = 0;
  while (start + end < shorter && old.at(-1 - end) === text.at(-1 - end)) end++;
  return old === text ? [] : [{ from: offset + start, to: offset + old.length - end, insert: text.slice(start, text.length - end) }];
}

/** Small changes that give the editor this text, so that the cursor and the breakpoints stay in place. */
export function changesTo(state: EditorState, text: string): ChangeSpec[] {
  const { doc } = state;
  const wanted = state.toText(text);
  if (wanted.lines !== doc.lines) return narrowest(0, doc.toString(), wanted.toString());
  const changes: ChangeSpec[] = [];
  for (let number = 1; number <= doc.lines; number++) {
    const line = doc.line(number);
    changes.push(...narrowest(line.from, line.text, wanted.line(number).text));
  }
  return changes;
}

/** For each line of `before` that `after` still has, its number there. Layout and PLEASE make no difference. */
export function survivingLines(before: Text, after: Text): Map<number, number> {
  const essence = (text: Text): string[] => text.toJSON().map((line) => line.replace(/PLEASE\s*DO|PLEASE/g, "DO").replace(/\s/g, ""));
  const lines = new Map<number, number>();
  let old = 1;
  let now = 1;
  for (const { added, removed, count } of diffArrays(essence(before), essence(after), { maxEditLength: MAX_CHANGED_LINES }) ?? []) {
    if (!added && !removed) for (let index = 0; index < count; index++) lines.set(old + index, now + index);
    if (!added) old += count;
    if (!removed) now += count;
  }
  return lines;
}
