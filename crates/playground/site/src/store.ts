// The store has one rule: nothing that the user typed goes away without their say, and a way back.
//
// So each edit is saved at once, and never over what another tab has saved. A program that opens
// replaces no other. Text comes back with Ctrl+Z, even after a reload or a visit to another program.
// A file or a program that is deleted is kept among the deleted things until the user erases it.

import { button, byId, dismiss, notify } from "./dom";
import { type Program, blankProgram, unusedName } from "./program";
import type { Example } from "./protocol";
import { lastSession, rememberSession } from "./session";
import { type Entry, deletedWork, erase, freshProgramKey, keepDeleted, read, savedWork, storedAt, write } from "./storage";
import type { OpenFile, Workspace } from "./workspace";

const STANDINGS = {
  saved: "Saved in this browser",
  example: "An example. It is saved in this browser once you change it",
  refused: "Not saved",
  deleted: "Deleted in another tab",
};

export class Store {
  /** Where the open program is saved, or will be. */
  key = freshProgramKey();
  /** What this tab last saw under the key. */
  private seen: string | null = null;
  private standing: keyof typeof STANDINGS = "example";
  /** The editors of the programs that this tab has shown, with their undo histories, by key. */
  private readonly editors = new Map<string, { files: OpenFile[]; shown: number }>();
  private hasAskedToPersist = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly examples: Example[],
  ) {
    workspace.on(["edit"], () => {
      this.save();
      this.askToPersist();
    });
    // A tab that was frozen has missed its storage events.
    for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, () => this.followOtherTabs());
    addEventListener("pagehide", () => this.rememberSession());
    addEventListener("beforeunload", (event) => this.standing === "refused" && event.preventDefault());
  }

  /** Opens what this tab showed before it was reloaded, or else the newest work. */
  resume(): void {
    const session = lastSession(this.workspace.extensions);
    const entry = session && read(session.key);
    const example = this.exampleNamed(session?.example);
    if (session) this.editors.set(session.key, session);
    if (entry) this.open(entry);
    else if (example) this.openExample(example);
    else this.openNewest();
  }

  open({ key }: Entry): void {
    const entry = read(key);
    if (!entry || (key === this.key && this.standing === "refused") || !this.mayLeave()) return;
    this.show(key, entry.stored, entry.program, this.exampleNamed(entry.example));
    this.stand("saved");
    reportLeftOut(entry.leftOut);
  }

  openExample(example: Example): void {
    if (!this.mayLeave()) return;
    this.show(freshProgramKey(), null, { name: freeName(example.name), ...example.project }, example);
    this.stand("example");
  }

  /** Opens and saves another program. Gives false if the user chose to stay. */
  add(program: Program): boolean {
    if (!this.mayLeave()) return false;
    this.show(freshProgramKey(), null, { ...program, name: freeName(program.name) });
    this.save();
    return true;
  }

  deleteProgram({ key }: Entry): void {
    // Another tab may have saved more since the list was drawn, and that is what must be kept.
    const entry = read(key);
    if (!entry || (key === this.key && !this.mayLeave())) return;
    this.discard(`the program “${entry.program.name}”`, () => keepDeleted({ ...entry, from: key }), () => {
      erase(key);
      if (key === this.key) this.openNewest();
    });
  }

  deleteFile(): void {
    const { workspace } = this;
    const { position, program } = workspace;
    const file = program.files[position];
    const contents = { program: { ...program, files: [file] }, from: this.key, position };
    this.discard(`the file ${file.name}`, () => keepDeleted(contents), () => workspace.remove(workspace.active));
  }

  restore(deletedKey: string): void {
    const deleted = read(deletedKey);
    if (!deleted) throw new Error("That has been brought back already, or erased.");
    dismiss();
    const isBack = deleted.position === undefined ? this.restoreProgram(deleted) : this.restoreFile(deleted);
    if (isBack && this.standing === "saved") erase(deletedKey);
  }

  private restoreProgram({ program, example, from }: Entry): boolean {
    if (!this.mayLeave()) return false;
    // Under its old key, the files that were deleted from it can still find it.
    const key = from && storedAt(from) === null ? from : freshProgramKey();
    this.show(key, null, { ...program, name: freeName(program.name) }, this.exampleNamed(example));
    this.save();
    return true;
  }

  private restoreFile({ program, from = "", position }: Entry): boolean {
    if (from !== this.key) {
      const home = read(from);
      const deletedHome = deletedWork().entries.find((entry) => entry.from === from && entry.position === undefined);
      if (home) this.open(home);
      else if (deletedHome) this.restore(deletedHome.key);
      else return this.add(program);
    }
    if (from !== this.key) return false;
    this.workspace.insert(program.files[0], position);
    return true;
  }

  /** Deletes something once a copy is kept. With no room for a copy, the user decides. */
  private discard(what: string, keepCopy: () => string, remove: () => void): void {
    let deletedKey: string;
    try {
      deletedKey = keepCopy();
    } catch {
      if (confirm(`This browser cannot keep a copy of ${what}. Delete it for good?`)) remove();
      return;
    }
    remove();
    notify(`Deleted ${what}. It is kept under Programs.`, button("Undo", () => this.restore(deletedKey)));
  }

  private save(): void {
    const { workspace } = this;
    const stored = storedAt(this.key);
    const hasRival = stored !== null && stored !== this.seen;
    const key = hasRival ? freshProgramKey() : this.key;
    const name = hasRival || stored === null ? freeName(workspace.name) : workspace.name;
    try {
      this.seen = write(key, { program: { ...workspace.program, name }, example: workspace.example?.name });
    } catch {
      if (this.standing !== "refused") {
        notify("This browser's storage is full or unavailable. To keep your work, download it or make a link.");
      }
      return this.stand("refused");
    }
    this.key = key;
    this.stand("saved");
    if (name !== workspace.name) workspace.adopt({ ...workspace.program, name });
    if (hasRival) notify(`Another tab has changed this program, so yours is saved as a copy, “${name}”.`);
  }

  private followOtherTabs(): void {
    // Edits that could not be saved stay. They become a copy once they can be.
    if (this.standing === "refused" || storedAt(this.key) === this.seen) return;
    const entry = read(this.key);
    if (entry) {
      if (this.standing === "deleted") dismiss();
      this.seen = entry.stored;
      this.workspace.adopt(entry.program);
      this.stand("saved");
    } else if (storedAt(this.key) === null) {
      this.seen = null;
      this.stand("deleted");
      notify("This program was deleted in another tab. If you change it here, it is saved again.");
    }
  }

  private openNewest(): void {
    const [newest] = savedWork().entries;
    const [example] = this.examples;
    if (newest) this.open(newest);
    else if (example) this.openExample(example);
    else this.add(blankProgram());
  }

  private mayLeave(): boolean {
    if (this.standing !== "refused") return true;
    if (!confirm("Your changes could not be saved. Leave this program and lose them?")) return false;
    this.standing = "saved";
    return true;
  }

  private show(key: string, seen: string | null, program: Program, example?: Example): void {
    const { workspace } = this;
    if (workspace.files.length > 0) this.editors.set(this.key, { files: workspace.files, shown: workspace.position });
    this.key = key;
    this.seen = seen;
    workspace.open(program, example, this.editors.get(key));
    this.rememberSession();
  }

  private rememberSession(): void {
    const { example, files, position } = this.workspace;
    if (files.length === 0) return;
    rememberSession({ key: this.key, example: this.seen === null ? example?.name : undefined, files, shown: position });
  }

  private stand(standing: keyof typeof STANDINGS): void {
    this.standing = standing;
    byId("saved").textContent = STANDINGS[standing];
    byId("saved").classList.toggle("bad", standing === "refused" || standing === "deleted");
  }

  /** Some browsers ask the user, so this waits until there is work to keep. */
  private askToPersist(): void {
    if (this.hasAskedToPersist) return;
    this.hasAskedToPersist = true;
    navigator.storage?.persist().catch(() => false);
  }

  private exampleNamed(name?: string): Example | undefined {
    return this.examples.find((example) => example.name === name);
  }
}

function freeName(wanted: string): string {
  return unusedName(wanted, savedWork().entries.map(({ program }) => program.name));
}

export function reportLeftOut(options: string[]): void {
  if (options.length > 0) notify(`The program is open without what the playground cannot use: ${options.join(", ")}.`);
}
