// What the tests need of the machine that they run on.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Long enough for a machine that is busy with other work. Only a failure waits this long. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

export function onPath(program: string): string {
  const path = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program)).find(existsSync);
  if (!path) throw new Error(`${program} is not on PATH`);
  return path;
}
