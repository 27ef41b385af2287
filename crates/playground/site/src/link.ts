// A program in a URL's fragment: `#v1.`, then its JSON, deflated and in base64url.

import { type Program, type Reading, readProgram } from "./program";

const MAX_CHARACTERS = 100_000;
const MAX_INFLATED_BYTES = 2_000_000;

const DAMAGED = "This link is damaged. It may have been cut short when it was copied.";
const OVERSIZED = "This link is too large to open.";

export async function toFragment(program: Program): Promise<string> {
  const json = new Blob([JSON.stringify(program)]);
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(""));
  const fragment = `#v1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (json.size > MAX_INFLATED_BYTES || fragment.length > MAX_CHARACTERS) {
    throw new Error("This program is too large for a link. Download it instead.");
  }
  return fragment;
}

export async function fromFragment(fragment: string): Promise<Reading> {
  if (fragment.length > MAX_CHARACTERS) throw new Error(OVERSIZED);
  // What follows the data came from the sentence that the link was in, as a full stop does.
  const [, version, data] = /^#v(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > 1) throw new Error("This link was made by a newer version of the playground.");
  if (version !== "1") throw new Error(DAMAGED);
  let program: unknown;
  try {
    const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
    program = JSON.parse(await inflate(Uint8Array.from(binary, (character) => character.charCodeAt(0))));
  } catch (error) {
    throw new Error(error instanceof RangeError ? OVERSIZED : DAMAGED);
  }
  const reading = readProgram(program);
  if (!reading) throw new Error(DAMAGED);
  return reading;
}

async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  let size = 0;
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  for (;;) {
    const { done, value } = await reader.read();
    if (done) return text + decoder.decode();
    size += value.length;
    if (size > MAX_INFLATED_BYTES) {
      await reader.cancel();
      throw new RangeError();
    }
    text += decoder.decode(value, { stream: true });
  }
}
