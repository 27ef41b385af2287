// What the page says of the open program, and the way from one lesson to the next.

import { button, byId, element } from "./dom";
import { showManual } from "./manual";
import type { Example } from "./protocol";
import type { Store } from "./store";
import type { Workspace } from "./workspace";

export function startIntro(workspace: Workspace, store: Store, examples: Example[]): void {
  const lessons = examples.filter(({ group }) => group === "Lessons");
  const goTo = (label: string, lesson: Example, className = ""): HTMLElement => button(label, () => store.openExample(lesson), className);

  function waysOn(position: number): HTMLElement[] {
    if (lessons.length === 0) return [];
    if (position < 0) return [goTo("Start the first lesson", lessons[0], "next")];
    const back = position > 0 ? [goTo("Previous", lessons[position - 1])] : [];
    const next = lessons.at(position + 1);
    const count = element("small", "", `${position + 1} of ${lessons.length}`);
    return [count, ...back, next ? goTo("Next", next, "next") : button("Read the guide", () => showManual("guide"), "next")];
  }

  workspace.on(["open"], () => {
    const { example } = workspace;
    const position = example ? lessons.indexOf(example) : -1;
    const hadFocus = byId("ways-on").contains(document.activeElement);
    byId("welcome").hidden = position >= 0;
    byId("about").replaceChildren(...(example ? [element("b", "", `${example.title}.`), ` ${example.summary} ${example.invitation}`] : []));
    byId("ways-on").replaceChildren(...waysOn(position));
    if (hadFocus) byId("ways-on").querySelector<HTMLElement>(".next")?.focus();
  });
}
