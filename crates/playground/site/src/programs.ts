// The Programs menu: the examples, saved work, and what has been deleted.

import { button, byId, element, onClick } from "./dom";
import { blankProgram } from "./program";
import type { Example } from "./protocol";
import { type Entry, deletedWork, erase, savedWork } from "./storage";
import type { Store } from "./store";

/** A button that closes the menu. */
function choice(label: string, action: () => unknown, className = ""): HTMLButtonElement {
  return button(label, () => {
    byId("programs").hidePopover();
    return action();
  }, className);
}

function timeOf({ savedAt }: Entry): HTMLElement {
  return element("small", "", new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));
}

function listExamples(store: Store, examples: Example[]): void {
  for (const group of ["Lessons", "Knight's tours"]) {
    const rows = [];
    for (const example of examples.filter((example) => example.group === group)) {
      const open = choice(example.title, () => store.openExample(example), "link");
      rows.push(element("li", "", open, element("small", "", example.summary)));
    }
    byId("examples").append(element("h2", "", group), element("ul", "", ...rows));
  }
}

function savedRow(store: Store, entry: Entry): HTMLElement {
  const open = choice(entry.program.name, () => store.open(entry), "quiet grow");
  open.ariaCurrent = String(entry.key === store.key);
  const remove = button("Delete", () => {
    store.deleteProgram(entry);
    listWork(store);
    byId("programs").focus();
  }, "quiet");
  remove.ariaLabel = `Delete ${entry.program.name}`;
  return element("li", "", open, timeOf(entry), remove);
}

function deletedRow(store: Store, entry: Entry): HTMLElement {
  const { name, files } = entry.program;
  const what = entry.position === undefined ? name : `${files[0].name}, from ${name}`;
  const restore = choice("Bring back", () => store.restore(entry.key), "quiet");
  restore.ariaLabel = `Bring back ${what}`;
  const remove = button("Erase", () => {
    if (confirm(`Erase ${what} for good?`)) erase(entry.key);
    listWork(store);
    byId("programs").focus();
  }, "quiet");
  remove.ariaLabel = `Erase ${what}`;
  const label = element("span", "grow", what);
  label.title = what;
  return element("li", "", label, restore, remove);
}

function listWork(store: Store): void {
  const { entries, unreadable } = savedWork();
  const rows = entries.map((entry) => savedRow(store, entry));
  if (unreadable) rows.push(element("li", "hint", `${unreadable} more cannot be read by this version, and are left as they are.`));
  if (rows.length === 0) rows.push(element("li", "hint", "Nothing yet. What you type is saved here."));
  byId("saved-list").replaceChildren(...rows);
  const deleted = deletedWork().entries.map((entry) => deletedRow(store, entry));
  byId("deleted-list").replaceChildren(...deleted);
  byId("deleted").hidden = deleted.length === 0;
}

export function startPrograms(store: Store, examples: Example[]): void {
  const menu = byId("programs");
  listExamples(store, examples);
  menu.addEventListener("beforetoggle", (event) => event.newState === "open" && listWork(store));
  addEventListener("storage", () => menu.matches(":popover-open") && listWork(store));
  onClick("new-program", () => {
    menu.hidePopover();
    store.add(blankProgram());
  });
}
