// Making a link to the open program, and following one.

import { element, onClick, remark, reporting } from "./dom";
import { fromFragment, toFragment } from "./link";
import type { Program } from "./program";
import { savedWork } from "./storage";
import { type Store, reportLeftOut } from "./store";
import type { Workspace } from "./workspace";

function contents({ files, options }: Program): string {
  return JSON.stringify([files, options]);
}

async function follow(store: Store): Promise<void> {
  const fragment = location.hash;
  if (!fragment) return;
  // A reload must show the work as it is by then.
  history.replaceState(null, "", location.pathname + location.search);
  const { program, leftOut } = await fromFragment(fragment);
  const same = savedWork().entries.find((saved) => contents(saved.program) === contents(program));
  if (same) store.open(same);
  else store.add(program);
  reportLeftOut(leftOut);
}

async function share(workspace: Workspace): Promise<void> {
  const { program } = workspace;
  const field = element("input");
  field.value = new URL(await toFragment(program), location.href).href;
  field.readOnly = true;
  field.ariaLabel = "Link to this program";
  const isCopied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  if (contents(program) !== contents(workspace.program)) return;
  remark(isCopied ? "The link is copied. It holds the program as it is now." : "Copy this link.", field);
  field.focus();
  field.select();
}

/** Also opens the program of the link that the page was loaded with, if any. */
export async function startSharing(workspace: Workspace, store: Store): Promise<void> {
  const followLink = reporting(() => follow(store));
  onClick("share", () => share(workspace));
  addEventListener("hashchange", followLink);
  await followLink();
}
