// A named project, as links, saved work and downloads hold it.

import type { Options, Project, SourceFile } from "./protocol";

export interface Program extends Project {
  name: string;
}

export const MAX_FILES = 64;
export const MAX_NAME = 100;

type Check = (value: unknown) => boolean;

const isText = (value: unknown): value is string => typeof value === "string";
const isFlag: Check = (value) => typeof value === "boolean";
const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;

const OPTIONS: Record<keyof Options, Check> = {
  dialect: (value) => value === "classic" || value === "schrodie",
  threads: isFlag,
  numerals: (value) => value === "roman" || value === "arabic",
  politeness: isFlag,
  nextLimit: isCount,
  args: (value) => Array.isArray(value) && value.every(isText),
  seed: isCount,
};

export function blankProgram(): Program {
  const text = "        DO READ OUT #1\n        PLEASE GIVE UP\n";
  return { name: "untitled", files: [{ name: "main.schrodie", text, library: false }], options: {} };
}

export function isName(value: unknown): value is string {
  return isText(value) && value.trim() !== "" && value.length <= MAX_NAME && !/\p{Cc}/u.test(value);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isFile(value: unknown): value is SourceFile {
  return isRecord(value) && isName(value.name) && isText(value.text) && isFlag(value.library);
}

export interface Reading {
  program: Program;
  /** Each option that the program cannot have, with its value. The rest of it is worth opening. */
  leftOut: string[];
}

/** A program from outside the page, unless its name or its files are not sound. */
export function readProgram(value: unknown): Reading | undefined {
  if (!isRecord(value) || !isName(value.name) || !isRecord(value.options)) return undefined;
  if (!Array.isArray(value.files) || !value.files.every(isFile)) return undefined;
  const files = value.files.map(({ name, text, library }) => ({ name, text, library }));
  const names = new Set(files.map(({ name }) => name));
  if (names.size !== files.length || files.length < 1 || files.length > MAX_FILES) return undefined;

  const options: Record<string, unknown> = {};
  const leftOut: string[] = [];
  for (const [key, option] of Object.entries(value.options)) {
    if (Object.hasOwn(OPTIONS, key) && OPTIONS[key as keyof Options](option)) options[key] = option;
    else leftOut.push(`${key} ${JSON.stringify(option)}`.slice(0, MAX_NAME));
  }
  return { program: { name: value.name, files, options }, leftOut };
}

/** The end of a file's name, from its last full stop. */
export function extensionOf(name: string): string {
  return /\.\w+$/.exec(name)?.[0] ?? "";
}

/** The name, with a number before its extension if it is taken. Many disks do not tell capitals apart. */
export function unusedName(wanted: string, taken: string[]): string {
  const isTaken = (name: string): boolean => taken.some((other) => other.toLowerCase() === name.toLowerCase());
  let name = wanted;
  for (let number = 2; isTaken(name); number++) {
    name = wanted.slice(-(MAX_NAME - 10)).replace(/(\.[^.]*)?$/, `-${number}$1`);
  }
  return name;
}
