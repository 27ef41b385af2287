// What the WebAssembly module can be asked, and what it answers. `../../src/lib.rs` is the other side.

import type { Diagnostic } from "vscode-languageserver-types";

export interface SourceFile {
  name: string;
  text: string;
  /** Whether it is linked as with `--lib`, and not joined to the others. */
  library: boolean;
}

/** The keys of a program in `schrodie.json`. */
export interface Options {
  dialect?: "classic" | "schrodie";
  threads?: boolean;
  numerals?: "roman" | "arabic";
  politeness?: boolean;
  nextLimit?: number;
  args?: string[];
  seed?: number;
}

/** Everywhere else, a file is given by its position among `files`. */
export interface Project {
  files: SourceFile[];
  options: Options;
}

/** A program from `examples/`. The build writes a list of them to `examples.json`. */
export interface Example {
  group: "Lessons" | "Knight's tours";
  name: string;
  title: string;
  /** A sentence on what it is, and one on what to try. */
  summary: string;
  invitation: string;
  /** The file that it opens on, if not the first. */
  shown?: string;
  /** What each line of its input is for. The last also serves for any further lines. */
  questions?: string[];
  project: Project;
}

/** A program from disk. Its options are as `schrodie.json` has them, so the page may not know them all. */
export interface Unpacked {
  name: string;
  files: SourceFile[];
  options: Record<string, unknown>;
}

/** Lines count from 1. */
export interface Place {
  file: number;
  line: number;
}

export interface Statement extends Place {
  text: string;
}

export type TokenClass = "comment" | "keyword" | "label" | "variable" | "number" | "operator";

/** An error or a warning. */
export interface Message {
  severity: "error" | "warning";
  code?: string;
  title: string;
  /** The lines at fault, with carets under them. */
  excerpt?: string;
  notes: string[];
  place?: Place | null;
}

/** The statement that runs next in the newest frame, and the call in each of the others. */
export interface Frame extends Statement {
  routine: string;
}

export type Motion = "continue" | "entry" | "stepIn" | "stepOver" | "stepOut";

/** What last wrote a value. The first frame is the statement, and `sources` are what it read. */
export interface Explanation {
  kind: "explained";
  headline: string;
  write: { clock: number; frames: Frame[]; sources: string[] } | null;
}

export type Event =
  | {
      kind: "stopped";
      takenFrom: Statement | null;
      /** The COME FROM that is about to take control, with the words before it and after it. */
      upcoming: { site: Statement; words: [string, string] } | null;
      remark: string | null;
    }
  | Explanation
  | { kind: "waiting"; wanted: "number" | "text" }
  | { kind: "failed"; code: string; message: string; cause: string }
  | { kind: "ended" };

export interface Item {
  name: string;
  value: string;
  /** As the source writes it, if it is a variable with its present value. */
  variable: string | null;
  /** For a number. */
  binary: string | null;
  /** How many elements or stashed values are under it. */
  children: number;
}

/** Rows and columns count from 0, at the top left. */
export interface Board {
  rows: number;
  columns: number;
  squares: [row: number, column: number][];
}

/** A line of C, and the lines of the source that it stands for. */
export interface CLine {
  text: string;
  places: Place[];
}

export interface Requests {
  /** Only `decompiler.wasm` answers this, and it answers nothing else. */
  decompile(request: { project: Project; name: string }): { lines: CLine[] } | { refusal: string };

  /** The language server's diagnostics, for each file. */
  diagnostics(request: { project: Project }): Diagnostic[][];
  /**
   * Any request of the Language Server Protocol about one file. Its `textDocument` is filled in, and
   * hovers are plain text. The URI of a file, as in the edits of a fix, is `file-N:` for position N.
   */
  language(request: { project: Project; file: number; method: string; params: object }): unknown;
  /** In order, and in UTF-16 code units. */
  highlight(request: { project: Project; file: number }): [from: number, to: number, TokenClass][];
  /** The text of each file, with as few PLEASEs changed as make the program polite. */
  polite(request: { project: Project }): string[];
  /**
   * The programs that a `schrodie.json` among these files lists, or else one program of them all.
   * `tooLarge` has the paths of files that are there, but were not read.
   */
  unpack(request: { files: { path: string; bytes: number[] }[]; tooLarge: string[] }): Unpacked[];
  /** The bytes that a program's arrays and stashes may take, and the highest NEXT limit. */
  limits(request: object): { memory: number; nextLimit: number };
  /** The knight's tour that a program's output describes, if it is one. */
  board(request: { output: string }): Board | null;

  /** Checks the program and readies it, once for each instance of the module. Nothing runs yet. */
  launch(request: { project: Project; freshSeed: number }): { messages: Message[]; isReady: boolean };
  /** Replaces all breakpoints. */
  breakpoints(request: { places: Place[] }): null;
  resume(request: { motion: Motion }): null;
  /** These two set the program going backwards, and give `false` if there is nowhere to go. */
  reverse(request: { motion: Motion }): boolean;
  rewind(request: { clock: number }): boolean;
  /** Starts to look for what last wrote a variable or an element. `run` gives the answer. */
  why(request: { place: string }): null;
  pause(request: object): null;
  /** Adds to the input, or with `null` ends it. A program that was waiting goes on at the next `run`. */
  input(request: { bytes: number[] | null }): null;
  /** Runs some statements, or until much is printed. Without an event, the program is still running. */
  run(request: { steps: number }): { output: number[]; event: Event | null; notices: string[] };
  /** The NEXT stack, newest first and at most 200 deep, and the scopes that have anything in them. */
  inspect(request: object): { frames: Frame[]; scopes: { name: string; items: Item[] }[] };
  /** Some of what is under the item at a position in a scope. */
  children(request: { scope: string; position: number; start: number; count: number }): Item[];
}

export type Method = keyof Requests;
export type Arguments<M extends Method> = Parameters<Requests[M]>[0];
export type Result<M extends Method> = ReturnType<Requests[M]>;
