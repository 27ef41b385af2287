// What is kept in localStorage: one key for each program, and one for each thing that was deleted.
// What cannot be read is left alone.

import { type Program, readProgram } from "./program";

const SAVED = "schrodie.program.";
const DELETED = "schrodie.deleted.";

export interface Contents {
  program: Program;
  /** The name of the example that the program started as. */
  example?: string;
  /** For something deleted: the key of the program that it was, or that it was in. */
  from?: string;
  /** For a deleted file, which is kept as a program of one file: its place among the tabs. */
  position?: number;
}

export interface Entry extends Contents {
  key: string;
  /** The value as it is stored, by which a change from another tab is noticed. */
  stored: string;
  savedAt: number;
  /** The options that were stored, but that a program cannot have. */
  leftOut: string[];
}

function freshKey(prefix: string): string {
  return prefix + crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

export function freshProgramKey(): string {
  return freshKey(SAVED);
}

/** `null` if there is no such key, or no storage. */
export function storedAt(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function read(key: string): Entry | undefined {
  const stored = storedAt(key) ?? "";
  try {
    const { version, savedAt, program, ...rest } = JSON.parse(stored) as Record<string, unknown>;
    const reading = readProgram(program);
    if (version !== 1 || typeof savedAt !== "number" || !reading) return undefined;
    return { ...rest, ...reading, key, stored, savedAt };
  } catch {
    return undefined;
  }
}

/** Gives the value as it is stored. Throws if storage is full or unavailable. */
export function write(key: string, { program, example, from, position }: Contents): string {
  const stored = JSON.stringify({ version: 1, savedAt: Date.now(), program, example, from, position });
  localStorage.setItem(key, stored);
  return stored;
}

export function erase(key: string): void {
  localStorage.removeItem(key);
}

/** Keeps a copy of what is about to be deleted, and gives its key. Throws as `write` does. */
export function keepDeleted(contents: Contents): string {
  const key = freshKey(DELETED);
  write(key, contents);
  return key;
}

interface Listing {
  /** Newest first. */
  entries: Entry[];
  unreadable: number;
}

function list(prefix: string): Listing {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    const entries = keys.flatMap((key) => read(key) ?? []).sort((a, b) => b.savedAt - a.savedAt);
    return { entries, unreadable: keys.length - entries.length };
  } catch {
    return { entries: [], unreadable: 0 };
  }
}

export const savedWork = (): Listing => list(SAVED);
export const deletedWork = (): Listing => list(DELETED);
