// Stands for `schrodie run` in the compiler's conformance tests: `run-case MODULE [--threads] FILE`.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { run } from "./module";

const { values, positionals } = parseArgs({ options: { threads: { type: "boolean" } }, allowPositionals: true });
const [module, source] = positionals.map((path) => readFileSync(path));
const name = positionals[1].replace(/.*\//, "");
const { output, ending } = run(new WebAssembly.Module(module), name, source, readFileSync(0), values);
process.stdout.write(Buffer.from(output, "latin1"));
if (ending) {
  console.error(`error[${ending.split(" ")[1]}]`);
  process.exitCode = 1;
}
