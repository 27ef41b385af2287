// A run speaks of the text as it was at the launch. This follows those places through later edits.

import type { Text } from "@codemirror/state";
import { Decoration } from "@codemirror/view";
import { survivingLines } from "./differences";
import { button, element } from "./dom";
import { breakpointLines, currentLine } from "./marks";
import type { Place } from "./protocol";
import type { OpenFile, Workspace } from "./workspace";

interface Launched {
  file: OpenFile;
  doc: Text;
  /** Where its lines were in a later text. */
  later?: { doc: Text; lines: Map<number, number> };
}

export class Places {
  private readonly launched: Launched[];
  private readonly links = new Map<HTMLButtonElement, Place>();
  private marked?: { place: Place; className: string };

  constructor(private readonly workspace: Workspace) {
    this.launched = workspace.files.map((file) => ({ file, doc: file.state.doc }));
  }

  /** Where a place is now, unless its line has been changed or its file deleted. */
  private now({ file: position, line }: Place): { file: OpenFile; line: number } | undefined {
    const launched = this.launched[position];
    if (!launched || !this.workspace.files.includes(launched.file)) return undefined;
    const { file } = launched;
    const lineNow = file.state.doc === launched.doc ? Math.min(line, launched.doc.lines) : linesOf(launched).get(line);
    return lineNow === undefined ? undefined : { file, line: lineNow };
  }

  /** The breakpoints, as places in the launched text. One on a line that is new cannot be met. */
  breakpoints(): Place[] {
    return this.launched.flatMap((launched, file) => {
      const { state } = launched.file;
      const lines = new Set(breakpointLines(state));
      if (state.doc === launched.doc) return [...lines].map((line) => ({ file, line }));
      return [...linesOf(launched)].filter(([, now]) => lines.has(now)).map(([line]) => ({ file, line }));
    });
  }

  isInProgram({ file }: Place): boolean {
    return this.launched[file] !== undefined;
  }

  link(place: Place): HTMLElement {
    if (!this.isInProgram(place)) return element("span", "hint", "built in");
    const link = button("", () => this.reveal(place) && this.workspace.view.focus(), "link");
    this.links.set(link, place);
    this.label(link, place);
    return link;
  }

  /** Marks the line that the run has come to, and goes there. */
  mark(place: Place, className: string): void {
    this.marked = { place, className };
    this.reveal(place);
    this.drawMark();
  }

  unmark(): void {
    this.marked = undefined;
    this.drawMark();
  }

  /** Brings the links and the mark up to date with the text. */
  refresh(): void {
    for (const [link, place] of this.links) {
      if (link.isConnected) this.label(link, place);
      else this.links.delete(link);
    }
    if (this.marked) this.drawMark();
  }

  private reveal(place: Place): boolean {
    const now = this.now(place);
    if (now) this.workspace.reveal(now.file, now.line);
    return now !== undefined;
  }

  private label(link: HTMLButtonElement, place: Place): void {
    const now = this.now(place);
    link.textContent = now ? `${now.file.name}:${now.line}` : `${this.launched[place.file].file.name}, in a line that has changed`;
    link.disabled = !now;
  }

  private drawMark(): void {
    const now = this.marked && this.now(this.marked.place);
    for (const { file } of this.launched) {
      const line = Decoration.line({ class: this.marked?.className });
      const marks = now?.file === file ? [line.range(file.state.doc.line(now.line).from)] : [];
      this.workspace.update(file, { effects: currentLine.set.of(Decoration.set(marks)) });
    }
  }
}

function linesOf(launched: Launched): Map<number, number> {
  const { doc } = launched.file.state;
  if (launched.later?.doc !== doc) launched.later = { doc, lines: survivingLines(launched.doc, doc) };
  return launched.later.lines;
}
