// Run, Stop and stepping: the controls, and what each event of a run shows.

import { Decoration } from "@codemirror/view";
import { hideBoard, showBoard } from "./board";
import { byId, element, messageOf, onClick } from "./dom";
import { linkTo, showInspector } from "./inspector";
import { currentLine } from "./marks";
import { Output } from "./output";
import type { Event, Motion, Place } from "./protocol";
import { Run } from "./run";
import type { Workspace } from "./workspace";

type Phase = "idle" | "starting" | "running" | "waiting" | "paused";

const MOTIONS = ["continue", "stepIn", "stepOver", "stepOut"] as const;

export class Runner {
  private run?: Run;
  private phase: Phase = "idle";

  constructor(private readonly workspace: Workspace) {
    onClick("run", () => this.start("continue"));
    onClick("step", () => this.start("entry"));
    onClick("stop", () => this.phase !== "idle" && this.stop());
    onClick("pause", () => this.phase === "running" && this.drive((run) => run.ask("pause", {})));
    for (const motion of MOTIONS) onClick(motion, () => this.phase === "paused" && this.drive((run) => this.resume(run, motion)));
    const line = byId<"input">("input-line");
    byId("input").onsubmit = (event) => {
      event.preventDefault();
      void this.send([...new TextEncoder().encode(`${line.value}\n`)]);
      line.value = "";
    };
    onClick("end-input", () => this.send(null));
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      void this.start("continue");
    };
    addEventListener("keydown", onKey, { capture: true });
    workspace.on(["open"], () => this.reset());
    workspace.on(["edit"], () => (byId("stale").hidden = this.phase === "idle"));
    workspace.on(["breakpoints"], () => {
      if (this.phase !== "idle" && this.phase !== "starting") void this.drive((run) => run.sendBreakpoints());
    });
  }

  private reset(): void {
    this.stop();
    new Output().draw();
    hideBoard();
    byId("messages").replaceChildren();
    this.enter("idle", "Ready");
  }

  private stop(status = "Stopped"): void {
    this.run?.terminate();
    this.run = undefined;
    this.clearPosition();
    byId("inspector").hidden = true;
    this.enter("idle", status);
  }

  private async start(motion: Motion): Promise<void> {
    this.reset();
    this.run = new Run(this.workspace);
    this.enter("starting", "Running");
    byId("results").scrollIntoView({ block: "nearest" });
    await this.drive(async (run) => {
      const [freshSeed] = crypto.getRandomValues(new Uint32Array(1));
      const { messages, isReady } = await run.ask("launch", { project: this.workspace.project, freshSeed });
      for (const { severity, report, place } of messages) this.report(run, severity, report, place);
      if (!isReady) return this.stop("Did not compile");
      await run.sendBreakpoints();
      await this.resume(run, motion);
    });
  }

  /** Does something to the current run, and ends the run if that fails. */
  private async drive(action: (run: Run) => Promise<unknown>): Promise<void> {
    const { run } = this;
    if (!run) return;
    try {
      await action(run);
    } catch (error) {
      if (run !== this.run) return;
      this.report(run, "error", messageOf(error));
      this.stop("Failed");
    }
  }

  private async resume(run: Run, motion: Motion): Promise<void> {
    this.enter("running", "Running");
    this.clearPosition();
    await run.ask("resume", { motion });
    await this.show(run, await run.untilEvent());
  }

  private async send(bytes: number[] | null): Promise<void> {
    if (this.phase !== "waiting") return;
    this.enter("running", "Running");
    await this.drive(async (run) => {
      await run.ask("input", { bytes });
      await this.show(run, await run.untilEvent());
    });
  }

  private async show(run: Run, event: Event): Promise<void> {
    run.output.draw();
    switch (event.kind) {
      case "waiting":
        byId("wanted").textContent = event.wanted === "number" ? "The program wants a number" : "The program wants text";
        this.enter("waiting", "Waiting for input");
        return byId("input-line").focus();
      case "stopped":
        await this.inspect(run, "current-line");
        if (event.takenFrom) {
          const link = linkTo(this.workspace, run, event.takenFrom);
          byId("taken").replaceChildren("COME FROM took control after ", link, " ", element("code", "", event.takenFrom.text));
        }
        return this.enter("paused", "Paused");
      case "failed": {
        run.output.end();
        const place = await this.inspect(run, "failed-line");
        this.report(run, "error", `${event.code} ${event.message}\n${event.cause}`.trim(), place);
        // The worker stays, so that arrays can still be looked into.
        return this.enter("idle", "Failed");
      }
      case "ended": {
        const board = run.output.isCut ? null : await run.ask("board", { output: run.output.text });
        if (board) showBoard(board);
        return this.stop("Finished");
      }
    }
  }

  /** Shows the stack and the variables, and marks the newest place that is in one of the files. */
  private async inspect(run: Run, className: string): Promise<Place | undefined> {
    const state = await run.ask("inspect", {});
    showInspector(this.workspace, run, state);
    const place = state.frames.find(({ file }) => this.workspace.files.includes(run.files[file]));
    if (!place) return undefined;
    const { view } = this.workspace;
    this.workspace.reveal(run.files[place.file], place.line);
    const mark = Decoration.line({ class: className }).range(view.state.selection.main.head);
    view.dispatch({ effects: currentLine.set.of(Decoration.set(mark)) });
    return place;
  }

  private clearPosition(): void {
    byId("taken").replaceChildren();
    for (const file of this.workspace.files) this.workspace.update(file, { effects: currentLine.set.of(Decoration.none) });
  }

  private report(run: Run, severity: string, text: string, place?: Place | null): void {
    const link = place ? [linkTo(this.workspace, run, place)] : [];
    byId("messages").append(element("div", `message ${severity}`, ...link, element("pre", "", text.trimEnd())));
  }

  private enter(phase: Phase, status: string): void {
    this.phase = phase;
    byId("status").textContent = status;
    byId("results").dataset.phase = phase;
    byId("input").hidden = phase !== "waiting";
    byId("stepping").hidden = phase === "idle" || phase === "starting";
    if (phase === "idle") byId("stale").hidden = true;
    // Not `disabled`, which would drop the keyboard's focus at every step.
    byId("stop").ariaDisabled = String(phase === "idle");
    byId("pause").ariaDisabled = String(phase !== "running");
    for (const motion of MOTIONS) byId(motion).ariaDisabled = String(phase !== "paused");
  }
}
