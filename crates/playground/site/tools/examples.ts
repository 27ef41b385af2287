// The lessons and the tours, from the projects in `examples/`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Example } from "../src/protocol";
import { REPOSITORY } from "./paths";

const GROUPS = [
  ["Knight's tours", "warnsdorff"],
  ["Knight's tours", "knight"],
  ["Lessons", "gallery"],
];

interface Program {
  name: string;
  files: string[];
  libs?: string[];
  tests?: { args?: string[] }[];
}

export function examples(): Example[] {
  return GROUPS.flatMap(([group, folder]) => {
    const read = (name: string): string => readFileSync(join(REPOSITORY, "examples", folder, name), "utf8");
    const { programs } = JSON.parse(read("schrodie.json")) as { programs: Program[] };
    return programs.map(({ name, files, libs = [], tests = [] }) => {
      const sources = [...files, ...libs].map((file) => ({ name: file, text: read(file), library: libs.includes(file) }));
      // The first test's input makes the example run with one click.
      return { group, name, project: { files: sources, options: { args: tests[0]?.args } } };
    });
  });
}
