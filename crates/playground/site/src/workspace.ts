// The program that is open: its files, each with its own editor state, and the one editor that shows them.

import { isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { changesTo } from "./differences";
import { MAX_FILES, type Program, unusedName } from "./program";
import type { Example, Options, Project, SourceFile } from "./protocol";

export interface OpenFile {
  name: string;
  library: boolean;
  state: EditorState;
}

/**
 * `open` is another program. `edit` is any change that the user makes to this one, and `adopt` one that
 * comes from storage. `show` is a change to the tabs.
 */
type Change = "open" | "edit" | "adopt" | "show" | "breakpoints";

export class Workspace {
  name = "";
  options: Options = {};
  files: OpenFile[] = [];
  active!: OpenFile;
  /** The example that the program is, or started as. */
  example?: Example;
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

  /** `earlier` has the files as they were when this program was last shown, with their histories. */
  open(program: Program, example?: Example, earlier?: { files: OpenFile[]; shown: number }): void {
    this.example = example;
    this.become(program, earlier?.files ?? []);
    const worthReading = this.files.find(({ name }) => name === example?.shown);
    this.show((earlier && this.files[earlier.shown]) ?? worthReading ?? this.files[0]);
    this.emit("open");
  }

  /** Takes on a newer form of the same program. Ctrl+Z undoes what that does to a text. */
  adopt(program: Program): void {
    this.become(program, this.files);
    this.show(this.files.includes(this.active) ? this.active : this.files[0]);
    this.emit("adopt");
  }

  insert(source: SourceFile, position = this.files.length): void {
    if (this.files.length >= MAX_FILES) throw new Error(`A program can have at most ${MAX_FILES} files.`);
    const file = this.load({ ...source, name: unusedName(source.name, this.files.map(({ name }) => name)) });
    this.files.splice(position, 0, file);
    this.show(file);
    this.emit("edit");
  }

  remove(file: OpenFile): void {
    const position = this.files.indexOf(file);
    this.files.splice(position, 1);
    this.show(this.files[Math.max(0, position - 1)]);
    this.emit("edit");
  }

  show(file: OpenFile): void {
    if (file !== this.active) {
      this.active = file;
      this.view.setState(file.state);
      this.view.dispatch({ scrollIntoView: true });
    }
    this.emit("show");
  }

  /** Puts the cursor on a line. */
  reveal(file: OpenFile, line: number): void {
    this.show(file);
    const anchor = file.state.doc.line(line).from;
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: 60 }) });
  }

  /** Applies a transaction to a file, whether or not it is the one shown. */
  update(file: OpenFile, spec: TransactionSpec): void {
    if (this.apply(file, spec)) this.emit("edit");
  }

  /** Like `update`, but tells nobody. Gives whether the text has changed. */
  private apply(file: OpenFile, spec: TransactionSpec): boolean {
    const transaction = file.state.update(spec);
    file.state = transaction.state;
    if (file === this.active) this.view.update([transaction]);
    return transaction.docChanged;
  }

  private load({ name, text, library }: SourceFile): OpenFile {
    return { name, library, state: EditorState.create({ doc: text, extensions: this.extensions }) };
  }

  /** Each file goes on in the earlier editor of the same name, or of the same text if it was renamed. */
  private become({ name, files, options }: Program, earlier: OpenFile[]): void {
    const renamed = new Set(earlier.filter((old) => files.every((file) => file.name !== old.name)));
    this.name = name;
    this.options = { ...options };
    this.files = files.map((file) => {
      const editor = earlier.find((old) => old.name === file.name) ?? [...renamed].find((old) => old.state.doc.toString() === file.text);
      if (!editor) return this.load(file);
      renamed.delete(editor);
      const changes = changesTo(editor.state, file.text);
      if (changes.length > 0) this.apply(editor, { changes, annotations: isolateHistory.of("full") });
      return Object.assign(editor, { name: file.name, library: file.library });
    });
  }
}
