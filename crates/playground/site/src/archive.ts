// A program as a zip: its files, and a `schrodie.json` that lists them, so that `schrodie run` runs the folder.

import { strToU8, unzipSync, zipSync } from "fflate";
import { type Program, unusedName } from "./program";

export const PROJECT_FILE = "schrodie.json";
export const MAX_FILE_BYTES = 1_000_000;
export const MAX_TOTAL_BYTES = 16_000_000;

export interface DiskFile {
  path: string;
  bytes: Uint8Array;
}

/** A name that every system takes for a plain file in the folder. */
export function safeName(name: string): string {
  const safe = name.replace(/[/\\:*?"<>|]|[. ]$/g, "_");
  const isReserved = /^(con|prn|aux|nul|com\d|lpt\d|__proto__)(\.|$)/i.test(safe);
  return isReserved ? `_${safe}` : safe;
}

/** The entries are in the order of the tabs, which the two lists of `schrodie.json` cannot say. */
export function pack({ name, files, options }: Program): Uint8Array {
  const entries: Record<string, Uint8Array> = {};
  const lists = { files: [] as string[], libs: [] as string[] };
  for (const file of files) {
    const path = unusedName(safeName(file.name), [PROJECT_FILE, ...Object.keys(entries)]);
    entries[path] = strToU8(file.text);
    lists[file.library ? "libs" : "files"].push(path);
  }
  const program = { name, files: lists.files, libs: lists.libs.length > 0 ? lists.libs : undefined, ...options };
  entries[PROJECT_FILE] = strToU8(`${JSON.stringify({ programs: [program] }, null, 2)}\n`);
  return zipSync(entries);
}

export function isZip(bytes: Uint8Array): boolean {
  return [0x50, 0x4b, 3, 4].every((byte, index) => bytes[index] === byte);
}

/** Leaves out folders, and what macOS adds. A file over the limit is only named. */
export function unpack(zip: Uint8Array): { files: DiskFile[]; tooLarge: string[] } {
  const tooLarge: string[] = [];
  let total = 0;
  function filter({ name, originalSize }: { name: string; originalSize: number }): boolean {
    if (/\/$|(^|\/)(__MACOSX\/|\.DS_Store$|\._|\.git\/)/.test(name)) return false;
    if (originalSize > MAX_FILE_BYTES) tooLarge.push(name);
    else total += originalSize;
    return originalSize <= MAX_FILE_BYTES && total <= MAX_TOTAL_BYTES;
  }
  let entries: Record<string, Uint8Array>;
  try {
    entries = unzipSync(zip, { filter });
  } catch {
    throw new Error("the zip is damaged");
  }
  if (total > MAX_TOTAL_BYTES) throw new Error("the zip holds more than 16 MB");
  // Windows PowerShell writes paths with backslashes.
  const files = Object.entries(entries).map(([path, bytes]) => ({ path: path.replaceAll("\\", "/"), bytes }));
  return { files, tooLarge };
}
