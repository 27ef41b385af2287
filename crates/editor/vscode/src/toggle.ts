// Turns statements off and on, which is what "comment out" has to mean in INTERCAL.
//
// No prefix can do it: in classic INTERCAL the `DO` after `DO NOTE` starts a statement again, and in
// SCHRODIE a `NOTE` hides the line's labels and its `PLEASE`s. So each statement is negated where it
// stands, and its label and the politeness of the program stay as they were:
//
//     (10) PLEASE READ OUT .1   DO .1 <- #2
//     (10) PLEASE NOT READ OUT .1   DO NOT .1 <- #2

/** Replaces `removed`, which stands at `offset`, by `inserted`. */
export interface Edit {
  offset: number;
  removed: string;
  inserted: string;
}

/** Offsets in a text, from the start of one line to the end of the same or a later one. */
export interface Lines {
  start: number;
  end: number;
}

interface Statement extends Lines {
  /** Where a negation stands, or would. */
  offset: number;
  /** The text that turns the statement off, or "" if it is on. */
  negation: string;
  endsInOnce: boolean;
}

const NOT = "NOT ";
/** Another spelling of `NOT`. It tells our negations from those that a selection had before. */
const NOT_SIGN = "¬ ";
/** `DO NOT … ONCE` runs from the second time on, so this word goes after `NOT` to make it a comment. */
const EVER = "EVER ";

// A named label and `READOUT` may contain `DO`, and are matched only to be passed over.
const IDENTIFIER = /\([A-Z][A-Z0-9]{0,7}\)|READOUT|((?:DO\s*)?PLEASE(?:\s*DO)?|PLACET(?:\s*FACERE)?|DO|FAC)\s*/g;
const NEGATION = /^(?:(?:NOT|¬) EVER |(?:NOT|NON|¬) ?|N'T)/;
const COMMENT = /^NOT[A-Z]/;
const LABEL_OF_NEXT = /[\r\n]\s*\([A-Z0-9 ]+\)\s*$/;
const ONCE = /(?:ONCE|QUONDAM)\s*(?:\([A-Z0-9 ]+\))?$/;

/** The statements of a text, without its comments. */
function statements(text: string, notesTakeTheLine: boolean): Statement[] {
  const heads: { start: number; offset: number }[] = [];
  const pattern = new RegExp(IDENTIFIER);
  for (let match; (match = pattern.exec(text)); ) {
    if (match[1] === undefined) continue;
    heads.push({ start: match.index, offset: pattern.lastIndex });
    if (notesTakeTheLine && text.startsWith("NOTE", pattern.lastIndex)) {
      pattern.lastIndex += text.slice(pattern.lastIndex).search(/[\r\n]|$/);
    }
  }
  return heads.flatMap(({ start, offset }, index) => {
    const body = text.slice(offset, heads.at(index + 1)?.start).replace(LABEL_OF_NEXT, "").trimEnd();
    if (COMMENT.test(body)) return [];
    const endsInOnce = ONCE.test(body);
    const written = NEGATION.exec(body)?.[0] ?? "";
    const negation = endsInOnce && !written.endsWith(EVER) ? "" : written;
    return [{ start, end: offset + body.length, offset, negation, endsInOnce }];
  });
}

/**
 * The edits, in order, that turn off every statement that touches the selections, or turn them on
 * if all are off.
 *
 * `notesTakeTheLine` is for a text that is known to be SCHRODIE. Without it the edits are right in
 * both dialects, since to SCHRODIE a `NOT` within a note is just more text.
 */
export function toggle(text: string, selections: Lines[], notesTakeTheLine: boolean): Edit[] {
  const selected = statements(text, notesTakeTheLine).filter((statement) =>
    selections.some(({ start, end }) => statement.start <= end && start < statement.end),
  );
  const on = selected.filter(({ negation }) => negation === "");
  if (on.length > 0) {
    const not = on.length < selected.length ? NOT_SIGN : NOT;
    return on.map(({ offset, endsInOnce }) => ({ offset, removed: "", inserted: endsInOnce ? not + EVER : not }));
  }
  const marked = selected.filter(({ negation }) => negation.startsWith(NOT_SIGN));
  return (marked.length > 0 ? marked : selected).map(({ offset, negation }) => ({ offset, removed: negation, inserted: "" }));
}

/** The edits that restore a text after `edits` have been made to it. */
export function invert(edits: Edit[]): Edit[] {
  let shift = 0;
  return edits.map(({ offset, removed, inserted }) => {
    const inverse = { offset: offset + shift, removed: inserted, inserted: removed };
    shift += inserted.length - removed.length;
    return inverse;
  });
}
