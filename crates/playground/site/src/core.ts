// The toolchain, as an instance of the WebAssembly module.

import type { Arguments, Method, Result } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  request_buffer(length: number): number;
  answer(): number;
  reply_length(): number;
}

export class Core {
  private readonly exports: Exports;

  constructor(instance: WebAssembly.Instance) {
    this.exports = instance.exports as unknown as Exports;
  }

  /** Throws an `Error` with words for the user if the request is refused. */
  ask<M extends Method>(method: M, request: Arguments<M>): Result<M> {
    const { exports } = this;
    // Rust's strings cannot hold half of a surrogate pair. U+FFFD is also one code unit.
    const wellFormed = (_: string, value: unknown): unknown =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
    const bytes = new TextEncoder().encode(JSON.stringify({ [method]: request }, wellFormed));
    // Addresses arrive as signed numbers, and each call may move the memory.
    const buffer = exports.request_buffer(bytes.length) >>> 0;
    new Uint8Array(exports.memory.buffer).set(bytes, buffer);
    const start = exports.answer() >>> 0;
    const json = new Uint8Array(exports.memory.buffer, start, exports.reply_length());
    const reply = JSON.parse(new TextDecoder().decode(json)) as { Ok: Result<M> } | { Err: string };
    if ("Err" in reply) throw new Error(reply.Err);
    return reply.Ok;
  }
}
