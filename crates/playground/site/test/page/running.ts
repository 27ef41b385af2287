import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../../tools/paths";
import { program, scenario } from "../browser";

scenario("a first visit runs the tour with one click, and the board plays it", async (site, page) => {
  await site.visit();
  assert.equal(await site.run(), readFileSync(join(REPOSITORY, "examples/warnsdorff/e4.out"), "utf8"));
  await site.sees("#move-count", /^([2-9]|\d\d) of 64/);
  await page.getByRole("slider").fill("10");
  assert.equal(await page.locator("#squares circle").count(), 10);
}, { reducedMotion: "no-preference" });

scenario("a flood of output is cut, and can be paused and stopped", async (site) => {
  await site.visit(program(["DO COME FROM (1)", "(1) DO READ OUT #12345"]));
  await site.press("Run");
  await site.sees("#cut", "dropped");
  await site.press("Pause");
  await site.sees("#status", "Paused");
  assert.equal(await site.text("#output"), "12345\n".repeat(5_000));
  await site.press("Continue");
  await site.press("Stop");
  await site.sees("#status", "Stopped");
  await site.type("DO READ OUT #1\nDO GIVE UP");
  assert.equal(await site.run(), "1\n");
});

scenario("a program asks for input, and markup stays text", async (site, page) => {
  const markup = "<IMG SRC=X><B>é</B>";
  await site.visit({ ...program([`DO NOTE ${markup}`]), name: markup });
  await site.sees(".cm-line", markup);
  await site.press("Programs");
  await site.sees("#saved-list", markup);
  await site.press("Lesson 5: Text in and out");
  await site.press("Run");
  await page.getByLabel("The program wants text").fill(markup);
  await page.keyboard.press("Enter");
  await site.sees("#output", markup);
  await site.press("End input");
  await site.sees("#status", "Finished");
  assert.equal(await page.locator("img[src=X]").count(), 0);
});

scenario("an error links to its line and shows the stack, and memory is limited", async (site) => {
  await site.visit(program(["DO (BIG) NEXT", "DO GIVE UP", "(BIG) DO ;1 <- #60000 BY #60000"]));
  await site.press("Run");
  await site.sees(".message.error", "222");
  assert.equal(await site.text("#stack .link"), "main.schrodie:3\nmain.schrodie:1");
  assert.equal(await site.text(".message.error .link:not(.explain)"), "main.schrodie:3");
  await site.press("main.schrodie:1");
  await site.sees(".cm-lineNumbers .cm-activeLineGutter", "1");
});

scenario("stepping shows breakpoints, variables, the stack and COME FROM", async (site, page) => {
  await site.visit(program([
    "DO ,1 <- #3",
    "DO .1 <- #5",
    "DO (WORK) NEXT",
    "DO (WORK) NEXT",
    "(1) DO .2 <- #1",
    "(WORK) DO .3 <- #2",
    "DO RESUME #1",
    "DO COME FROM (1)",
    "DO GIVE UP",
  ]));
  const move = async (name: string, line: number): Promise<void> => {
    await site.press(name);
    await site.sees("#stack li:first-child", `main.schrodie:${line}`);
    await site.sees("#status", "Paused");
  };
  await page.locator(".cm-line").nth(2).click();
  await page.keyboard.press("F9");
  await move("Step", 1);
  await move("Continue", 3);
  await site.sees(".current-line", "(WORK) NEXT");
  await site.sees(".item", /^\.15101$/);
  await page.locator("summary", { hasText: ",1" }).click();
  await page.locator("details > div.item").nth(2).waitFor();
  await move("Step in", 6);
  assert.equal(await page.locator("#stack li").count(), 2);
  await move("Step out", 4);
  await move("Step over", 5);
  await site.press("Step in");
  await site.sees("#taken", "main.schrodie:5");
  await site.press("Continue");
  await site.sees("#status", "Finished");
});

scenario("a failed run goes back, and a click on a value says what wrote it", async (site, page) => {
  await site.visit(program([
    "DO .1 <- #2",
    "DO READ OUT .1",
    "DO (TWICE) NEXT",
    "DO ,1 SUB .3 <- #1",
    "(TWICE) DO .2 <- .1",
    "DO (ADD16) NEXT",
    "DO RESUME #1",
  ]));
  const move = async (name: string, line: number): Promise<void> => {
    await site.press(name);
    await site.sees("#stack li:first-child", `main.schrodie:${line}`);
    await site.sees("#status", "Paused");
  };
  await site.press("Run");
  await site.sees("#status", "Failed");
  await page.locator(".item", { hasText: /^\.3/ }).getByRole("button").click();
  await site.sees("#why", /main\.schrodie:6.*\.1 = 2.*in \(TWICE\)/);
  await move("Go there", 6);
  await move("Back in", 5);
  await move("Back out", 3);
  await move("Back over", 2);
  await move("Run backwards", 1);
  await site.sees("#taken", "start of the run");
  await site.press("Continue");
  await site.sees("#status", "Failed");
  assert.equal(await site.text("#output"), "2\n");
});

scenario("a program that needs C is told that it cannot have it", async (site) => {
  await site.visit(program(["DO (UPPER) NEXT", "PLEASE GIVE UP"]));
  await site.press("Run");
  await site.sees("body", "the playground cannot call C");
});

scenario("the numerals, the NEXT limit and the seed can be set, and are kept", async (site) => {
  await site.visit(program(["DO (1) NEXT", "(1) DO (1900) NEXT", "DO READ OUT .1", "DO GIVE UP"]));
  await site.setOption("Numerals", "roman");
  await site.setOption("Seed", "7");
  const output = await site.run();
  assert.match(output, /^[_ \nIVXLCDM]+$/);
  for (const seed of ["-1", "1.5", "1e30", "1.00000001", "7x", "9007199254740993"]) await site.setOption("Seed", seed);
  await site.visit();
  assert.equal(await site.run(), output);
  await site.setOption("NEXT limit", "2000000");
  assert.equal(await site.text("#next-limit-problem"), "This must be a whole number from 1 to 1000000.");
  await site.setOption("NEXT limit", "1");
  await site.press("Run");
  await site.sees(".message.error", "E123");
});

scenario("after a worker has failed, the next run gets a new one", async (site, page) => {
  await site.visit(program(["DO READ OUT #1", "DO GIVE UP"]));
  await site.sees("#problems", "No problems");
  const trap = 'onmessage = () => postMessage({ error: "unreachable", isTrap: true });';
  await page.route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: trap }), { times: 1 });
  await site.press("Run");
  await site.sees(".message.error", "The toolchain failed (unreachable)");
  assert.equal(await site.run(), "1\n");
});
