// Which program is open: examples, links and saved work. Opening one never replaces another.

import { button, byId, dismiss, element, notify, onClick, reporting } from "./dom";
import { fromFragment, toFragment } from "./link";
import { type Program, unusedName } from "./program";
import type { Example } from "./protocol";
import { type Saved, Slot, savedWork } from "./storage";
import { download } from "./toolchain";
import type { Workspace } from "./workspace";

const BLANK: Program = {
  name: "untitled",
  files: [{ name: "main.schrodie", text: "        DO READ OUT #1\n        PLEASE GIVE UP\n", library: false }],
  options: {},
};

function contents({ files, options }: Program): string {
  return JSON.stringify([files, options]);
}

export class Programs {
  private slot = new Slot();
  /** Whether there are edits that storage refused. */
  private isAtRisk = false;
  private examples: Example[] = [];

  constructor(private readonly workspace: Workspace) {
    workspace.on(["edit"], () => (this.isAtRisk = !this.save()));
    onClick("new-program", () => this.add(BLANK));
    onClick("share", () => this.share());
    byId("programs").addEventListener("beforetoggle", () => this.listSaved());
    addEventListener("hashchange", reporting(() => this.followLink()));
    addEventListener("beforeunload", (event) => this.isAtRisk && event.preventDefault());
  }

  async start(): Promise<void> {
    await reporting(() => this.listExamples())();
    await reporting(() => this.followLink())();
    if (this.workspace.files.length === 0) this.openLatest();
  }

  private openLatest(): void {
    const { current } = savedWork();
    const [first] = this.examples;
    if (current) this.open(current);
    else this.add(first ? { name: first.name, ...first.project } : BLANK);
  }

  private mayLeave(): boolean {
    if (this.isAtRisk && !confirm("Your changes could not be saved. Open another program and lose them?")) return false;
    this.isAtRisk = false;
    byId("programs").hidePopover();
    return true;
  }

  private open({ slot, program }: Saved): void {
    if (!this.mayLeave()) return;
    this.slot = slot;
    this.workspace.open(program);
    slot.makeCurrent();
    byId("saved").textContent = "Saved in this browser";
    byId("saved").classList.remove("bad");
  }

  /** A saved program with the very same contents is opened, and not added again. */
  private add(program: Program): void {
    const { programs } = savedWork();
    const same = programs.find((saved) => contents(saved.program) === contents(program));
    if (same) return this.open(same);
    if (!this.mayLeave()) return;
    this.slot = new Slot();
    this.workspace.open({ ...program, name: unusedName(program.name, programs.map((saved) => saved.program.name)) });
    this.save();
  }

  private save(): boolean {
    const label = byId("saved");
    try {
      if (this.slot.save(this.workspace.program) === "copied") {
        notify("Another tab has changed this program, so yours is saved as a copy.");
      }
      label.textContent = "Saved in this browser";
      label.classList.remove("bad");
      return true;
    } catch {
      if (!label.classList.contains("bad")) {
        notify("This browser's storage is full or unavailable. To keep your work, download it or make a link.");
      }
      label.textContent = "Not saved";
      label.classList.add("bad");
      return false;
    }
  }

  private delete({ slot, program }: Saved): void {
    if (!confirm(`Delete the program “${program.name}” from this browser?`)) return;
    slot.delete();
    if (slot.key === this.slot.key) this.openLatest();
    this.listSaved();
  }

  private async followLink(): Promise<void> {
    const fragment = location.hash;
    if (!fragment) return;
    dismiss();
    // A reload must show the work as it is by then.
    history.replaceState(null, "", location.pathname + location.search);
    this.add(await fromFragment(fragment));
  }

  private async share(): Promise<void> {
    const field = element("input");
    field.value = new URL(await toFragment(this.workspace.program), location.href).href;
    field.readOnly = true;
    field.ariaLabel = "Link to this program";
    const isCopied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
    notify(isCopied ? "The link is copied." : "Copy this link.", field);
    field.focus();
    field.select();
  }

  private async listExamples(): Promise<void> {
    this.examples = (await (await download("examples.json")).json()) as Example[];
    for (const group of new Set(this.examples.map((example) => example.group))) {
      const members = this.examples.filter((example) => example.group === group);
      const buttons = members.map(({ name, project }) => button(name, () => this.add({ name, ...project })));
      byId("examples").append(element("h2", "", group), element("div", "row", ...buttons));
    }
  }

  private listSaved(): void {
    const { programs, unreadable } = savedWork();
    const rows = programs.map((saved) => {
      const isOpen = saved.slot.key === this.slot.key;
      const open = button(saved.program.name, () => this.open(saved), "quiet grow");
      open.ariaCurrent = String(isOpen);
      const time = new Date(saved.savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const remove = button("Delete", () => this.delete(saved), "quiet");
      remove.ariaLabel = `Delete ${saved.program.name}`;
      return element("li", "", open, element("small", "", time), remove);
    });
    if (unreadable) rows.push(element("li", "hint", `${unreadable} more cannot be read by this version, and are left as they are.`));
    byId("saved-list").replaceChildren(...rows);
  }
}
