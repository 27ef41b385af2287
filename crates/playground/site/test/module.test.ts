// The limits of the WebAssembly module, whose addresses have only 32 bits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Core } from "../src/core";
import { DIST } from "../tools/paths";
import { run } from "./module";

const module = new WebAssembly.Module(readFileSync(join(DIST, "schrodie.wasm")));

function runText(source: string) {
  return run(module, "p.schrodie", Buffer.from(source), undefined, { politeness: false });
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
