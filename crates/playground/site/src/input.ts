// The line in which a running program is given input.

import { byId, onClick } from "./dom";
import type { Example } from "./protocol";
import type { Run } from "./run";

/** `send` gets pieces of text, and `null` for the end of the input. */
export function startInput(send: (...typed: (string | null)[]) => Promise<void>): void {
  const line = byId<"input">("input-line");
  function take(): string {
    const text = line.value;
    line.value = "";
    return text;
  }
  byId("input").onsubmit = (event) => {
    event.preventDefault();
    void send(`${take()}\n`);
  };
  onClick("end-input", () => (line.value ? send(take(), null) : send(null)));
}

/** An example knows what it reads, for as long as its text is its own. */
function question(run: Run, example?: Example): string | undefined {
  if (JSON.stringify(run.project.files) !== JSON.stringify(example?.project.files)) return undefined;
  return example?.questions?.[run.linesGiven] ?? example?.questions?.at(-1);
}

export function askForInput(run: Run, wanted: "number" | "text", example?: Example): void {
  const general = wanted === "number" ? "The program wants a number" : "The program wants text";
  const own = question(run, example);
  byId("wanted").textContent = own ? `${general}: ${own}` : general;
  byId("input").hidden = false;
  byId("input-line").focus();
}

/** The line stays while the program runs on, since more may be wanted at once and the user may be typing it. */
export function stopAsking(): void {
  byId("wanted").textContent = "The program is running, and gets this when it next reads";
}

export function hideInput(): void {
  byId("input").hidden = true;
}
