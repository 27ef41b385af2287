// The program's name and options.

import { byId } from "./dom";
import { isName } from "./program";
import type { Options } from "./protocol";
import type { Workspace } from "./workspace";

export function startOptions(workspace: Workspace): void {
  const name = byId<"input">("program-name");
  const dialect = byId<"select">("dialect");
  const politeness = byId<"input">("politeness");
  const threads = byId<"input">("threads");
  const args = byId<"textarea">("args");
  function set(options: Options): void {
    workspace.options = { ...workspace.options, ...options };
    workspace.emit("edit");
  }
  name.onchange = () => {
    if (isName(name.value)) workspace.name = name.value.trim();
    name.value = workspace.name;
    workspace.emit("edit");
  };
  dialect.onchange = () => set({ dialect: (dialect.value || undefined) as Options["dialect"] });
  politeness.onchange = () => set({ politeness: politeness.checked ? undefined : false });
  threads.onchange = () => set({ threads: threads.checked || undefined });
  args.oninput = () => set({ args: args.value ? args.value.replace(/\n$/, "").split("\n") : undefined });
  workspace.on(["open"], () => {
    name.value = workspace.name;
    dialect.value = workspace.options.dialect ?? "";
    politeness.checked = workspace.options.politeness ?? true;
    threads.checked = workspace.options.threads ?? false;
    args.value = workspace.options.args?.join("\n") ?? "";
  });
  workspace.on(["open", "edit"], () => {
    const lines = workspace.options.args ?? [];
    byId("given").textContent = lines.length ? `Input from Options: ${lines.join(", ")}` : "";
  });
}
