import assert from "node:assert/strict";
import { fragmentOf, program, scenario } from "../browser";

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
  await page.addInitScript("sessionStorage.clear()");
  await site.visit();
  assert.equal(await site.run(), "9\n");
  await site.visit(LINK);
  await site.sees(".cm-line", "WRITE IN");
  assert.equal(await site.run(), "42\n");
  await site.press("Programs");
  await site.sees("#saved-list", "2 more cannot be read");
  await site.press("Delete pinned");
  page.once("dialog", (dialog) => dialog.accept());
  await site.press("Erase pinned");
  assert.deepEqual(await page.evaluate("({ ...localStorage })"), { "schrodie.program.kept": STORED, ...others });
});

scenario("work that was stored with a seed that is not whole opens without it", async (site, page) => {
  await site.visit();
  await page.evaluate((value) => localStorage.setItem("schrodie.program.kept", value), STORED.replace('"options":{', '"options":{"seed":1.00000001,'));
  const other = await site.otherTab();
  await other.sees("#notice span", "seed 1.00000001");
  assert.equal(await other.run(), "9\n");
});

scenario("an example is saved once it is changed, and the browser is asked to keep it", async (site, page) => {
  await page.addInitScript("navigator.storage.persist = async () => (window.hasAsked = true)");
  await site.visit();
  assert.deepEqual(await site.saved(), []);
  await site.type("DO NOTE mine");
  assert.equal(await page.evaluate("window.hasAsked"), true);
  await site.choose("Warnsdorff's tour");
  await site.sees(".cm-line", "Warnsdorff");
  await site.press("Programs");
  await site.sees("#programs", "Safari");
  await site.press("tour");
  assert.equal(await site.source(), "DO NOTE mine");
});

scenario("tabs follow each other", async (site) => {
  await site.visit(program(["DO NOTE mine"]));
  const other = await site.otherTab();
  await other.type("DO NOTE theirs");
  await site.sees(".cm-line", "theirs");
  await site.press("Add a file");
  await other.sees(".tab", "new.schrodie");
  await other.type("DO NOTE ours");
  await site.press("main.schrodie");
  await site.sees(".cm-line", "ours");
  assert.equal((await site.saved()).length, 1);
});

scenario("a tab that has missed a change saves a copy with a name of its own", async (site, page) => {
  await site.visit(program(["DO NOTE mine"]));
  // A page gets no event for what it stores itself.
  await page.evaluate(() => {
    for (const [key, value] of Object.entries(localStorage) as [string, string][]) localStorage.setItem(key, value.replace("mine", "theirs"));
  });
  await site.type("DO NOTE ours");
  await site.sees("#notice span", "saved as a copy, “test-2”");
  assert.deepEqual((await site.saved()).map(({ name, files }) => [name, files[0].text]), [["test", "DO NOTE theirs\n"], ["test-2", "DO NOTE ours"]]);
  assert.equal(await page.getByLabel("Program name").inputValue(), "test-2");
});

scenario("undo outlasts choosing the same program, a visit to another, and a reload", async (site, page) => {
  await site.visit(program(["DO NOTE mine"]));
  const detours = [
    () => site.choose("test"),
    async () => {
      await site.choose("Lesson 1: Hello, world");
      await site.choose("test");
    },
    () => site.visit(),
  ];
  for (const detour of detours) {
    await site.type("");
    await detour();
    await page.getByLabel("Source code").press("Control+z");
    assert.equal(await site.source(), "DO NOTE mine\n");
  }
});

scenario("a name that is being typed outlasts a reload", async (site, page) => {
  await site.visit(program(["DO GIVE UP"]));
  await page.getByLabel("Program name").fill("half a na");
  await site.visit();
  await site.press("File");
  await page.getByLabel("File name").fill("half.sch");
  await site.visit();
  assert.deepEqual([await page.getByLabel("Program name").inputValue(), await site.text("#tabs .tab")], ["half a na", "half.sch"]);
});

scenario("New program always makes another", async (site, page) => {
  await site.visit();
  await site.choose("New program");
  await page.getByLabel("Program name").fill("first");
  await site.choose("New program");
  assert.deepEqual((await site.saved()).map(({ name }) => name), ["first", "untitled"]);
});

scenario("a link opens with the punctuation of its sentence after it", async (site) => {
  for (const [number, after] of [".", ").", ",", "%3E"].entries()) {
    await site.visit(fragmentOf(program([`DO NOTE link ${number}`])) + after);
    await site.sees(".cm-line", `link ${number}`);
  }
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
  await site.press("Warnsdorff's tour");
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
