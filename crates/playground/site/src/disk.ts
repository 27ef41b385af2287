// Downloading a program, and opening files from disk.

import { type DiskFile, MAX_FILE_BYTES, MAX_TOTAL_BYTES, isZip, pack, safeName, unpack } from "./archive";
import { byId, element, messageOf, onClick, reporting } from "./dom";
import { MAX_FILES, MAX_NAME, type Reading, isName, readProgram, unusedName } from "./program";
import type { Unpacked } from "./protocol";
import { type Store, reportLeftOut } from "./store";
import { service } from "./toolchain";
import type { Workspace } from "./workspace";

function save(name: string, contents: string | Uint8Array): void {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([contents as BlobPart], { type: "application/octet-stream" }));
  link.download = safeName(name);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A zip, unless one file says all that there is to say. */
function download({ program }: Workspace): void {
  const [file, ...others] = program.files;
  const hasOptions = Object.values(program.options).some((value) => value !== undefined);
  if (others.length > 0 || hasOptions || file.library) save(`${program.name}.zip`, pack(program));
  else save(file.name, file.text);
}

/** The files that were chosen, with each zip unpacked. */
async function filesOf(chosen: File[]): Promise<{ files: DiskFile[]; tooLarge: string[] }> {
  const files: DiskFile[] = [];
  const tooLarge: string[] = [];
  for (const file of chosen) {
    const bytes = new Uint8Array(await file.slice(0, MAX_TOTAL_BYTES).arrayBuffer());
    if (isZip(bytes)) {
      if (file.size > MAX_TOTAL_BYTES) throw new Error("the zip is larger than 16 MB");
      const unpacked = unpack(bytes);
      files.push(...unpacked.files);
      tooLarge.push(...unpacked.tooLarge);
    } else if (file.size > MAX_FILE_BYTES) {
      throw new Error(`${file.name} is larger than 1 MB`);
    } else {
      files.push({ path: file.name, bytes });
    }
  }
  return { files, tooLarge };
}

function readingOf({ name, files, options }: Unpacked): Reading {
  const names: string[] = [];
  for (const file of files) names.push(unusedName(file.name.slice(-MAX_NAME), names));
  const named = files.map((file, position) => ({ ...file, name: names[position] }));
  // `schrodie.json` may give a line of input as a number.
  if (Array.isArray(options.args)) options.args = options.args.map(String);
  if (files.length > MAX_FILES) throw new Error(`a program can have at most ${MAX_FILES} files`);
  const reading = readProgram({ name: isName(name) ? name : "opened", files: named, options });
  if (!reading) throw new Error("it has no files, or one whose name cannot be shown");
  return reading;
}

/** The programs that a `schrodie.json` among the files lists, or else one program of them all. */
async function programsIn(chosen: File[]): Promise<Reading[]> {
  try {
    const { files, tooLarge } = await filesOf(chosen);
    const sent = files.map(({ path, bytes }) => ({ path, bytes: [...bytes] }));
    return (await service.ask("unpack", { files: sent, tooLarge })).map(readingOf);
  } catch (error) {
    throw new Error(`Cannot open ${chosen.map(({ name }) => name).join(", ")}: ${messageOf(error)}`);
  }
}

function onPick(buttonId: string, pickerId: string, use: (readings: Reading[]) => void): void {
  const picker = byId<"input">(pickerId);
  onClick(buttonId, () => picker.click());
  picker.onchange = reporting(async () => {
    const chosen = [...(picker.files ?? [])];
    picker.value = "";
    byId("file-menu").hidePopover();
    if (chosen.length > 0) use(await programsIn(chosen));
  });
}

export function startDisk(workspace: Workspace, store: Store): void {
  onClick("download", () => download(workspace));
  onPick("open-file", "picker", (readings) => {
    // The one that is added last stays open.
    for (const { program } of readings.toReversed()) if (!store.add(program)) return;
    reportLeftOut([...new Set(readings.flatMap(({ leftOut }) => leftOut))]);
  });
  onPick("add-from-disk", "adding-picker", (readings) => {
    for (const file of readings.flatMap(({ program }) => program.files)) workspace.insert(file);
  });
}
