// The NEXT stack and the variables of a program that has paused or failed.

import { button, byId, element, reporting } from "./dom";
import type { Item, Place, Result } from "./protocol";
import type { Run } from "./run";
import type { Workspace } from "./workspace";

const PAGE = 50;

export function linkTo(workspace: Workspace, run: Run, { file, line }: Place): HTMLElement {
  const source = run.files[file];
  if (!source) return element("span", "hint", "built in");
  return button(`${source.name}:${line}`, () => {
    workspace.reveal(source, line);
    workspace.view.focus();
  }, "link");
}

function cells({ name, value, binary }: Item): HTMLElement[] {
  const bytes = binary?.replace(/\B(?=([01]{8})+$)/g, " ") ?? "";
  return [element("b", "", name), element("span", "value", value), element("span", "binary", bytes)];
}

function variable(run: Run, scope: string, item: Item, position: number): HTMLElement {
  if (item.children === 0) return element("div", "item", ...cells(item));
  const more = button("Show more", load, "link");
  const details = element("details", "", element("summary", "item", ...cells(item)), more);
  let start = 0;
  async function load(): Promise<void> {
    const request = { scope, position, start, count: Math.min(PAGE, item.children - start) };
    start += request.count;
    more.hidden = start >= item.children;
    const children = await run.ask("children", request);
    more.before(...children.map((child) => element("div", "item", ...cells(child))));
  }
  details.ontoggle = reporting(() => start === 0 && load());
  return details;
}

export function showInspector(workspace: Workspace, run: Run, { frames, scopes }: Result<"inspect">): void {
  const rows = frames.map((frame) =>
    element("li", "", element("b", "", frame.routine), linkTo(workspace, run, frame), element("code", "", frame.text)));
  byId("stack").replaceChildren(...rows);
  const sections = scopes.flatMap(({ name, items }) => [
    element("h2", "", name),
    ...items.map((item, position) => variable(run, name, item, position)),
  ]);
  byId("variables").replaceChildren(...sections);
  byId("inspector").hidden = false;
}
