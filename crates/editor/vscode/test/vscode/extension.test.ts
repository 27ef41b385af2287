import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { SCHRODIE, TOUR } from "../paths";
import { ATTEMPT, Workbench, eventually, write } from "./workbench";

const FILES = {
  "toggle.i": "(1) DO READ OUT #1 PLEASE READ OUT #2\nDON'T READ OUT #3\nDO GIVE UP",
  "hover.schrodie": "DO ;;2 <- #3\nDO ;;2 SUB #1 <- #77\nPLEASE ::20 <- #99\nDO GIVE UP",
  "back.schrodie": "DO .1 <- #41\nDO .2 <- .1\nPLEASE .1 <- #42\nDO GIVE UP",
  "shown.schrodie": "DO READ OUT #12\nDO GIVE UP",
  "swatch.i": "DO .1 <- #238\nDO GIVE UP",
  "swatch.schrodie": "DO .1 <- #238\nDO GIVE UP",
  "swatch.txt": "DO .1 <- #238\nDO GIVE UP",
  "broken.i": "DO (5) NEXT\nDO GIVE UP",
  "five.i": "(5) DO RESUME #1",
  "hello.schrodie": "DO READ OUT #4242\nDO GIVE UP",
};

const home = mkdtempSync(join(tmpdir(), "schrodie-"));
const folder = join(home, "folder");
const code = new Workbench(home);

before(async () => {
  cpSync(TOUR, join(folder, "warnsdorff"), { recursive: true });
  for (const [name, text] of Object.entries(FILES)) {
    // A folder each, or they would be taken for the files of one program.
    write(join(folder, name.replace(".", "-"), name), text);
  }
  code.setExecutable(join(home, "missing"));
  await code.start();
  await code.openFolder(folder);
});

// For finding out why a test failed.
afterEach((context) => code.page.screenshot({ path: `out/vscode/${context.name.replace(/\W+/g, "-")}.png` }));

after(async () => {
  await code.stop();
  rmSync(home, { recursive: true, maxRetries: 5 });
});

async function debugUntil(name: string, line: number): Promise<void> {
  await code.open(name, line);
  await code.page.keyboard.press("F9");
  await code.editor(name).locator(".codicon-debug-breakpoint").waitFor();
  await code.page.keyboard.press("F5");
  await code.stopped();
}

async function stopDebugging(): Promise<void> {
  await code.page.keyboard.press("Shift+F5");
  await code.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
}

// This comes first: it leaves the setting right for the others.
test("a missing executable is reported, and correcting the setting needs no reload", async () => {
  const { page } = code;
  await code.open("broken.i");
  await page.locator(".notification-toast", { hasText: "Cannot run" }).waitFor();
  await page.keyboard.press("F5");
  const dialog = page.locator(".monaco-dialog-box");
  assert.match(await dialog.innerText(), /Cannot run ".*missing".*schrodie\.path/);
  await dialog.getByRole("button", { name: "Cancel" }).click();

  code.setExecutable(SCHRODIE);
  await code.editor("broken.i").locator(".squiggly-error").waitFor({ state: "attached" });
  await code.open("hello.schrodie");
  await page.keyboard.press("F5");
  await page.locator(".repl .monaco-list-row", { hasText: "4242" }).waitFor();
  await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
});

test("the language server hears of changes to schrodie.json", async () => {
  const error = code.editor("broken.i").locator(".squiggly-error");
  await code.open("broken.i");
  await error.waitFor({ state: "attached" });
  const project = { programs: [{ files: ["broken.i"], libs: ["../five-i/five.i"] }] };
  await eventually(async () => {
    write(join(folder, "broken-i/schrodie.json"), JSON.stringify(project));
    await error.waitFor({ state: "detached", ...ATTEMPT });
  });

  // This is well-formed JSON, so only our server can object to it.
  write(join(folder, "broken-i/schrodie.json"), JSON.stringify({ programs: [{ files: ["broken.i"], dialect: 3 }] }));
  await code.page.keyboard.press("ControlOrMeta+Shift+m");
  await code.page.locator(".markers-panel .monaco-list-row", { hasText: "dialect" }).waitFor();
});

