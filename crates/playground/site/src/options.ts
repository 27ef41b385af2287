// The program's name and options.

import { byId } from "./dom";
import { isName } from "./program";
import type { Options } from "./protocol";
import type { Workspace } from "./workspace";

export function startOptions(workspace: Workspace): void {
  const name = byId<"input">("program-name");
  const dialect = byId<"select">("dialect");
  const numerals = byId<"select">("numerals");
  const nextLimit = byId<"input">("next-limit");
  const seed = byId<"input">("seed");
  const politeness = byId<"input">("politeness");
  const threads = byId<"input">("threads");
  const args = byId<"textarea">("args");
  function set(options: Options): void {
    workspace.options = { ...workspace.options, ...options };
    workspace.emit("edit");
  }
  /** What is not a whole number in range gets the browser's message, and changes nothing. */
  function setCount(key: "nextLimit" | "seed", field: HTMLInputElement): void {
    if (field.reportValidity()) set({ [key]: field.value ? field.valueAsNumber : undefined });
  }
  // A larger number would be rounded, and the saved program could not be opened again.
  nextLimit.max = seed.max = String(Number.MAX_SAFE_INTEGER);
  name.onchange = () => {
    if (isName(name.value)) workspace.name = name.value.trim();
    name.value = workspace.name;
    workspace.emit("edit");
  };
  dialect.onchange = () => set({ dialect: (dialect.value || undefined) as Options["dialect"] });
  numerals.onchange = () => set({ numerals: (numerals.value || undefined) as Options["numerals"] });
  nextLimit.oninput = () => setCount("nextLimit", nextLimit);
  seed.oninput = () => setCount("seed", seed);
  politeness.onchange = () => set({ politeness: politeness.checked ? undefined : false });
  threads.onchange = () => set({ threads: threads.checked || undefined });
  args.oninput = () => set({ args: args.value ? args.value.replace(/\n$/, "").split("\n") : undefined });
  workspace.on(["open"], () => {
    name.value = workspace.name;
    dialect.value = workspace.options.dialect ?? "";
    numerals.value = workspace.options.numerals ?? "";
    nextLimit.value = workspace.options.nextLimit?.toString() ?? "";
    seed.value = workspace.options.seed?.toString() ?? "";
    politeness.checked = workspace.options.politeness ?? true;
    threads.checked = workspace.options.threads ?? false;
    args.value = workspace.options.args?.join("\n") ?? "";
  });
  workspace.on(["open", "edit"], () => {
    const lines = workspace.options.args ?? [];
    byId("given").textContent = lines.length ? `Input from Options: ${lines.join(", ")}` : "";
  });
}
