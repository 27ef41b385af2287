// Finds what the debugger should evaluate for a hover. VS Code's own guess drops the sigil, which
// turns the variable `;;2` into the number 2.

/** An expression for the debugger, and the columns of the text that it stands for. */
export interface Hovered {
  start: number;
  end: number;
  expression: string;
}

const UNARY = "[&V?¥∀|-]*";
const SIGIL = String.raw`::?|;;?|[.,!]|\[\]`;
const VARIABLE = new RegExp(String.raw`(${SIGIL})${UNARY}(\d+)`, "g");

const OPERAND = String.raw`${UNARY}(?:${SIGIL}|#+)${UNARY}\d+`;
// A mark opens a group only if an operand follows. Any other closes a group around the element.
const GROUP = `(?=['"]+${OPERAND})(?:'[^']+'|"[^"]+")|![^']+'`;
// The lookahead lets matches overlap, for an element that is the subscript of another.
const ELEMENT = new RegExp(String.raw`(?<!;)(?=((?:,|;;?)${UNARY}\d+\s*SUB(?:\s*(?:${GROUP}|${OPERAND}|SUB))+))`, "g");

/** The variable at a column of a line, or else the innermost element there. */
export function hovered(line: string, column: number): Hovered | undefined {
  const variables = [...line.matchAll(VARIABLE)].map(({ index, 0: text, 1: sigil, 2: number }) => ({
    start: index,
    end: index + text.length,
    expression: sigil.replace("!", ".") + number,
  }));
  const elements = [...line.matchAll(ELEMENT)].map(({ index, 1: text }) => ({
    start: index,
    end: index + text.length,
    expression: text,
  }));
  const candidates = [...variables, ...elements.reverse()];
  // VS Code reports the nearest gap between characters, so the right half of the last one is `end`.
  return (
    variables.find(({ start, end }) => start <= column && column < end) ??
    candidates.find(({ start, end }) => start <= column && column <= end)
  );
}