test("Ctrl+/ turns statements off, and on again", async () => {
  const press = async (expected: string[]) => {
    await code.page.keyboard.press("ControlOrMeta+/");
    await eventually(async () => assert.deepEqual(await code.lines("toggle.i"), expected));
  };
  const [first, second, third] = FILES["toggle.i"].split("\n");
  await code.open("toggle.i");
  await press(["(1) DO NOT READ OUT #1 PLEASE NOT READ OUT #2", second, third]);
  await press([first, second, third]);

  await code.page.keyboard.press("ArrowDown");
  await press([first, "DO READ OUT #3", third]);
  await press([first, second, third]);

  await code.page.keyboard.press("ControlOrMeta+a");
  await press(["(1) DO ¬ READ OUT #1 PLEASE ¬ READ OUT #2", second, "DO ¬ GIVE UP"]);
  await press([first, second, third]);
});

test("a constant gets no colour swatch", async () => {
  const swatches = (name: string) => code.editor(name).locator(".colorpicker-color-decoration");
  for (const name of ["swatch.i", "swatch.schrodie"]) {
    await code.open(name);
    await code.command("View: Split Editor Right");
    // Plain text does get one. It was opened later, so by then the source would have had its own.
    await code.open("swatch.txt");
    await swatches("swatch.txt").waitFor();
    assert.equal((await code.lines(name))[0], "DO .1 <- #238");
    assert.equal(await swatches(name).count(), 0);
    await code.command("View: Close Editor Group");
  }
});

test("Show as C opens the program beside its source, and follows an edit that is not saved", async () => {
  const line = (text: RegExp) => code.page.locator('.monaco-editor[data-uri^="schrodie-c:"] .view-line', { hasText: text });
  await code.open("shown.schrodie");
  await code.command("SCHRODIE: Show as C");
  await line(/read_out\(12\);/).waitFor();
  await code.page.keyboard.press("End");
  await code.page.keyboard.insertText("3");
  await line(/read_out\(123\);/).waitFor();
  await code.command("View: Close Editors in Other Groups");
});

test("a debug hover shows the variable or the element", async () => {
  const { page } = code;
  await debugUntil("hover.schrodie", 4);
  const hovers = [
    [";;2", /77 0 0/],
    ["SUB", /77 \(0x4d/],
    ["::20", /99 \(0x63/],
  ] as const;
  for (const [token, value] of hovers) {
    await eventually(async () => {
      await page.mouse.move(0, 0);
      await page.keyboard.press("Escape");
      await code.pointAt("hover.schrodie", token);
      await page.locator(".debug-hover-widget", { hasText: value }).waitFor(ATTEMPT);
    });
  }
  await stopDebugging();
});

test("the toolbar steps back, and the console answers why", async () => {
  const { page } = code;
  await debugUntil("back.schrodie", 4);
  const scalar = (text: RegExp) => page.locator(".debug-variables .monaco-list-row", { hasText: text });
  await scalar(/\.1.*\b42\b/).waitFor();
  await page.locator(".debug-toolbar").getByRole("button", { name: "Step Back" }).click();
  await scalar(/\.1.*\b41\b/).waitFor();
  await code.command("Debug Console: Focus on Debug Console View");
  await page.keyboard.insertText("why .2");
  await page.keyboard.press("Enter");
  await page.locator(".repl .monaco-list-row", { hasText: /back\.schrodie:2.*\.1 = 41/s }).waitFor();
  await stopDebugging();
});

test("F5 on the tour stops at a breakpoint, where ::20 can be read", async () => {
  const lines = readFileSync(join(TOUR, "tour.schrodie"), "utf8").split("\n");
  await debugUntil("tour.schrodie", lines.findIndex((text) => text.includes("(CHOOSE) NEXT")) + 1);
  // Every square is unvisited but the first, which is the 29th.
  const unvisited = (1n << 64n) - 1n - (1n << 28n);
  const row = code.page.locator(".debug-variables .monaco-list-row", { hasText: "::20" });
  await eventually(async () => {
    // The list draws only the rows in view.
    await code.page.locator(".debug-variables").hover(ATTEMPT);
    if ((await row.count()) === 0) await code.page.mouse.wheel(0, 100);
    assert.match(await row.innerText({ timeout: 500 }), new RegExp(`\\b${unvisited}\\b`));
  });
  await stopDebugging();
});
