// Saved work: one key of localStorage for each program. What cannot be read is left alone.

import { type Program, isProgram } from "./program";

const PREFIX = "schrodie.program.";
/** In sessionStorage, so that each tab comes back to its own program. */
const CURRENT = "schrodie.current";

/** A key, and what this tab last saw under it. */
export class Slot {
  constructor(
    public key = freshKey(),
    private seen: string | null = null,
  ) {}

  /** If another tab has changed the program, both are kept. Throws if storage is full or unavailable. */
  save(program: Program): "saved" | "copied" {
    const stored = localStorage.getItem(this.key);
    const hasChanged = stored !== null && stored !== this.seen;
    const key = hasChanged ? freshKey() : this.key;
    const value = JSON.stringify({ version: 1, savedAt: Date.now(), program });
    localStorage.setItem(key, value);
    this.key = key;
    this.seen = value;
    this.makeCurrent();
    return hasChanged ? "copied" : "saved";
  }

  makeCurrent(): void {
    sessionStorage.setItem(CURRENT, this.key);
  }

  delete(): void {
    localStorage.removeItem(this.key);
  }
}

export interface Saved {
  slot: Slot;
  savedAt: number;
  program: Program;
}

function freshKey(): string {
  return PREFIX + crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

function read(key: string): Saved | null {
  try {
    const value = localStorage.getItem(key);
    const { version, savedAt, program } = JSON.parse(value ?? "") as Record<string, unknown>;
    if (version !== 1 || typeof savedAt !== "number" || !isProgram(program)) return null;
    return { slot: new Slot(key, value), savedAt, program };
  } catch {
    return null;
  }
}

/** The programs are newest first. */
export function savedWork(): { programs: Saved[]; current?: Saved; unreadable: number } {
  try {
    const entries = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map(read);
    const programs = entries.filter((entry) => entry !== null).sort((a, b) => b.savedAt - a.savedAt);
    const current = programs.find(({ slot }) => slot.key === sessionStorage.getItem(CURRENT)) ?? programs[0];
    return { programs, current, unreadable: entries.length - programs.length };
  } catch {
    return { programs: [], unreadable: 0 };
  }
}
