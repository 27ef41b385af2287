// The program that is open: its files, each with its own editor state, and the one editor that shows them.

import { EditorState, type Extension, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Program } from "./program";
import type { Options, Project, SourceFile } from "./protocol";

export interface OpenFile {
  name: string;
  library: boolean;
  state: EditorState;
}

/** `open` is another program, `edit` any change to this one, and `show` a change to the tabs. */
type Change = "open" | "edit" | "show" | "breakpoints";

export class Workspace {
  name = "";
  options: Options = {};
  files: OpenFile[] = [];
  active!: OpenFile;
  /** Rises at each change, so that a late answer can be told from a current one. */
  revision = 0;
  extensions: Extension = [];
  readonly view: EditorView;
  private listeners: [Change, () => void][] = [];

  constructor(parent: HTMLElement) {
    this.view = new EditorView({
      parent,
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        if (!this.active) return;
        this.active.state = view.state;
        if (transactions.some((transaction) => transaction.docChanged)) this.emit("edit");
      },
    });
  }

  get project(): Project {
    const files = this.files.map(({ name, state, library }) => ({ name, text: state.doc.toString(), library }));
    return { files, options: this.options };
  }

  get program(): Program {
    return { name: this.name, ...this.project };
  }

  get position(): number {
    return this.files.indexOf(this.active);
  }

  on(changes: Change[], listener: () => void): void {
    for (const change of changes) this.listeners.push([change, listener]);
  }

  emit(change: Change): void {
    if (change !== "breakpoints") this.revision++;
    for (const [wanted, listener] of this.listeners) if (wanted === change) listener();
  }

  open({ name, files, options }: Program): void {
    this.name = name;
    this.options = { ...options };
    this.files = files.map((file) => this.load(file));
    this.show(this.files[0]);
    this.emit("open");
  }

  load({ name, text, library }: SourceFile): OpenFile {
    return { name, library, state: EditorState.create({ doc: text, extensions: this.extensions }) };
  }

  show(file: OpenFile): void {
    if (file !== this.active) {
      this.active = file;
      this.view.setState(file.state);
      this.view.dispatch({ scrollIntoView: true });
    }
    this.emit("show");
  }

  /** Puts the cursor on a line, if its file is still there. */
  reveal(file: OpenFile, line: number): void {
    if (!this.files.includes(file)) return;
    this.show(file);
    const { doc } = file.state;
    const anchor = doc.line(Math.max(1, Math.min(line, doc.lines))).from;
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: 60 }) });
  }

  /** Applies a transaction to a file, whether or not it is the one shown. */
  update(file: OpenFile, spec: TransactionSpec): void {
    if (file === this.active) return this.view.dispatch(spec);
    const transaction = file.state.update(spec);
    file.state = transaction.state;
    if (transaction.docChanged) this.emit("edit");
  }
}
