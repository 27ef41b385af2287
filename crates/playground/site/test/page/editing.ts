import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { program, scenario } from "../browser";

scenario("the editor colours, explains, completes, formats and inserts signs", async (site, page) => {
  await site.visit(program(["DO (AND64) NEXT", "DO .1<-#1", "DO GIVE UP"]));
  await site.sees(".token-keyword", "GIVE");
  await page.locator(".token-label", { hasText: "AND64" }).hover();
  await site.sees(".hover", "bitwise and");
  await site.press("Format");
  await site.sees(".cm-line", ".1 <- #1");
  await site.type("");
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

scenario("files are opened, renamed, ordered, linked, downloaded and deleted", async (site, page) => {
  await site.visit(program(["DO (SEVEN) NEXT", "DO GIVE UP"]));
  const text = "(SEVEN) DO READ OUT #7\nDO RESUME #1\n";
  const choose = (name: string, buffer: Buffer) => page.setInputFiles("#picker", { name, mimeType: "text/plain", buffer });
  await choose("big.i", Buffer.alloc(1_000_001, 32));
  await site.sees("#notice span", "larger than 1 MB");
  await choose("wide.schrodie", Buffer.from(`\uFEFF${text}`, "utf16le"));
  await site.sees(".tab", "wide.schrodie");
  await site.press("File");
  await page.getByLabel("File name").fill("seven.schrodie");
  await page.getByLabel("as a library").check();
  await site.press("Move left");
  const [download] = await Promise.all([page.waitForEvent("download"), site.press("Download")]);
  assert.equal(download.suggestedFilename(), "seven.schrodie");
  assert.equal(readFileSync(await download.path(), "utf8"), text);
  await site.press("Delete file");
  assert.equal(await site.text(".tab"), "main.schrodie");
  await site.press("Undo");
  assert.equal(await site.run(), "7\n");
  await site.press("Add a file");
  assert.equal(await site.text(".tab"), "seven.schrodielibrary\nmain.schrodie\nnew.schrodie");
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
