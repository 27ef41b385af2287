// What the page shows is true.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { program, scenario } from "../browser";

const FORTY_LINES = Array.from({ length: 40 }, (_, index) => `DO READ OUT #${index}`);

function hiddenBelow(page: Page): Promise<number> {
  return page.locator("#output").evaluate((pane) => pane.scrollHeight - pane.scrollTop - pane.clientHeight);
}

function scrollsSideways(page: Page, selector: string): Promise<boolean> {
  return page.locator(selector).first().evaluate((pane) => pane.scrollWidth > pane.clientWidth);
}

scenario("at a pause and at an error the end of the output is in view", async (site, page) => {
  await site.visit(program([...FORTY_LINES, "DO .1 <- #1", ...FORTY_LINES, "DO RETRIEVE .1"]));
  await page.getByLabel("Source code").press("Control+Home");
  for (let line = 0; line < 40; line++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("F9");
  await site.press("Run");
  await site.sees("#status", "Paused");
  assert.ok((await hiddenBelow(page)) < 2);
  await site.press("Continue");
  await site.sees("#status", "Failed");
  assert.ok((await hiddenBelow(page)) < 2);
});

scenario("variables are current while a program waits, and gone while it runs", async (site, page) => {
  await site.visit(program(["DO .1 <- #5", "DO WRITE IN .2", "DO COME FROM (1)", "(1) DO .1 <- #6"]));
  await site.press("Step");
  await site.sees("#status", "Paused");
  await site.press("Continue");
  await site.sees(".item", /^\.15101$/);
  await site.send("1");
  await page.locator("#variables").waitFor({ state: "hidden" });
  assert.equal(await site.text("#status"), "Running");
});

scenario("links, the current line and breakpoints follow their statements through an edit", async (site, page) => {
  await site.visit(program(["DO .1 <- #1", "DO .2 <- #2", "DO .3 <- #3", "DO RETRIEVE .1"]));
  await site.press("Step");
  await site.sees("#status", "Paused");
  await page.getByLabel("Source code").focus();
  await page.keyboard.type("DO .1 <- #9\n");
  assert.equal(await site.text(".current-line"), "DO .1 <- #1");
  await page.locator(".cm-line", { hasText: ".3" }).click();
  await page.keyboard.press("F9");
  await site.press("Continue");
  await site.sees(".current-line", "DO .3 <- #3");
  await site.press("Continue");
  await site.sees(".message.error .link", "main.schrodie:5");
  await site.press("Format");
  await page.getByLabel("Source code").press("Control+Home");
  await page.keyboard.press("Enter");
  await site.press("main.schrodie:6");
  assert.match(await site.text(".failed-line"), /RETRIEVE/);
  await site.type("DO GIVE UP\n".repeat(8));
  await site.sees(".message.error .link", "has changed");
  assert.equal(await page.locator(".failed-line").count(), 0);
});

scenario("a message about the program goes when the program changes", async (site) => {
  await site.visit(program(["        DO GIVE UP"]));
  for (const [action, message] of [["Share", /link/], ["Format", /changed nothing/], ["Make polite", /No PLEASE/]] as const) {
    await site.type("        DO GIVE UP\n");
    await site.press(action);
    await site.sees("#notice span", message);
    await site.type("DO   GIVE UP");
    assert.equal(await site.text("#notice"), "");
  }
});

scenario("a result keeps the input that gave it", async (site) => {
  await site.visit(program(["DO WRITE IN .1", "DO READ OUT .1", "DO GIVE UP"], { args: ["1"] }));
  await site.run();
  await site.setOption("First lines of input", "2");
  await site.sees("#stale:visible", "changed");
  assert.equal(await site.text("#given"), "Input from Options: 1");
  assert.equal(await site.run(), "2\n");
  assert.equal(await site.text("#given"), "Input from Options: 2");
});

scenario("Step goes on, an open array stays open, and the focus stays at hand after input", async (site, page) => {
  await site.visit(program(["DO ,1 <- #3", "DO ,1 SUB #2 <- #7", "DO WRITE IN .1 + .2", "DO WRITE IN .1", "DO GIVE UP"]));
  for (const line of [1, 2]) {
    await site.press("Step");
    await site.sees("#stack", `main.schrodie:${line}`);
  }
  await page.locator("summary", { hasText: ",1" }).click();
  await site.press("Step");
  await site.sees("details[open] > div.item", "7111");
  await site.press("Step");
  await site.send("1\n2");
  await site.sees("#status", "Paused");
  assert.equal(await site.text(":focus"), "In");
  await site.press("Continue");
  await site.send("3");
  await site.sees("#status", "Finished");
  assert.equal(await page.evaluate("document.activeElement.id"), "output");
});

scenario("wide output and carets scroll", async (site, page) => {
  await site.visit(program(["DO .1 <- #200", "DO (PUTNUM) NEXT", "DO GIVE UP"]));
  await site.run();
  assert.equal(await scrollsSideways(page, "#output"), true);
  await site.type(`${" ".repeat(80)}DO (1) NEXT`);
  await site.press("Run");
  await site.sees(".message pre", "^^^");
  assert.equal(await scrollsSideways(page, ".message pre"), true);
});

scenario("a loop that prints a large array comes a slice at a time, and can be stopped", async (site, page) => {
  await page.addInitScript(`{
    const { set } = Object.getOwnPropertyDescriptor(Worker.prototype, "onmessage");
    window.largest = 0;
    Object.defineProperty(Worker.prototype, "onmessage", { set(handler) {
      set.call(this, (event) => {
        largest = Math.max(largest, event.data.result?.output?.length ?? 0);
        handler(event);
      });
    } });
  }`);
  await site.visit(program(["DO ,1 <- #60000", "DO ,1 SUB #1 <- #126", "DO COME FROM (1)", "(1) DO READ OUT ,1"]));
  await site.press("Run");
  await site.sees("#cut:visible", "dropped");
  await site.press("Stop");
  await site.sees("#status", "Stopped");
  assert.equal(await page.evaluate("largest"), 60_000);
});
