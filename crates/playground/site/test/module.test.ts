// The compiler's own cases, on the WebAssembly module, whose addresses have only 32 bits.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Core } from "../src/core";
import type { Options } from "../src/protocol";
import { DIST, REPOSITORY } from "../tools/paths";

const module = new WebAssembly.Module(readFileSync(join(DIST, "schrodie.wasm")));

/** What a program prints, and how it ends: as in a case's `.err` file, or with "". */
function run(name: string, source: Buffer, input = Buffer.alloc(0), options: Options = {}) {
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

/** The options that a case's `.flags` file stands for. */
function optionsOf(flags: string): Options {
  const options: Options = {};
  for (const flag of flags.match(/\S+/g) ?? []) {
    assert.equal(flag, "--threads", "this flag has no option here yet");
    options.threads = true;
  }
  return options;
}

function runText(source: string) {
  return run("p.schrodie", Buffer.from(source), undefined, { politeness: false });
}

for (const folder of ["tests/conformance", "tests/corners"]) {
  test(`every case in ${folder} passes`, () => {
    const names = readdirSync(join(REPOSITORY, folder), { recursive: true, encoding: "utf8" });
    const cases = names.filter((name) => /\.([3-7]?i|schrodie)$/.test(name));
    assert.ok(cases.length > 0);
    for (const name of cases) {
      const path = join(REPOSITORY, folder, name);
      const beside = (extension: string) => {
        const file = path.replace(/\w+$/, extension);
        return existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
      };
      const expected = { output: beside("out").toString("latin1"), ending: beside("err").toString().trim() };
      const options = optionsOf(beside("flags").toString());
      assert.deepEqual({ name, ...run(name, readFileSync(path), beside("in"), options) }, { name, ...expected });
    }
  });
}

test("no count, size or subscript is cut to 32 bits", () => {
  const huge = "####4294967296";
  for (const [source, output, ending] of [
    [`DO (1) NEXT DO READ OUT #1 (1) DO FORGET ${huge} DO RESUME #1`, "", "run E632"],
    [`DO (1) NEXT DO READ OUT #1 DO GIVE UP (1) DO RESUME ${huge}`, "1\n", ""],
    [`DO ABSTAIN ${huge} FROM (1) (1) DO READ OUT #1 DO GIVE UP`, "", ""],
    ["DO ,1 <- ####4294967297", "", "run E222"],
    ["DO ,1 <- ##65536 BY ##65536 BY #2", "", "run E222"],
    ["DO ,1 <- #2 DO READ OUT ,1 SUB ####4294967297", "", "run E241"],
  ]) {
    assert.deepEqual(runText(source), { output, ending }, source);
  }
});

test("memory ends at the stated limit", () => {
  const limit = new Core(new WebAssembly.Instance(module)).ask("limits", {}).memory;
  const last = `##${limit / 2 - 100}`;
  const fill = `DO ,1 <- ${last} DO ,1 SUB ${last} <- #7 DO READ OUT ,1 SUB ${last} + ,1 SUB #1`;
  assert.deepEqual(runText(`${fill} DO ,2 <- #1000`), { output: "7\n0\n", ending: "run E222" });
});

test("an expression may be as deep as on any other platform", () => {
  const nested = (depth: number) => runText(`DO .1 <- #1 DO READ OUT ${".1~".repeat(depth)}.1 DO GIVE UP`);
  assert.deepEqual(nested(1000), { output: "1\n", ending: "" });
  assert.equal(nested(1001).ending, "compile E281");
});
