import assert from "node:assert/strict";
import { basename } from "node:path";
import { program, scenario } from "../browser";

const SUM = ["DO NOTE .3 is total", "DO WRITE IN .1", "DO .2 <- #8", "DO (ADD16) NEXT", "DO READ OUT .3", "DO GIVE UP"];

scenario("the C is loaded when asked for, follows the text, and lights up its partners", async (site, page) => {
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(basename(request.url())));
  await site.visit(program(SUM));
  assert.ok(!loaded.includes("decompiler.wasm"));
  await site.press("Show as C");
  await site.sees("#c .cm-line", /total = .* \+ 8;/);

  await page.locator("#editor .cm-line", { hasText: "ADD16" }).hover();
  await site.sees("#c .partner", "total = ");
  await page.locator("#c .cm-line", { hasText: "read_out" }).hover();
  await site.sees("#editor .partner", "READ OUT");
  assert.doesNotMatch(await site.text("#editor .partner"), /WRITE IN|GIVE UP/);

  await site.type(SUM.join("\n").replace("#8", "#9"));
  await site.sees("#c .cm-line", "+ 9;");
  await site.type("DO NOTE <b>bold</b>\nDO []1 <- #1\nDO GIVE UP");
  await site.sees("#c-refusal", /main\.schrodie:2.*cats/);
  await site.type("DO NOTE <b>bold</b>\nDO GIVE UP");
  await site.sees("#c .cm-line", "// <b>bold</b>");
  assert.equal(await site.text("#c-refusal"), "");
  await site.press("Close the C");
  assert.ok(await page.locator("#c").isHidden());
});

scenario("a click on the C of the tour leads to the file that it came from", async (site, page) => {
  await site.visit();
  await site.press("Show as C");
  await page.locator("#c .cm-line", { hasText: "return unvisited &" }).click();
  await site.sees('.tab[aria-current="true"]', "weigh.schrodie");
  await site.sees("#editor .partner", "AND64");
});
