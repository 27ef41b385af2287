import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import type { Page } from "playwright-core";
import type { Program } from "../../src/program";
import { type Playground, program, scenario } from "../browser";

const SEVEN = "(SEVEN) DO READ OUT #7\nDO RESUME #1\n";

async function download(site: Playground, page: Page): Promise<{ name: string; bytes: Buffer }> {
  await site.press("File");
  const [download] = await Promise.all([page.waitForEvent("download"), site.press("Download")]);
  await page.keyboard.press("Escape");
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

function pick(page: Page, picker: string, files: Record<string, Uint8Array>): Promise<void> {
  return page.setInputFiles(picker, Object.entries(files).map(([name, bytes]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(bytes) })));
}

scenario("a download is a project, and opens again as the same program, beside the old one", async (site, page) => {
  const whole: Program = {
    name: "whole",
    files: [
      { name: "z.schrodie", text: "DO (SEVEN) NEXT\n", library: false },
      { name: "seven.schrodie", text: SEVEN, library: true },
      { name: "a.schrodie", text: "DO GIVE UP\n", library: false },
    ],
    options: { numerals: "roman", politeness: false, args: ["1", "é"] },
  };
  await site.visit(whole);
  const { name, bytes } = await download(site, page);
  assert.equal(name, "whole.zip");
  const listed = { name: "whole", files: ["z.schrodie", "a.schrodie"], libs: ["seven.schrodie"], ...whole.options };
  assert.deepEqual(JSON.parse(strFromU8(unzipSync(bytes)["schrodie.json"])), { programs: [listed] });
  await pick(page, "#picker", { [name]: bytes });
  await page.waitForFunction(() => localStorage.length === 2);
  assert.deepEqual(await site.saved(), [whole, { ...whole, name: "whole-2" }]);
  assert.equal(await site.run(), "   \nVII\n");
});

scenario("every name stays a plain file of its own in the zip", async (site, page) => {
  const names = ["../up.i", "A.i", "a.i", "schrodie.json", "nul.i", ".."];
  await site.visit({ name: "a/b", files: names.map((name) => ({ name, text: name, library: false })), options: {} });
  const { name, bytes } = await download(site, page);
  assert.deepEqual([name, ...Object.keys(unzipSync(bytes))], ["a_b.zip", ".._up.i", "A.i", "a-2.i", "schrodie-2.json", "_nul.i", "._", "schrodie.json"]);
});

scenario("a project from a folder opens, and what cannot be used is named", async (site, page) => {
  await site.visit();
  const project = '{ // mine\n"programs": [{ "files": ["src/main.schrodie"], "args": [5], "politeness": false, "optLevel": 0, }] }';
  const main = strToU8("DO WRITE IN .1 DO READ OUT .1 DO GIVE UP");
  await pick(page, "#picker", { "p.zip": zipSync({ "p/schrodie.json": strToU8(project), "p/src/main.schrodie": main, "p/main": new Uint8Array(2_000_000) }) });
  await site.sees("#notice span", "optLevel 0");
  assert.equal(await site.run(), "5\n");
  for (const [files, message] of [
    [{ "big.i": new Uint8Array(1_000_001) }, "larger than 1 MB"],
    [{ "a.png": new Uint8Array([0x89, 0, 0, 0, 1]) }, "not a text file"],
    [{ "cut.zip": zipSync({ "a.i": main }).slice(0, 40) }, "damaged"],
    [{ "schrodie.json": strToU8(project) }, "not among these files"],
    [{ "schrodie.json": strToU8('{\n"programs": 1}') }, "line 2 of schrodie.json"],
  ] as const) {
    await pick(page, "#picker", files);
    await site.sees("#notice span", message);
  }
  assert.equal((await site.saved()).length, 1);
});

scenario("one file downloads as itself, and a file from disk can join a program", async (site, page) => {
  const plain = { ...program(["DO (SEVEN) NEXT", "PLEASE GIVE UP"]), options: {} };
  await site.visit(plain);
  const { name, bytes } = await download(site, page);
  assert.deepEqual([name, bytes.toString()], ["main.schrodie", plain.files[0].text]);
  await pick(page, "#adding-picker", { "wide.schrodie": Buffer.from(`\uFEFF${SEVEN}`, "utf16le") });
  await site.sees(".tab", "wide.schrodie");
  await site.press("File");
  await page.getByLabel("File name").fill("seven.schrodie");
  await page.getByLabel("as a library").check();
  await site.press("Move left");
  await page.keyboard.press("Escape");
  assert.equal(await site.text("#tabs .tab"), "seven.schrodielibrary\nmain.schrodie");
  assert.equal(await site.run(), "7\n");
});
