// The tabs, and what can be done to a file.

import { button, byId, element, onClick } from "./dom";
import { nameField } from "./naming";
import { MAX_NAME, extensionOf, isName } from "./program";
import type { Store } from "./store";
import type { Workspace } from "./workspace";

/** The name ends as the first file's does, since that can decide the dialect and the base. */
function addFile(workspace: Workspace): void {
  const first = workspace.files.find(({ library }) => !library) ?? workspace.active;
  workspace.insert({ name: `new${extensionOf(first.name).slice(0, MAX_NAME / 2)}`, text: "", library: false });
  workspace.view.focus();
}

function move(workspace: Workspace, by: number): void {
  const { files, active, position } = workspace;
  files.splice(position, 1);
  files.splice(position + by, 0, active);
  changed(workspace);
}

function objection(workspace: Workspace, name: string): string | undefined {
  if (workspace.files.some((file) => file !== workspace.active && file.name === name)) return `There is already a file named ${name}.`;
  return isName(name) ? undefined : `A file needs a name of 1 to ${MAX_NAME} characters.`;
}

function changed(workspace: Workspace): void {
  workspace.emit("show");
  workspace.emit("edit");
}

function render(workspace: Workspace): void {
  const { files, active, position } = workspace;
  const strip = byId("tabs");
  const hadFocus = strip.contains(document.activeElement);
  const tabs = files.map((file) => {
    const tab = button(file.name, () => workspace.show(file), "tab");
    tab.ariaCurrent = String(file === active);
    if (file.library) tab.append(element("small", "", "library"));
    return tab;
  });
  strip.replaceChildren(...tabs);
  strip.scrollLeft = tabs[position].offsetLeft + tabs[position].offsetWidth - strip.clientWidth;
  if (hadFocus) tabs[position].focus();
  byId<"input">("library").checked = active.library;
  byId<"button">("move-left").disabled = position === 0;
  byId<"button">("move-right").disabled = position === files.length - 1;
  byId<"button">("delete-file").disabled = files.length === 1;
}

export function startFiles(workspace: Workspace, store: Store): void {
  const showName = nameField(byId<"input">("file-name"), {
    get: () => workspace.active.name,
    set(name) {
      workspace.active.name = name;
      changed(workspace);
    },
    objection: (name) => objection(workspace, name),
  });
  workspace.on(["show"], showName);
  workspace.on(["show"], () => render(workspace));
  onClick("add-file", () => addFile(workspace));
  onClick("delete-file", () => {
    byId("file-menu").hidePopover();
    store.deleteFile();
    byId("notice").querySelector("button")?.focus();
  });
  onClick("move-left", () => move(workspace, -1));
  onClick("move-right", () => move(workspace, 1));
  const library = byId<"input">("library");
  library.onchange = () => {
    workspace.active.library = library.checked;
    changed(workspace);
  };
}
