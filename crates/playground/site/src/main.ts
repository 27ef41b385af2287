// Starts each part of the page.

import { startAnalysis } from "./analysis";
import { startDecompiled } from "./decompiled";
import { startDisk } from "./disk";
import { byId, dismiss, dismissRemark, messageOf, notify, reporting } from "./dom";
import { startEditor } from "./editor";
import { startFiles } from "./files";
import { startIntro } from "./intro";
import { startManual } from "./manual";
import { startOptions } from "./options";
import { startPrograms } from "./programs";
import type { Example } from "./protocol";
import { Runner } from "./runner";
import { startSharing } from "./sharing";
import { Store } from "./store";
import { startTheme } from "./theme";
import { download, service } from "./toolchain";
import { Workspace } from "./workspace";

await reporting(async () => {
  startTheme();
  let examples: Example[] = [];
  let failure = "";
  try {
    examples = (await (await download("examples.json")).json()) as Example[];
  } catch (error) {
    // The user's own work must open without them.
    failure = messageOf(error);
  }
  const workspace = new Workspace(byId("editor"));
  // These come first, so that they do not remove what the same change gives rise to.
  workspace.on(["open"], dismiss);
  workspace.on(["edit", "adopt"], dismissRemark);
  const store = new Store(workspace, examples);
  startEditor(workspace);
  startAnalysis(workspace);
  startFiles(workspace, store);
  startDisk(workspace, store);
  startOptions(workspace);
  startPrograms(store, examples);
  startIntro(workspace, store, examples);
  startManual();
  startDecompiled(workspace);
  new Runner(workspace);
  store.resume();
  await startSharing(workspace, store);
  if (failure) notify(failure);
  for (const part of document.querySelectorAll("body > [inert]")) part.removeAttribute("inert");
  const { memory, nextLimit } = await service.ask("limits", {});
  byId<"input">("next-limit").max = String(nextLimit);
  byId("memory").textContent = `Arrays and stashes may take ${memory / 2 ** 20} MiB; past that is error E222.`;
})();
