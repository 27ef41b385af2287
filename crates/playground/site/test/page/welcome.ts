import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { DIST } from "../../tools/paths";
import { program, scenario } from "../browser";

scenario("the first screen says what it is, in under 1 MB, and leads through the lessons", async (site, page) => {
  const loaded = new Set<string>();
  page.on("request", (request) => loaded.add(request.url().endsWith("/") ? "index.html" : basename(request.url())));
  await site.visit();
  await site.sees("#welcome", /INTERCAL is .* this page/);
  await site.sees("#about", "knight");
  await site.sees('.tab[aria-current="true"]', "tour.schrodie");
  const bytes = [...loaded].reduce((sum, name) => sum + gzipSync(readFileSync(join(DIST, name))).length, 0);
  assert.ok(bytes < 1_000_000, `${bytes} bytes`);
  assert.deepEqual([...loaded].filter((name) => name.startsWith("manual")), []);

  await site.press("Start the first lesson");
  assert.equal(await site.run(), "Hello, world!\n");
  for (let lesson = 2; lesson <= 7; lesson++) {
    await site.press("Next");
    await site.sees("#about", `Lesson ${lesson}`);
    await site.sees(".cm-line", `Lesson ${lesson}`);
    await site.sees("#problems", "No problems");
  }
  await site.visit();
  await site.press("Read the guide");
  await site.sees("#page h1", "From an empty folder");
});

scenario("the manual is read in the page, its links lead on, and an error leads to its explanation", async (site, page) => {
  await site.visit(program(["DO RETRIEVE .1"]));
  await site.press("Manual");
  await page.locator("#page").getByRole("link", { name: "the library" }).last().click();
  await site.sees("#page", "PUTTEXT");
  await site.sees('#chapters [aria-current="true"]', "Library");
  await site.press("Language");
  await site.sees("#page", "COME FROM");
  await site.press("Close");
  await site.press("Run");
  await site.press("Explain E436");
  const heading = page.locator("#page h2", { hasText: "E436" });
  await heading.waitFor();
  const [pane, box] = [await page.locator("#page").boundingBox(), await heading.boundingBox()];
  assert.ok(pane && box && Math.abs(box.y - pane.y) < 40);
});

scenario("an example says what it reads, and input is echoed", async (site) => {
  await site.visit();
  await site.choose("A tour of any board");
  await site.press("Run");
  await site.sees("#wanted", "rows");
  await site.send("6");
  await site.sees("#wanted", "columns");
  await site.send("7");
  await site.sees("#move-count", "42 of 42");
  assert.equal(await site.text("#output kbd"), "6\n7\n");
});

scenario("End input first sends what was typed", async (site, page) => {
  await site.visit();
  await site.choose("Lesson 5: Text in and out");
  await site.press("Run");
  await page.getByLabel("The program wants text").fill("quiet");
  await site.press("End input");
  await site.sees("#status", "Finished");
  assert.equal(await site.text("#output"), "quietQUIET");
});

scenario("advice names the page's controls, and no flag or variable", async (site) => {
  for (const [lines, options, advice] of [
    [["DO .1 <- #1", "DO .1 <- #1", "DO .1 <- #1", "DO GIVE UP"], { politeness: true }, "Make polite"],
    [["DO RESUME #0"], {}, "SCHRODIE dialect (under Options)"],
    [["DO WRITE IN .1"], { args: ["70000"] }, "70000"],
    [["DO WRITE IN :1"], { args: ["5000000000"] }, "SCHRODIE dialect (under Options)"],
    [["DO ::1 <- #1"], {}, "SCHRODIE dialect (under Options)"],
    [["DO COME FROM (1)", "DO COME FROM (1)", "(1) DO GIVE UP"], {}, "Threads (under Options)"],
    [["DO GO BACK"], {}, "Threads (under Options)"],
    [['DO READ OUT "hello"'], {}, "array"],
    [["DO ;1 <- #60000 BY #60000"], {}, "limit"],
  ] as const) {
    await site.visit({ ...program([...lines], { dialect: "classic", ...(options as object) }), name: lines[0] });
    await site.sees(".cm-line", lines[0]);
    await site.press("Run");
    await site.sees("#status", /Failed|Did not compile/);
    const messages = await site.text("#messages");
    assert.ok(messages.includes(advice), messages);
    assert.doesNotMatch(messages, /--[a-z]|SCHRODIE_|`schrodie |schrodie\.json/);
  }
});
