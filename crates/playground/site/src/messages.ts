// The compiler's errors and warnings, and a run's failure, above the output.

import { button, byId, element } from "./dom";
import { showManual } from "./manual";
import type { Message } from "./protocol";
import type { Run } from "./run";

export function clearMessages(): void {
  byId("messages").replaceChildren();
}

/** Sentences wrap. An excerpt scrolls, so that its carets stay under what they point at. */
export function showMessage(run: Run, { severity, code, title, excerpt, notes, place }: Message): void {
  const box = element("div", `message ${severity}`);
  if (place) box.append(run.places.link(place));
  box.append(element("p", "title", code ? `${code} ${title}` : title));
  if (excerpt) box.append(element("pre", "", excerpt));
  for (const note of notes) box.append(element("p", "", note));
  if (code) box.append(button(`Explain ${code}`, () => showManual("errors", code.toLowerCase()), "link explain"));
  byId("messages").append(box);
}
