// The program's name and options.

import { byId } from "./dom";
import { nameField } from "./naming";
import { MAX_NAME, isName } from "./program";
import type { Options } from "./protocol";
import type { Workspace } from "./workspace";

/** A field for a whole number from its `min` to its `max`. Other text is refused, and the option stays as it was. */
function countField(id: string, get: () => number | undefined, set: (count?: number) => void): () => void {
  const field = byId<"input">(id);
  const problem = byId(`${id}-problem`);
  let before: number | undefined;
  field.onfocus = () => (before = get());
  field.oninput = () => {
    const text = field.value.trim();
    // JSON would round a number past the default.
    const [min, max] = [Number(field.min), Number(field.max || Number.MAX_SAFE_INTEGER)];
    const isSound = text === "" || (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max);
    set(!isSound ? before : text === "" ? undefined : Number(text));
    field.ariaInvalid = String(!isSound);
    problem.textContent = isSound ? "" : `This must be a whole number from ${min} to ${max}.`;
  };
  return () => {
    field.value = get()?.toString() ?? "";
    field.ariaInvalid = "false";
    problem.textContent = "";
  };
}

export function startOptions(workspace: Workspace): void {
  const dialect = byId<"select">("dialect");
  const numerals = byId<"select">("numerals");
  const politeness = byId<"input">("politeness");
  const threads = byId<"input">("threads");
  const args = byId<"textarea">("args");
  function set(options: Options): void {
    workspace.options = { ...workspace.options, ...options };
    workspace.emit("edit");
  }
  const showName = nameField(byId<"input">("program-name"), {
    get: () => workspace.name,
    set(name) {
      workspace.name = name;
      workspace.emit("edit");
    },
    objection: (name) => (isName(name) ? undefined : `A program needs a name of 1 to ${MAX_NAME} characters.`),
  });
  const showNextLimit = countField("next-limit", () => workspace.options.nextLimit, (nextLimit) => set({ nextLimit }));
  const showSeed = countField("seed", () => workspace.options.seed, (seed) => set({ seed }));
  dialect.onchange = () => set({ dialect: (dialect.value || undefined) as Options["dialect"] });
  numerals.onchange = () => set({ numerals: (numerals.value || undefined) as Options["numerals"] });
  politeness.onchange = () => set({ politeness: politeness.checked ? undefined : false });
  threads.onchange = () => set({ threads: threads.checked || undefined });
  args.oninput = () => set({ args: args.value ? args.value.replace(/\n$/, "").split("\n") : undefined });
  function showOptions(): void {
    dialect.value = workspace.options.dialect ?? "";
    numerals.value = workspace.options.numerals ?? "";
    showNextLimit();
    showSeed();
    politeness.checked = workspace.options.politeness ?? true;
    threads.checked = workspace.options.threads ?? false;
    args.value = workspace.options.args?.join("\n") ?? "";
  }
  workspace.on(["open", "adopt"], showName);
  workspace.on(["open", "adopt"], showOptions);
  byId("options").addEventListener("beforetoggle", (event) => event.newState === "open" && showOptions());
}
