import assert from "node:assert/strict";
import { program, scenario } from "../browser";

scenario("the editor colours, explains, completes, formats and inserts signs", async (site, page) => {
  await site.visit(program(["DO (AND64) NEXT", "DO .1<-#1", "DO GIVE UP"]));
  await site.sees(".token-keyword", "GIVE");
  await page.locator(".token-label", { hasText: "AND64" }).hover();
  await site.sees(".hover", "bitwise and");
  await site.press("Format");
  await site.sees(".cm-line", ".1 <- #1");
  await site.type("DO ");
  await site.press("Insert a thorn");
  await page.keyboard.type(" ABST");
  await page.getByRole("option", { name: /ABSTAIN/ }).first().click();
  await site.sees(".cm-line", "⟨1|ψ⟩ ABSTAIN");
});

scenario("problems show as you type, and are mended by a fix and by politeness", async (site, page) => {
  await site.visit(program(["DO GIVE UP"], { politeness: true }));
  await site.type("DO .1 <- #1\nDO .2 <- #2\nDO READ OUT .2\nDO GIVE UP\n");
  await site.sees("#problems", "1 problem");
  await site.press("Run");
  await site.sees(".message.error", "079");
  await site.press("Make polite");
  await site.sees("#problems", "No problems");
  assert.equal(await site.run(), "2\n");
  await site.type("DO .1 <- #1\nDO RAED OUT .1\nPLEASE GIVE UP\n");
  await site.press(/^\d+ problems?$/);
  await page.locator(".cm-panel-lint .cm-diagnosticAction").first().click();
  await site.sees(".cm-line", "DO READ OUT .1");
});

scenario("nothing is completed in a comment", async (site, page) => {
  for (const [dialect, comment] of [["schrodie", "DO NOTE now add"], ["schrodie", "DO GIVE UP NOTE now add"], ["classic", "PLEASE NOTE now abst"]] as const) {
    await site.visit(program([], { dialect }));
    await site.type("");
    await page.keyboard.type(comment);
    // A list of completions would open in this time.
    await page.waitForTimeout(600);
    await page.keyboard.press("Enter");
    assert.equal(await site.source(), `${comment}\n`);
  }
});

scenario("a new file leaves the dialect and the base as they are", async (site) => {
  for (const [name, output] of [["a.i", "  \nIV\n"], ["a.3i", "  \nVI\n"], ["a.schrodie", "4\n"]]) {
    const text = name === "a.3i" ? "DO .1 <- #2$#0\nDO READ OUT .1\nPLEASE GIVE UP\n" : "DO READ OUT #4\nDO GIVE UP\n";
    await site.visit({ name, files: [{ name, text, library: false }], options: {} });
    await site.sees(".tab", name);
    await site.press("Add a file");
    assert.equal(await site.run(), output);
  }
});

scenario("Escape takes a name back, and a name that is taken is refused", async (site, page) => {
  await site.visit(program(["DO GIVE UP"]));
  await site.press("Add a file");
  await site.press("File");
  await page.getByLabel("File name").fill("other.schrodie");
  await page.keyboard.press("Escape");
  await site.press("File");
  await page.getByLabel("File name").clear();
  await page.keyboard.type("main.schrodie\n");
  await site.sees("#notice span", "already a file");
  await page.keyboard.press("Escape");
  await page.getByLabel("Program name").fill("other");
  await page.keyboard.press("Escape");
  const [{ name, files }] = await site.saved();
  assert.deepEqual([name, ...files.map((file) => file.name)], ["test", "main.schrodie", "new.schrodie"]);
});

scenario("a phone needs no sideways scroll, the keyboard is not trapped, and the theme is kept", async (site, page) => {
  await site.visit();
  await page.getByLabel("Source code").focus();
  await page.keyboard.press("Control+Enter");
  await site.sees("#move-count", "64 of 64");
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
  await page.keyboard.press("Tab");
  assert.equal(await site.text(":focus"), "Format");
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const dark = await background();
  await site.press("Switch between light and dark");
  await site.visit();
  assert.notEqual(await background(), dark);
}, { viewport: { width: 375, height: 700 }, colorScheme: "dark" });

scenario("names, routines and the uses of a variable are shown, and the outline leads to them", async (site, page) => {
  await site.visit(program(["DO NOTE .1 is count", "DO .1 <- #2", "DO (SHOW) NEXT", "DO GIVE UP", "(SHOW) DO READ OUT .1", "DO RESUME #1"]));
  await page.locator('.named[data-name="count"]').first().waitFor();
  await page.locator(".token-routine").first().hover();
  await site.sees(".hover", "Reads .1 (count).");
  await page.locator(".token-variable").first().click();
  await site.sees(".use-write", /[.1]/);
  await site.sees(".use-read", /[.1]/);
  await site.press("Outline");
  await site.sees("#uses", /write.*DO \.1 <- #2.*read.*READ OUT \.1/s);
  await page.locator("#routines summary").last().click({ position: { x: 4, y: 8 } });
  await site.sees("#routines .related", /Called by\s*main/);
  await page.locator("#routines summary").getByRole("button", { name: "(SHOW)" }).click();
  await site.sees(".cm-activeLineGutter:not(:empty)", "5");
});
