// The built site in headless Chromium, served from a path that is not the root.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { type Browser, type BrowserContextOptions, type Page, chromium } from "playwright-core";
import type { Program } from "../src/program";
import type { Options } from "../src/protocol";
import { serve } from "../tools/server";
import { PATIENCE_MS, onPath } from "./machine";

let browser: Browser;
let host: Awaited<ReturnType<typeof serve>>;

before(async () => {
  host = await serve(0, "/some/path/");
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  browser = await chromium.launch({ executablePath: onPath("chromium"), args });
});

after(async () => {
  await browser?.close();
  host?.server.close();
});

export function fragmentOf(value: unknown): string {
  return `#v1.${deflateRawSync(JSON.stringify(value)).toString("base64url")}`;
}

export function program(lines: string[], options: Options = {}): Program {
  const files = [{ name: "main.schrodie", text: `${lines.join("\n")}\n`, library: false }];
  return { name: "test", files, options: { dialect: "schrodie", politeness: false, ...options } };
}

export class Playground {
  constructor(readonly page: Page) {}

  async visit(link: string | Program = ""): Promise<void> {
    await this.page.goto(host.url + (typeof link === "string" ? link : fragmentOf(link)));
    await this.sees("#memory", /MiB/);
  }

  async press(name: string | RegExp): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).first().click();
  }

  async sees(selector: string, text: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  async text(selector: string): Promise<string> {
    return (await this.page.locator(selector).allTextContents()).join("\n");
  }

  async type(text: string): Promise<void> {
    await this.page.getByLabel("Source code").fill(text);
  }

  /** The text of the file that is shown, if it fits on the screen. */
  async source(): Promise<string> {
    return this.text(".cm-line");
  }

  /** Chooses something in the Programs menu. */
  async choose(name: string | RegExp): Promise<void> {
    await this.press("Programs");
    await this.page.locator("#programs").getByRole("button", { name, exact: true }).first().click();
  }

  async setOption(label: string, value: string): Promise<void> {
    await this.press("Options");
    const field = this.page.locator("#options").getByLabel(label);
    await (label === "Numerals" ? field.selectOption(value) : field.fill(value));
    await this.page.keyboard.press("Escape");
  }

  async send(line: string): Promise<void> {
    await this.sees("#status", "Waiting for input");
    await this.page.keyboard.type(`${line}\n`);
  }

  /** Every program that is saved. */
  async saved(): Promise<Program[]> {
    const entries = await this.page.evaluate(() => Object.entries(localStorage) as [string, string][]);
    const programs = entries.filter(([key]) => key.startsWith("schrodie.program."));
    return programs.map(([, value]) => (JSON.parse(value) as { program: Program }).program).sort((a, b) => a.name.localeCompare(b.name));
  }

  async otherTab(): Promise<Playground> {
    const other = new Playground(await this.page.context().newPage());
    await other.visit();
    return other;
  }

  /** Runs the program to its end, and gives the output. */
  async run(): Promise<string> {
    await this.press("Run");
    await this.sees("#status", "Finished");
    return this.text("#output");
  }
}

/** A test with storage of its own. It also fails if the page throws, or asks for anything outside the site. */
export function scenario(name: string, body: (site: Playground, page: Page) => Promise<void>, options: BrowserContextOptions = {}): void {
  test(name, async () => {
    const context = await browser.newContext({ reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(host.url) || faults.push(request.url()));
    try {
      const page = await context.newPage();
      await body(new Playground(page), page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}
