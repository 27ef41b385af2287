// Starts each part of the page.

import { startAnalysis } from "./analysis";
import { byId, reporting } from "./dom";
import { startEditor } from "./editor";
import { startFiles } from "./files";
import { startOptions } from "./options";
import { Programs } from "./programs";
import { Runner } from "./runner";
import { startTheme } from "./theme";
import { service } from "./toolchain";
import { Workspace } from "./workspace";

await reporting(async () => {
  startTheme();
  const workspace = new Workspace(byId("editor"));
  startEditor(workspace);
  startAnalysis(workspace);
  startFiles(workspace);
  startOptions(workspace);
  new Runner(workspace);
  await new Programs(workspace).start();
  for (const part of document.querySelectorAll("[inert]")) part.removeAttribute("inert");
  const mebibytes = (await service.ask("memoryLimit", {})) / 2 ** 20;
  byId("memory").textContent = `Arrays and stashes may take ${mebibytes} MiB; past that is error E222.`;
})();
