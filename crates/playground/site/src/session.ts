// What one tab remembers across a reload: which program it shows, and that program's undo history.

import { historyField } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import type { OpenFile } from "./workspace";

const KEY = "schrodie.session";
const FIELDS = { history: historyField };

export interface Session {
  key: string;
  /** It is this that opens again, if the program was never saved. */
  example?: string;
  files: OpenFile[];
  /** The position of the file that is shown. */
  shown: number;
}

type Stored = Omit<Session, "files"> & { files: (Omit<OpenFile, "state"> & { state: unknown })[] };

export function rememberSession(session: Session): void {
  const files = session.files.map((file) => ({ ...file, state: file.state.toJSON(FIELDS) as unknown }));
  // If the history does not fit, the tab still comes back to its program.
  for (const stored of [{ ...session, files: [] }, { ...session, files }]) {
    try {
      sessionStorage.setItem(KEY, JSON.stringify(stored));
    } catch {
      return;
    }
  }
}

export function lastSession(extensions: Extension): Session | undefined {
  try {
    const stored = JSON.parse(sessionStorage.getItem(KEY) ?? "") as Stored;
    const files = stored.files.map((file) => ({ ...file, state: EditorState.fromJSON(file.state, { extensions }, FIELDS) }));
    return { ...stored, files };
  } catch {
    return undefined;
  }
}
