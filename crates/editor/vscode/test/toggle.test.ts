import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { type Edit, invert, toggle } from "../src/toggle";
import { SCHRODIE } from "./paths";

function apply(text: string, edits: Edit[]): string {
  for (const { offset, removed, inserted } of [...edits].reverse()) {
    assert.ok(text.startsWith(removed, offset));
    text = text.slice(0, offset) + inserted + text.slice(offset + removed.length);
  }
  return text;
}

/** The text after Ctrl+/ on the lines from `first` to `last`, which count from 0. */
function toggled(text: string, first = 0, last = Infinity, notesTakeTheLine = false): string {
  const lines = text.split("\n");
  const start = lines.slice(0, first).join("").length + first;
  const end = lines.slice(0, last + 1).join("\n").length;
  return apply(text, toggle(text, [{ start, end }], notesTakeTheLine));
}

const ON_AND_OFF = [
  ["DO READ OUT #1", "DO NOT READ OUT #1"],
  ["(10)  PLEASE %50 (20) NEXT", "(10)  PLEASE NOT %50 (20) NEXT"],
  ["(DONE) PLEASE DO (UNDO) NEXT", "(DONE) PLEASE DO NOT (UNDO) NEXT"],
  ["DO .1 <- #1 (2) PLEASE GIVE UP", "DO NOT .1 <- #1 (2) PLEASE NOT GIVE UP"],
  ["DOREADOUT#1DOENTANGLE[]1+[]2", "DONOT READOUT#1DONOT ENTANGLE[]1+[]2"],
  ["PLACET FACERE CONCEDERE", "PLACET FACERE NOT CONCEDERE"],
  ["DO NOTE this\r\nDO GIVE UP\r\n", "DO NOTE this\r\nDO NOT GIVE UP\r\n"],
  ["DO NOTE this DO GIVE UP", "DO NOTE this DO NOT GIVE UP"],
  ["DO RAED OUT #1", "DO NOT RAED OUT #1"],
  ["DON'T .1 <- #1\nDO NOT .2 <- #1\nDO GIVE UP", "DON'T .1 <- #1\nDO NOT .2 <- #1\nDO ¬ GIVE UP"],
  ["DO READ OUT #1 ONCE", "DO NOT EVER READ OUT #1 ONCE"],
  ["DO NOT READ OUT #1 ONCE", "DO NOT EVER NOT READ OUT #1 ONCE"],
  ["DO NOT GIVE UP\nDO READ OUT #1 ONCE", "DO NOT GIVE UP\nDO ¬ EVER READ OUT #1 ONCE"],
];

for (const [on, off] of ON_AND_OFF) {
  test(`off and on again: ${JSON.stringify(on)}`, () => {
    assert.equal(toggled(on), off);
    assert.equal(toggled(off), on);
  });
}

test("negations of any spelling are turned on, and can be put back", () => {
  const text = "DON'T GIVE UP\nPLEASE DON'T GIVE UP\nFAC NON CONCEDERE";
  const edits = toggle(text, [{ start: 0, end: text.length }], false);
  const on = apply(text, edits);
  assert.equal(on, "DO GIVE UP\nPLEASE DO GIVE UP\nFAC CONCEDERE");
  assert.equal(apply(on, invert(edits)), text);
});

test("a line stands for the statements that touch it", () => {
  const text = "DO .1 <-\n  #1\n\n(5) DO GIVE UP";
  assert.equal(toggled(text, 1, 1), "DO NOT .1 <-\n  #1\n\n(5) DO GIVE UP");
  assert.equal(toggled(text, 2, 2), text);
  assert.equal(toggled(text, 3, 3), "DO .1 <-\n  #1\n\n(5) DO NOT GIVE UP");
});

test("a SCHRODIE note is left alone", () => {
  assert.equal(toggled("DO NOTE THE WINDOW\nDO GIVE UP", 0, 1, true), "DO NOTE THE WINDOW\nDO NOT GIVE UP");
});

test("every example comes back as it was", () => {
  const folder = "../../../examples";
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".schrodie"));
  assert.ok(names.length > 10);
  for (const name of names) {
    const text = readFileSync(`${folder}/${name}`, "utf8");
    for (const notesTakeTheLine of [false, true]) {
      const off = toggled(text, 0, Infinity, notesTakeTheLine);
      assert.notEqual(off, text, name);
      assert.equal(toggled(off, 0, Infinity, notesTakeTheLine), text, name);
    }
  }
});

// The compiler is the judge of what is off. The program is only just polite enough, passes over the
// lines twice, and needs both of their labels.
const PROGRAM = `PLEASE (1) NEXT
DO (1) NEXT
DO READ OUT #7
DO GIVE UP
(1) DO READ OUT #1 (2) PLEASE READ OUT #2
DO READ OUT #3 ONCE
DON'T READ OUT #4 ONCE
DO ABSTAIN FROM (2)
DO RESUME #1
`;

for (const dialect of ["classic", "schrodie"]) {
  test(`what is turned off does not run in ${dialect}`, (context) => {
    const folder = mkdtempSync(join(tmpdir(), "schrodie-"));
    context.after(() => rmSync(folder, { recursive: true }));
    const run = (text: string) => {
      const file = join(folder, "program.i");
      writeFileSync(file, text);
      const options = ["--dialect", dialect, "--numerals", "arabic"];
      return execFileSync(SCHRODIE, ["run", ...options, file], { encoding: "utf8", stdio: "pipe" });
    };
    assert.equal(run(PROGRAM), "1\n2\n3\n1\n4\n7\n");
    assert.equal(run(toggled(PROGRAM, 4, 6)), "7\n");
  });
}

test("DO PLEASE is one word", () => {
  assert.equal(toggled("DO PLEASE GIVE UP"), "DO PLEASE NOT GIVE UP");
});
