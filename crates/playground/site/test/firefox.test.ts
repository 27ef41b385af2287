// The main path in Firefox. Playwright drives only its own build of that, so this uses Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { type Page, launch } from "puppeteer-core";
import { serve } from "../tools/server";
import { PATIENCE_MS, onPath } from "./machine";

async function sees(page: Page, selector: string, text: string): Promise<void> {
  await page.waitForFunction((selector, text) => document.querySelector(selector)?.textContent.includes(text), {}, selector, text);
}

test("Firefox runs the tour, saves and shares", async (context) => {
  const host = await serve(0, "/");
  context.after(() => host.server.close());
  // With no look-up of names, the browser reaches nothing but the site.
  const extraPrefsFirefox = { "network.dns.disabled": true, "ui.prefersReducedMotion": 1 };
  const browser = await launch({ browser: "firefox", executablePath: onPath("firefox-esr"), extraPrefsFirefox, timeout: PATIENCE_MS });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.setViewport({ width: 1280, height: 760 });

  await page.goto(host.url);
  await sees(page, "#memory", "MiB");
  await page.click("#run");
  await sees(page, "#move-count", "64 of 64");

  await page.focus(".cm-content");
  await page.keyboard.type("DO NOTE mine ");
  await sees(page, "#saved", "Saved in this browser");
  await page.reload();
  await sees(page, "#memory", "MiB");
  await sees(page, ".cm-content", "DO NOTE mine");

  await page.click("#share");
  await page.waitForSelector("#notice input");
  const link = await page.$eval("#notice input", (field) => field.value);
  const stranger = await (await browser.createBrowserContext()).newPage();
  await stranger.goto(link);
  await sees(stranger, "#saved", "Saved in this browser");
  assert.match(await stranger.evaluate(() => Object.values(localStorage).join()), /DO NOTE mine/);
});
