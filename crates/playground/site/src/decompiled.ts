// The program as C, beside its source. The module that makes it is loaded when it is first asked for.

import { EditorState } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { byId, debounced, onClick } from "./dom";
import { partners } from "./marks";
import type { CLine, Place } from "./protocol";
import { Toolchain, loadModule } from "./toolchain";
import type { Workspace } from "./workspace";

const CLASSES = ["comment", "number", "keyword", "number"];
const tokens = new MatchDecorator({
  regexp: /(\/\/.*|\/\*.*)|("(?:\\.|[^"\\])*")|(#include|\b(?:break|const|continue|do|else|for|goto|if|int|return|static|u16|u32|u64|void|while)\b)|(\b\d\w*)/g,
  decoration: ([, ...groups]) => Decoration.mark({ class: `token-${CLASSES[groups.findIndex(Boolean)]}` }),
});
const colours = ViewPlugin.define((view) => ({
  marks: tokens.createDeco(view),
  update(update: ViewUpdate): void {
    this.marks = tokens.updateDeco(update, this.marks);
  },
}), { decorations: (plugin): DecorationSet => plugin.marks });

function light(view: EditorView, lines: number[]): void {
  const { doc } = view.state;
  const marks = [...new Set(lines)].filter((line) => line <= doc.lines).map((line) => Decoration.line({ class: "partner" }).range(doc.line(line).from));
  view.dispatch({ effects: partners.set.of(Decoration.set(marks, true)) });
}

/** Scrolls only if none of the lines is in sight, and never scrolls the page. */
function bringIntoSight(view: EditorView, lines: number[]): void {
  const { doc } = view.state;
  const { scrollTop, clientHeight } = view.scrollDOM;
  const tops = lines.filter((line) => line <= doc.lines).map((line) => view.lineBlockAt(doc.line(line).from).top);
  if (tops.length > 0 && !tops.some((top) => top >= scrollTop && top + 2 * view.defaultLineHeight <= scrollTop + clientHeight)) {
    view.scrollDOM.scrollTop = tops[0] - clientHeight / 3;
  }
}

/** Calls back with the line under the mouse, or the one that a tap or a key has put the cursor on. */
function followPointer(view: EditorView, point: (line?: number) => void): void {
  const lineAt = (offset: number | null) => (offset === null ? undefined : view.state.doc.lineAt(offset).number);
  let last: number | undefined;
  view.dom.addEventListener("mousemove", (event) => {
    const line = lineAt(view.posAtCoords(event));
    if (line !== last) point((last = line));
  });
  view.dom.addEventListener("mouseleave", () => point((last = undefined)));
  for (const event of ["click", "keyup"]) view.dom.addEventListener(event, () => point(lineAt(view.state.selection.main.head)));
}

class Decompiled {
  private toolchain?: Toolchain;
  private readonly view: EditorView;
  private lines: CLine[] = [];
  /** The project that they were made from, as JSON. Their places mean nothing in any other. */
  private source = "";
  private isCurrent = false;

  constructor(private readonly workspace: Workspace) {
    const label = EditorView.contentAttributes.of({ "aria-label": "The program as C" });
    this.view = new EditorView({ parent: byId("c-text"), extensions: [EditorState.readOnly.of(true), colours, partners.field, label] });
    followPointer(this.view, (line) => this.pointAtC(line));
    followPointer(workspace.view, (line) => this.pointAtSource(line));
    // A click also leads to a line in another file.
    this.view.dom.addEventListener("click", () => {
      const [place] = this.placesOf(this.view.state.doc.lineAt(this.view.state.selection.main.head).number);
      if (place && place.file !== workspace.position) workspace.reveal(workspace.files[place.file], place.line);
    }, { capture: true });
    const refresh = debounced(200, () => this.refresh());
    workspace.on(["open", "edit", "adopt"], () => {
      this.isCurrent = false;
      refresh();
    });
  }

  async show(isShown: boolean): Promise<void> {
    byId("c").hidden = !isShown;
    byId("open-c").ariaExpanded = String(isShown);
    if (isShown) byId("c").scrollIntoView({ block: "nearest" });
    else byId("open-c").focus();
    await this.refresh();
  }

  private async refresh(): Promise<void> {
    if (byId("c").hidden) return;
    const { project, name } = this.workspace;
    this.toolchain ??= new Toolchain(loadModule("decompiler.wasm"));
    const source = (this.source = JSON.stringify(project));
    const answer = await this.toolchain.ask("decompile", { project, name });
    if (source !== this.source) return;
    // While the program has an error, the last C stays, faded.
    byId("c-refusal").textContent = "refusal" in answer ? answer.refusal : "";
    byId("c-text").classList.toggle("stale", "refusal" in answer);
    if ("refusal" in answer) return;
    this.lines = answer.lines;
    this.isCurrent = source === JSON.stringify(this.workspace.project);
    const { scrollTop } = this.view.scrollDOM;
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: this.lines.map(({ text }) => text).join("\n") } });
    this.view.scrollDOM.scrollTop = scrollTop;
  }

  private placesOf(line?: number): Place[] {
    return (this.isCurrent && line && this.lines[line - 1]?.places) || [];
  }

  private pointAtC(line?: number): void {
    const places = this.placesOf(line);
    const inSource = places.filter(({ file }) => file === this.workspace.position).map((place) => place.line);
    light(this.view, line && places.length > 0 ? [line] : []);
    light(this.workspace.view, inSource);
    bringIntoSight(this.workspace.view, inSource.sort((a, b) => a - b));
    const [elsewhere] = inSource.length > 0 ? [] : places;
    byId("c-place").textContent = elsewhere ? `Click to see ${this.workspace.files[elsewhere.file].name}:${elsewhere.line}` : "";
  }

  private pointAtSource(line?: number): void {
    if (byId("c").hidden) return;
    const { position } = this.workspace;
    const numbers = this.lines.map((_, index) => index + 1);
    const inC = numbers.filter((number) => this.placesOf(number).some((place) => place.file === position && place.line === line));
    light(this.workspace.view, line && inC.length > 0 ? [line] : []);
    light(this.view, inC);
    bringIntoSight(this.view, inC);
  }
}

export function startDecompiled(workspace: Workspace): void {
  let decompiled: Decompiled | undefined;
  const show = (isShown: boolean) => (decompiled ??= new Decompiled(workspace)).show(isShown);
  onClick("open-c", () => show(byId("c").hidden));
  onClick("close-c", () => show(false));
}
