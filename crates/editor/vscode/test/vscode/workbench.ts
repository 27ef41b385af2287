// Real VS Code with the packaged extension: code-server on 127.0.0.1, shown in headless Chromium.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, type Locator, type Page, chromium } from "playwright-core";

/** Long enough for a machine that is busy with other work. Only a failure waits this long. */
const PATIENCE_MS = 120_000;
/** The wait for an action to show its effect, before it is done again. */
export const ATTEMPT = { timeout: 5_000 };

const USER_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "git.enabled": false,
};

function onPath(name: string): string {
  const found = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)).find(existsSync);
  if (!found) throw new Error(`${name} is not on PATH`);
  return found;
}

export function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Repeats an action until it succeeds. VS Code drops input for a part of it that is still loading. */
export async function eventually(action: () => Promise<void>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      await action();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resume) => setTimeout(resume, 200));
    }
  }
}

export class Workbench {
  private server?: ChildProcess;
  private browser?: Browser;
  private address = "";
  page!: Page;

  /** Everything that VS Code and the extension write goes under `home`. */
  constructor(private readonly home: string) {}

  async start(): Promise<void> {
    const { home } = this;
    write(join(home, "data/User/settings.json"), JSON.stringify(USER_SETTINGS));
    const codeServer = onPath("code-server");
    const env = {
      ...process.env,
      // code-server needs the Node.js that was installed beside it.
      PATH: [dirname(codeServer), process.env.PATH].join(delimiter),
      XDG_CONFIG_HOME: join(home, "config"),
      XDG_DATA_HOME: join(home, "share"),
      XDG_CACHE_HOME: join(home, "cache"),
      EXTENSIONS_GALLERY: "{}",
    };
    const folders = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
    execFileSync(codeServer, [...folders, "--install-extension", "schrodie.vsix"], { env });

    const disabled = ["telemetry", "update-check", "workspace-trust", "proxy"].map((name) => `--disable-${name}`);
    const options = [...folders, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...disabled];
    // In a process group of its own, so that `stop` reaches all that it starts.
    const server = spawn(codeServer, options, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    this.server = server;
    // Ctrl-C does not reach that group.
    process.once("exit", () => server.kill());
    this.address = await new Promise((resolve, reject) => {
      server.on("exit", (status) => reject(new Error(`code-server exited with ${status}`)));
      createInterface(server.stdout).on("line", (line) => {
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line);
        if (address) resolve(address[1]);
      });
    });
    this.browser = await chromium.launch({
      executablePath: onPath("chromium"),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1400, height: 1000 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null && this.server.signalCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
  }

  setExecutable(path: string): void {
    write(join(this.home, "data/Machine/settings.json"), JSON.stringify({ "schrodie.path": path }));
  }

  async openFolder(folder: string): Promise<void> {
    await this.page.goto(`${this.address}/?folder=${encodeURIComponent(folder)}`);
    await this.page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
  }

  /** Types in the quick pick, and takes the row with this label. */
  private async pick(text: string, label: string): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(text, ATTEMPT);
      await this.page.locator(".quick-input-list").getByText(label, { exact: true }).first().click(ATTEMPT);
    });
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  /** Opens a file of the folder with the cursor on a line, counted from 1. */
  async open(name: string, line = 1): Promise<void> {
    await this.pick(`${name}:${line}`, name);
    await this.editor(name).and(this.page.locator(".focused")).waitFor();
  }

  editor(name: string): Locator {
    return this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${name}"]`);
  }

  /** The lines that an editor shows, from the top. */
  async lines(name: string): Promise<string[]> {
    const lines = await this.editor(name)
      .locator(".view-line")
      .evaluateAll((all) => all.map((line) => ({ top: line.getBoundingClientRect().top, text: line.textContent ?? "" })));
    return lines.sort((a, b) => a.top - b.top).map(({ text }) => text.replaceAll("\u00a0", " "));
  }

  /** Moves the mouse to the last character of a text in an editor. Its tokens and the theme decide where spans start. */
  async pointAt(name: string, text: string): Promise<void> {
    const line = this.editor(name).locator(".view-line", { hasText: text }).first();
    const { x, y } = await line.evaluate((element, wanted) => {
      const texts = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      let offset = (element.textContent ?? "").indexOf(wanted) + wanted.length - 1;
      for (let node = texts.nextNode(); node; node = texts.nextNode()) {
        const length = node.textContent?.length ?? 0;
        if (offset < length) {
          const range = element.ownerDocument.createRange();
          range.setStart(node, offset);
          range.setEnd(node, offset + 1);
          const box = range.getBoundingClientRect();
          return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
        }
        offset -= length;
      }
      throw new Error(`the line lacks ${wanted}`);
    }, text);
    await this.page.mouse.move(x, y);
  }

  /** Waits until the debugger has stopped, and shows where. */
  async stopped(): Promise<void> {
    await this.page.locator(".debug-top-stack-frame-line").waitFor({ state: "attached" });
  }
}
