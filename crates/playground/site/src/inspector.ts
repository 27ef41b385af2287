// The NEXT stack and the variables of a program that has paused or failed.

import { button, byId, element, reporting } from "./dom";
import type { Explanation, Frame, Item } from "./protocol";
import type { Run } from "./run";

const PAGE = 50;
const MAX_CALLS = 6;

export class Inspector {
  /** `why` is given a variable or an element whose value has been clicked. */
  constructor(private readonly why: (place: string) => Promise<void>) {}

  private cells({ name, value, binary }: Item, place: string | null): HTMLElement[] {
    const bytes = binary?.replace(/\B(?=([01]{8})+$)/g, " ") ?? "";
    const shown = place ? button(value, () => this.why(place), "link value") : element("span", "value", value);
    if (place) shown.title = "What wrote this?";
    return [element("b", "", name), shown, element("span", "binary", bytes)];
  }

  /** Shows what has written a value. `goThere` is offered if that is a statement. */
  explain(run: Run, { headline, write }: Explanation, goThere: (clock: number) => Promise<void>): void {
    const rows = [element("p", "", headline)];
    if (write) {
      const [statement, ...calls] = write.frames;
      rows.push(element("p", "", run.places.link(statement), " ", element("code", "", statement.text)));
      if (write.sources.length > 0) rows.push(element("p", "", "from ", element("code", "", write.sources.join(", "))));
      for (const [position, call] of calls.slice(0, MAX_CALLS).entries()) {
        rows.push(element("p", "", `in ${write.frames[position].routine}, called at `, run.places.link(call)));
      }
      rows.push(element("p", "", button("Go there", () => goThere(write.clock))));
    }
    byId("why").replaceChildren(...rows);
    byId("why").scrollIntoView({ block: "nearest" });
  }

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
    byId("why").replaceChildren();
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
    if (item.children === 0) return element("div", "item", ...this.cells(item, item.variable));
    const key = `${scope} ${item.name}`;
    let start = 0;
    const load = async (): Promise<void> => {
      const request = { scope, position, start, count: Math.min(PAGE, item.children - start) };
      start += request.count;
      more.hidden = start >= item.children;
      const children = await run.ask("children", request);
      more.before(...children.map((child) => element("div", "item", ...this.cells(child, item.variable && `${item.variable} ${child.name}`))));
    };
    const more = button("Show more", () => this.opened.set(key, start + PAGE) && load(), "link");
    const summary = element("summary", "item", ...this.cells(item, null));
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
