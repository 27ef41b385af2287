// The NEXT stack and the variables of a program that has paused or failed.

import { button, byId, element, reporting } from "./dom";
import type { Frame, Item } from "./protocol";
import type { Run } from "./run";

const PAGE = 50;

function cells({ name, value, binary }: Item): HTMLElement[] {
  const bytes = binary?.replace(/\B(?=([01]{8})+$)/g, " ") ?? "";
  return [element("b", "", name), element("span", "value", value), element("span", "binary", bytes)];
}

export class Inspector {
  /** How many children are shown of each array or stash that the user has opened, by scope and name. */
  private readonly opened = new Map<string, number>();

  get isShown(): boolean {
    return !byId("inspector").hidden;
  }

  hide(): void {
    byId("inspector").hidden = true;
  }

  /** The program has gone on, so what is shown is no longer true. It keeps its room for the next pause. */
  expire(): void {
    byId("inspector").inert = true;
    byId("taken").replaceChildren();
  }

  /** Gives the NEXT stack, newest first. */
  async show(run: Run): Promise<Frame[]> {
    const { frames, scopes } = await run.ask("inspect", {});
    const sections: HTMLElement[] = [];
    for (const { name, items } of scopes) {
      sections.push(element("h2", "", name));
      for (const [position, item] of items.entries()) sections.push(await this.variable(run, name, item, position));
    }
    const rows = frames.map((frame) =>
      element("li", "", element("b", "", frame.routine), run.places.link(frame), element("code", "", frame.text)));
    byId("stack").replaceChildren(...rows);
    byId("variables").replaceChildren(...sections);
    byId("inspector").hidden = byId("inspector").inert = false;
    return frames;
  }

  private async variable(run: Run, scope: string, item: Item, position: number): Promise<HTMLElement> {
    if (item.children === 0) return element("div", "item", ...cells(item));
    const key = `${scope} ${item.name}`;
    let start = 0;
    const load = async (): Promise<void> => {
      const request = { scope, position, start, count: Math.min(PAGE, item.children - start) };
      start += request.count;
      more.hidden = start >= item.children;
      const children = await run.ask("children", request);
      more.before(...children.map((child) => element("div", "item", ...cells(child))));
    };
    const more = button("Show more", () => this.opened.set(key, start + PAGE) && load(), "link");
    const summary = element("summary", "item", ...cells(item));
    const details = element("details", "", summary, more);
    const wanted = Math.min(this.opened.get(key) ?? 0, item.children);
    while (start < wanted) await load();
    details.open = wanted > 0;
    // `toggle` would come too late for a step that follows at once.
    summary.onclick = reporting(async () => {
      if (details.open) this.opened.delete(key);
      else this.opened.set(key, Math.max(start, PAGE));
      if (start === 0) await load();
    });
    return details;
  }
}
