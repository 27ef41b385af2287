// The tabs, and what can be done to a file.

import { button, byId, dismiss, element, messageOf, notify, onClick, reporting } from "./dom";
import { MAX_FILES, MAX_NAME, isName, unusedName } from "./program";
import { service } from "./toolchain";
import type { OpenFile, Workspace } from "./workspace";

const MAX_FILE_BYTES = 1_000_000;

function insert(workspace: Workspace, file: OpenFile, position = workspace.files.length): void {
  if (workspace.files.length >= MAX_FILES) throw new Error(`A program can have at most ${MAX_FILES} files.`);
  file.name = unusedName(file.name, workspace.files.map(({ name }) => name));
  workspace.files.splice(position, 0, file);
  workspace.show(file);
  workspace.emit("edit");
}

function remove(workspace: Workspace): void {
  const { files, active, position } = workspace;
  files.splice(position, 1);
  workspace.show(files[Math.max(0, position - 1)]);
  workspace.emit("edit");
  byId("file-menu").hidePopover();
  const undo = button("Undo", () => {
    dismiss();
    if (workspace.files === files) insert(workspace, active, position);
  });
  notify(`Deleted ${active.name}.`, undo);
  undo.focus();
}

function move(workspace: Workspace, by: number): void {
  const { files, active, position } = workspace;
  files.splice(position, 1);
  files.splice(position + by, 0, active);
  changed(workspace);
}

function rename(workspace: Workspace, name: string): void {
  const isTaken = workspace.files.some((file) => file !== workspace.active && file.name === name);
  if (isTaken) notify(`There is already a file named ${name}.`);
  else if (!isName(name)) notify(`A file needs a name of 1 to ${MAX_NAME} characters.`);
  else workspace.active.name = name;
  changed(workspace);
}

function changed(workspace: Workspace): void {
  workspace.emit("show");
  workspace.emit("edit");
}

async function openFromDisk(workspace: Workspace, file: File): Promise<void> {
  try {
    if (file.size > MAX_FILE_BYTES) throw new Error("it is larger than 1 MB");
    const text = await service.ask("decode", { bytes: [...new Uint8Array(await file.arrayBuffer())] });
    const name = isName(file.name) ? file.name : "opened.schrodie";
    insert(workspace, workspace.load({ name, text, library: false }));
  } catch (error) {
    notify(`Cannot open ${file.name}: ${messageOf(error)}`);
  }
}

function saveToDisk({ name, state }: OpenFile): void {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([state.doc.toString()], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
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
  byId<"input">("file-name").value = active.name;
  byId<"input">("library").checked = active.library;
  byId<"button">("move-left").disabled = position === 0;
  byId<"button">("move-right").disabled = position === files.length - 1;
  byId<"button">("delete-file").disabled = files.length === 1;
}

export function startFiles(workspace: Workspace): void {
  workspace.on(["show"], () => render(workspace));
  onClick("add-file", () => {
    insert(workspace, workspace.load({ name: "new.schrodie", text: "", library: false }));
    workspace.view.focus();
  });
  onClick("delete-file", () => remove(workspace));
  onClick("move-left", () => move(workspace, -1));
  onClick("move-right", () => move(workspace, 1));
  onClick("download", () => saveToDisk(workspace.active));
  const name = byId<"input">("file-name");
  name.onchange = () => rename(workspace, name.value.trim());
  const library = byId<"input">("library");
  library.onchange = () => {
    workspace.active.library = library.checked;
    changed(workspace);
  };
  const picker = byId<"input">("picker");
  onClick("open-file", () => picker.click());
  picker.onchange = reporting(async () => {
    const chosen = [...(picker.files ?? [])];
    picker.value = "";
    byId("file-menu").hidePopover();
    for (const file of chosen) await openFromDisk(workspace, file);
  });
}
