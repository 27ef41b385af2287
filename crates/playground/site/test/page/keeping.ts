import assert from "node:assert/strict";
import { Playground, fragmentOf, program, scenario } from "../browser";

// Links and saved work of version 1 must open for ever. Do not change these.
const LINK = "#v1.TY7BCoJAFEV_5XHXg1C0mp3gEEKkmNYiXUz6rIFplBkXhfjvYRC0vBw4585w-smQGI1z3EGgN5YD5HX-ER2F9uGHzjAEJn5NkEgyuhRpqSg9UrSpXZJRoeKEsqr87vyg4pOifXpWVOW1g4A1N6_9G7LXNvDSCAzjZAYXIGd0RltuV_NfS_v7egS7LZpl-QA";
const STORED = String.raw`{"version":1,"savedAt":1700000000000,"program":{"name":"kept","files":[{"name":"a.schrodie","text":"DO READ OUT #9\nDO GIVE UP\n","library":false}],"options":{"dialect":"schrodie","politeness":false}}}`;

scenario("version 1 of links and saved work opens, and what is unreadable is left alone", async (site, page) => {
  await site.visit();
  const others = { "schrodie.program.newer": '{"version":2}', "schrodie.program.broken": "{" };
  await page.evaluate((entries) => {
    localStorage.clear();
    Object.assign(localStorage, entries);
  }, { "schrodie.program.kept": STORED, ...others });
  await site.visit();
  assert.equal(await site.run(), "9\n");
  await site.visit(LINK);
  await site.sees(".cm-line", "WRITE IN");
  assert.equal(await site.run(), "42\n");
  await site.press("Programs");
  await site.sees("#saved-list", "2 more cannot be read");
  page.once("dialog", (dialog) => dialog.accept());
  await site.press("Delete pinned");
  assert.deepEqual(await page.evaluate("({ ...localStorage })"), { "schrodie.program.kept": STORED, ...others });
});

scenario("work survives a reload, an example and another tab", async (site, page) => {
  await site.visit();
  await site.type("DO NOTE mine");
  await site.visit();
  await site.sees(".cm-line", "mine");
  const other = new Playground(await page.context().newPage());
  await other.visit();
  await other.type("DO NOTE theirs");
  await page.waitForFunction(() => Object.values(localStorage).join().includes("theirs"));
  await site.type("DO NOTE ours");
  await site.sees("#notice span", "saved as a copy");
  await site.press("Programs");
  await site.press("tour");
  await site.sees("#saved", "Saved");
  const saved = await page.evaluate(() => Object.values(localStorage) as string[]);
  assert.deepEqual(saved.map((value) => /theirs|ours"/.exec(value)?.[0] ?? "").sort(), ["", 'ours"', "theirs"]);
});

scenario("a shared link carries the program and its options", async (site, page) => {
  await site.visit(program(["DO WRITE IN .1", "DO READ OUT .1", "DO GIVE UP"]));
  await site.press("Options");
  await page.getByLabel("First lines of input").fill("17");
  await page.keyboard.press("Escape");
  await site.press("Share");
  const link = await page.getByLabel("Link to this program").inputValue();
  await page.evaluate("localStorage.clear()");
  await page.goto("about:blank");
  await site.visit(new URL(link).hash);
  assert.equal(await site.run(), "17\n");
});

scenario("the option for threads is saved and shared", async (site, page) => {
  const threads = page.getByLabel("Threads");
  await site.visit(LINK);
  await site.press("Options");
  assert.equal(await threads.isChecked(), false);
  await threads.check();
  await page.keyboard.press("Escape");
  await page.waitForFunction(() => Object.values(localStorage).join().includes('"threads":true'));
  await site.press("Share");
  const link = await page.getByLabel("Link to this program").inputValue();
  await page.evaluate("localStorage.clear()");
  await page.goto("about:blank");
  await site.visit(new URL(link).hash);
  await site.sees(".cm-line", "WRITE IN");
  await site.press("Options");
  assert.equal(await threads.isChecked(), true);
});

scenario("a bad link gets a message, and changes nothing", async (site) => {
  await site.visit(program(["DO NOTE mine"]));
  for (const [link, message] of [
    [LINK.slice(0, -20), "damaged"],
    [`#v1.${"A".repeat(100_000)}`, "too large"],
    [fragmentOf({ ...program([]), files: [] }), "damaged"],
    [fragmentOf(program([" ".repeat(3_000_000)])), "too large"],
    [fragmentOf({ ...program([]), options: { linker: "ld" } }), "damaged"],
    ["#v2.AAAA", "newer version"],
  ]) {
    await site.visit(link);
    await site.sees("#notice span", message);
  }
  await site.sees(".cm-line", "mine");
});

scenario("without storage the page says so, and still runs programs", async (site, page) => {
  await page.addInitScript(`Object.defineProperty(window, "localStorage", { get() { throw new Error("denied"); } })`);
  await site.visit(LINK);
  await site.sees("#notice span", "full or unavailable");
  assert.equal(await site.run(), "42\n");
});

scenario("when storage is full, edits are not left without asking, and are saved once there is room", async (site, page) => {
  await site.visit(program(["DO NOTE saved"]));
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller one may still fit.
      }
    }
  });
  const edit = `DO NOTE ${"unsaved ".repeat(20)}`;
  await site.type(edit);
  await site.sees("#saved", "Not saved");
  assert.match(await page.evaluate(() => Object.values(localStorage).filter((value: string) => value.includes("NOTE")).join()), /NOTE saved/);
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await site.press("Programs");
  await site.press("tour");
  await asked;
  await site.sees(".cm-line", "unsaved");
  await page.keyboard.press("Escape");
  await page.evaluate(() => {
    for (const key of Object.keys(localStorage)) if (key.startsWith("filler")) localStorage.removeItem(key);
  });
  await site.type(`${edit} until now`);
  await site.sees("#saved", "Saved in this browser");
  await site.visit();
  await site.sees(".cm-line", "until now");
});
