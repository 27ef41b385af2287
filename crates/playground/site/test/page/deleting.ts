import assert from "node:assert/strict";
import type { Program } from "../../src/program";
import { type Playground, program, scenario } from "../browser";

const THREE: Program = {
  name: "three",
  files: ["a", "b", "c"].map((name) => ({ name: `${name}.schrodie`, text: `DO NOTE ${name}\n`, library: name === "b" })),
  options: { seed: 5 },
};

async function deleteFile(site: Playground, tab: RegExp): Promise<void> {
  await site.press(tab);
  await site.press("File");
  await site.press("Delete file");
}

scenario("a deleted file comes back at once", async (site) => {
  await site.visit(THREE);
  await deleteFile(site, /^b/);
  assert.equal(await site.text("#tabs .tab"), "a.schrodie\nc.schrodie");
  await site.press("Undo");
  assert.deepEqual(await site.saved(), [THREE]);
});

scenario("deleted files come back after another deletion, a link, a reload and another program", async (site, page) => {
  await site.visit(THREE);
  await deleteFile(site, /^b/);
  await deleteFile(site, /^a/);
  await site.press("Share");
  await site.visit();
  await site.choose("Lesson 1: Hello, world");
  await site.choose("Bring back a.schrodie, from three");
  await site.choose("Bring back b.schrodie, from three");
  assert.deepEqual(await site.saved(), [THREE]);
  await site.press("Programs");
  assert.equal(await page.locator("#deleted").isHidden(), true);
});

scenario("a file brings back the program that it was deleted from", async (site) => {
  await site.visit(THREE);
  await deleteFile(site, /^b/);
  await site.choose("Delete three");
  assert.deepEqual(await site.saved(), []);
  await site.press("Bring back b.schrodie, from three");
  assert.deepEqual(await site.saved(), [THREE]);
});

scenario("deleting in an older tab keeps the newer text, and the other tab is told", async (site) => {
  await site.visit(program(["DO NOTE older"]));
  await site.press("Programs");
  const other = await site.otherTab();
  await other.type("DO NOTE newer");
  await site.sees(".cm-line", "newer");
  await site.press("Delete test");
  await other.sees("#saved", "Deleted in another tab");
  await site.press("Bring back test");
  assert.equal(await site.source(), "DO NOTE newer");
  await other.sees("#saved", "Saved in this browser");
});

scenario("with no room for a copy, the user is asked before a file goes", async (site, page) => {
  await site.visit(THREE);
  await page.evaluate("Storage.prototype.setItem = () => { throw new Error('full'); }; 0");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await deleteFile(site, /^b/);
  await asked;
  assert.equal(await page.locator("#tabs .tab").count(), 3);
});
