// A named project, as links and saved work hold it.

import type { Options, Project, SourceFile } from "./protocol";

export interface Program extends Project {
  name: string;
}

export const MAX_FILES = 64;
export const MAX_NAME = 100;

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isFlag: Check = (value) => typeof value === "boolean";
const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;
const isListOf = (check: Check): Check => (value) => Array.isArray(value) && value.every(check);
const optional = (check: Check): Check => (value) => value === undefined || check(value);

export function isName(value: unknown): boolean {
  return typeof value === "string" && value.trim() !== "" && value.length <= MAX_NAME && !/\p{Cc}/u.test(value);
}

function isShaped<T>(fields: Record<keyof T, Check>): Check {
  return (value) =>
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    Object.keys(value).every((key) => Object.hasOwn(fields, key)) &&
    Object.entries<Check>(fields).every(([key, check]) => check((value as Record<string, unknown>)[key]));
}

const hasProgramShape = isShaped<Program>({
  name: isName,
  files: isListOf(isShaped<SourceFile>({ name: isName, text: isText, library: isFlag })),
  options: isShaped<Options>({
    dialect: optional((value) => value === "classic" || value === "schrodie"),
    threads: optional(isFlag),
    numerals: optional((value) => value === "roman" || value === "arabic"),
    politeness: optional(isFlag),
    nextLimit: optional(isCount),
    args: optional(isListOf(isText)),
    seed: optional(isCount),
  }),
});

export function isProgram(value: unknown): value is Program {
  if (!hasProgramShape(value)) return false;
  const names = (value as Program).files.map((file) => file.name);
  return names.length >= 1 && names.length <= MAX_FILES && new Set(names).size === names.length;
}

/** The name, with a number before its extension if it is taken. */
export function unusedName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) {
    name = wanted.slice(-(MAX_NAME - 10)).replace(/(\.[^.]*)?$/, `-${number}$1`);
  }
  return name;
}
