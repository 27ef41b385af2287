// Building the page. Strings only ever become text nodes.

type Tags = HTMLElementTagNameMap;

export function element<T extends keyof Tags>(tag: T, className = "", ...children: (Node | string)[]): Tags[T] {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function button(label: string, action: () => unknown, className = ""): HTMLButtonElement {
  const node = element("button", className, label);
  node.type = "button";
  node.onclick = reporting(action);
  return node;
}

export function byId<T extends keyof Tags = "div">(id: string): Tags[T] {
  return document.getElementById(id) as Tags[T];
}

export function onClick(id: string, action: () => unknown): void {
  byId(id).onclick = reporting(action);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The action, with its failure shown to the user. */
export function reporting(action: () => unknown): () => Promise<void> {
  return async () => {
    try {
      await action();
    } catch (error) {
      remark(messageOf(error));
    }
  };
}

/** A notice stays until it is dismissed, or another program is opened. */
export function notify(text: string, ...controls: Node[]): void {
  byId("notice").replaceChildren(element("div", "", element("span", "", text), ...controls, button("Dismiss", dismiss)));
}

/** A remark is a notice about the program as it is now, so it also goes at the next edit. */
export function remark(text: string, ...controls: Node[]): void {
  notify(text, ...controls);
  byId("notice").firstElementChild?.classList.add("remark");
}

export function dismissRemark(): void {
  byId("notice").querySelector(".remark")?.remove();
}

export function dismiss(): void {
  byId("notice").replaceChildren();
}

/** Runs the task once changes pause, and never twice at a time. */
export function debounced(delay: number, task: () => Promise<void>): () => void {
  let timer: number | undefined;
  let last = Promise.resolve();
  return () => {
    clearTimeout(timer);
    const mine = window.setTimeout(() => (last = last.then(reporting(() => timer === mine && task()))), delay);
    timer = mine;
  };
}
