// One run of a program, in a worker of its own. The page asks for each slice, so output cannot pile up.

import { Output } from "./output";
import { Places } from "./places";
import type { Arguments, Event, Method, Project, Result } from "./protocol";
import { Toolchain } from "./toolchain";
import type { Workspace } from "./workspace";

const SLICE_STEPS = 50_000;

export class Run {
  readonly output = new Output();
  readonly places: Places;
  /** As it was at the launch. */
  readonly project: Project;
  /** What has been typed, and the program has not yet asked for. `null` ends the input. */
  readonly typedAhead: (string | null)[] = [];
  /** What has happened to its history, which matters once it has paused. */
  readonly notices: string[] = [];
  /** How many lines of input it has been given. */
  linesGiven: number;
  private readonly toolchain = new Toolchain();
  private isTerminated = false;

  constructor(workspace: Workspace) {
    this.places = new Places(workspace);
    this.project = workspace.project;
    this.linesGiven = this.project.options.args?.length ?? 0;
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
    await this.ask("breakpoints", { places: this.places.breakpoints() });
  }

  /** Runs until the program stops, or wants input that has not been typed. */
  async untilEvent(): Promise<Event> {
    for (;;) {
      const { output, event, notices } = await this.ask("run", { steps: SLICE_STEPS });
      this.notices.push(...notices);
      this.output.write(output);
      if (event?.kind === "waiting" && this.typedAhead.length > 0) await this.giveInput();
      else if (event) return event;
    }
  }

  /** Gives a waiting program the next thing that was typed. */
  async giveInput(): Promise<void> {
    const text = this.typedAhead.shift() ?? null;
    this.output.echo(text ?? "");
    this.linesGiven++;
    await this.ask("input", { bytes: text === null ? null : [...new TextEncoder().encode(text)] });
  }

  terminate(): void {
    if (this.isTerminated) return;
    this.isTerminated = true;
    this.toolchain.terminate();
    this.output.end();
  }
}
