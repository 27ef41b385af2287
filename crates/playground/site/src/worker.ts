// Answers requests with one instance of the module, which comes in the first message.

import { Core } from "./core";
import type { Arguments, Method } from "./protocol";

export interface Question {
  method: Method;
  request: Arguments<Method>;
}

/** Answers come in the order of the questions. After a trap, the instance is of no more use. */
export type Answer = { result: unknown } | { error: string; isTrap: boolean };

let core: Promise<Core> | undefined;

async function answer({ method, request }: Question): Promise<Answer> {
  try {
    return { result: (await core)?.ask(method, request) };
  } catch (error) {
    // A refusal is a plain `Error`.
    const isRefusal = error instanceof Error && error.name === "Error";
    return isRefusal ? { error: error.message, isTrap: false } : { error: String(error), isTrap: true };
  }
}

onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Question>) => {
  if (data instanceof WebAssembly.Module) core = WebAssembly.instantiate(data).then((instance) => new Core(instance));
  else postMessage(await answer(data));
};
