// Running a program on the WebAssembly module, with no page.

import { Core } from "../src/core";
import type { Options } from "../src/protocol";

/** What a program prints, and how it ends: as in a case's `.err` file, or with "". */
export function run(module: WebAssembly.Module, name: string, source: Buffer, input = Buffer.alloc(0), options: Options = {}): { output: string; ending: string } {
  const core = new Core(new WebAssembly.Instance(module));
  const [{ files }] = core.ask("unpack", { files: [{ path: name, bytes: [...source] }], tooLarge: [] });
  const project = { files, options };
  const { messages, isReady } = core.ask("launch", { project, freshSeed: 1 });
  if (!isReady) return { output: "", ending: `compile ${messages[0].code}` };
  core.ask("input", { bytes: [...input] });
  core.ask("input", { bytes: null });
  core.ask("resume", { motion: "continue" });
  let output = "";
  for (;;) {
    const slice = core.ask("run", { steps: 100_000 });
    output += Buffer.from(slice.output).toString("latin1");
    if (slice.event) return { output, ending: slice.event.kind === "failed" ? `run ${slice.event.code}` : "" };
  }
}
