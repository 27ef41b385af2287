// The toolchain in a worker, as the page sees it.

import type { Arguments, Method, Result } from "./protocol";
import type { Answer } from "./worker";

export async function download(name: string): Promise<Response> {
  const response = await fetch(name).catch(() => null);
  if (!response?.ok) throw new Error(`The playground could not load ${name}. Reload the page to try again.`);
  return response;
}

export async function loadModule(name: string): Promise<WebAssembly.Module> {
  // Not `compileStreaming`, which needs the host to know the media type.
  return WebAssembly.compile(await (await download(name)).arrayBuffer());
}

const mainModule = loadModule("schrodie.wasm");

/** Starts a worker at the first request, and again at the first one after a trap or `terminate`. */
export class Toolchain {
  private worker?: Worker;
  private pending: { resolve(result: unknown): void; reject(error: Error): void }[] = [];

  constructor(private readonly module = mainModule) {}

  async ask<M extends Method>(method: M, request: Arguments<M>): Promise<Result<M>> {
    const compiled = await this.module;
    this.worker ??= this.start(compiled);
    this.worker.postMessage({ method, request });
    return new Promise((resolve, reject) => this.pending.push({ resolve, reject }));
  }

  terminate(reason = "Stopped."): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.pending.splice(0)) reject(new Error(reason));
  }

  private start(compiled: WebAssembly.Module): Worker {
    const worker = new Worker("worker.js", { type: "module" });
    worker.postMessage(compiled);
    worker.onerror = () => this.terminate("The playground could not start its worker. Reload the page to try again.");
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if (worker !== this.worker) return;
      if ("result" in data) this.pending.shift()?.resolve(data.result);
      else if (data.isTrap) this.terminate(`The toolchain failed (${data.error}).`);
      else this.pending.shift()?.reject(new Error(data.error));
    };
    return worker;
  }
}

/** For every request that is not part of a run. */
export const service = new Toolchain();
