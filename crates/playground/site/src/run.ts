// One run of a program, in a worker of its own. The page asks for each slice, so output cannot pile up.

import { breakpointLines } from "./marks";
import { Output } from "./output";
import type { Arguments, Event, Method, Result } from "./protocol";
import { Toolchain } from "./toolchain";
import type { OpenFile, Workspace } from "./workspace";

const MAX_STEPS = 50_000;
const MUCH_OUTPUT = 32_000;

export class Run {
  readonly output = new Output();
  /** The files as they were ordered at the launch, which is what places refer to. */
  readonly files: OpenFile[];
  private readonly toolchain = new Toolchain();
  private isTerminated = false;
  private steps = 1_000;

  constructor(workspace: Workspace) {
    this.files = [...workspace.files];
  }

  /** Once the run is terminated, no answer comes through. */
  async ask<M extends Method>(method: M, request: Arguments<M>): Promise<Result<M>> {
    if (!this.isTerminated) {
      const result = await this.toolchain.ask(method, request);
      if (!this.isTerminated) return result;
    }
    this.toolchain.terminate();
    throw new Error("The run is over.");
  }

  async sendBreakpoints(): Promise<void> {
    const places = this.files.flatMap(({ state }, file) => breakpointLines(state).map((line) => ({ file, line })));
    await this.ask("breakpoints", { places });
  }

  async untilEvent(): Promise<Event> {
    for (;;) {
      const { output, event } = await this.ask("run", { steps: this.steps });
      this.output.write(output);
      if (event) return event;
      this.steps = output.length > MUCH_OUTPUT ? Math.ceil(this.steps / 4) : Math.min(this.steps * 2, MAX_STEPS);
    }
  }

  terminate(): void {
    this.isTerminated = true;
    this.toolchain.terminate();
    this.output.end();
  }
}
