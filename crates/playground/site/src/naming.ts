// A field for a name. What is typed counts at once, so that a reload keeps it, and Escape takes it back.

import { remark } from "./dom";

export interface Naming {
  get(): string;
  set(name: string): void;
  /** Why the name will not do, if it will not. */
  objection(name: string): string | undefined;
}

/** Gives the function that redraws the field. It leaves alone what is being typed. */
export function nameField(field: HTMLInputElement, naming: Naming): () => void {
  let before = "";
  function takeBack(): void {
    if (naming.get() !== before) naming.set(before);
    field.value = before;
  }
  field.onfocus = () => (before = naming.get());
  field.oninput = () => {
    const name = field.value.trim();
    if (!naming.objection(name)) naming.set(name);
  };
  field.onchange = () => {
    const objection = naming.objection(field.value.trim());
    if (objection) {
      takeBack();
      remark(objection);
    }
    field.value = before = naming.get();
  };
  field.onkeydown = ({ key }) => {
    if (key === "Escape") takeBack();
  };
  return () => {
    const isBeingTyped = document.activeElement === field && field.value.trim() === naming.get();
    if (!isBeingTyped) field.value = before = naming.get();
  };
}
