// Run, Stop and stepping: the controls, and what each event of a run shows.

import { hideBoard, showBoard } from "./board";
import { byId, element, messageOf, onClick, remark } from "./dom";
import { askForInput, hideInput, startInput, stopAsking } from "./input";
import { Inspector } from "./inspector";
import { clearMessages, showMessage } from "./messages";
import { Output } from "./output";
import type { Event, Motion, Place, Statement } from "./protocol";
import { Run } from "./run";
import type { Workspace } from "./workspace";

/** A run that has failed can still be looked into, and can go back. */
type Phase = "idle" | "starting" | "running" | "waiting" | "paused" | "failed";

const MOTIONS = ["continue", "stepIn", "stepOver", "stepOut"] as const;

export class Runner {
  /** The run whose results are shown. It may be over. */
  private run?: Run;
  private phase: Phase = "idle";
  private inspector = this.newInspector();
  /** Takes the message of a failure away again. */
  private forgetFailure?: () => void;

  constructor(private readonly workspace: Workspace) {
    onClick("run", () => this.start("continue"));
    onClick("step", () => this.step());
    onClick("stop", () => !this.isOver && this.stop("Stopped"));
    for (const motion of MOTIONS) onClick(`back-${motion}`, () => this.goBack((run) => run.ask("reverse", { motion })));
    onClick("pause", () => this.phase === "running" && this.drive((run) => run.ask("pause", {})));
    for (const motion of MOTIONS) onClick(motion, () => this.phase === "paused" && this.drive((run) => this.resume(run, motion)));
    startInput((...typed) => this.send(typed));
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      void this.start("continue");
    };
    addEventListener("keydown", onKey, { capture: true });
    workspace.on(["open"], () => {
      this.reset();
      this.inspector = this.newInspector();
      this.showGivenInput();
    });
    workspace.on(["edit", "adopt"], () => this.noteEdit());
    workspace.on(["breakpoints"], () => {
      if (this.phase !== "idle" && this.phase !== "starting") void this.drive((run) => run.sendBreakpoints());
    });
  }

  private newInspector(): Inspector {
    return new Inspector((place) => this.explain(place));
  }

  private get isOver(): boolean {
    return this.phase === "idle" || this.phase === "failed";
  }

  private get canGoBack(): boolean {
    return this.phase === "paused" || this.phase === "failed" || this.phase === "waiting";
  }

  private async goBack(start: (run: Run) => Promise<boolean>): Promise<void> {
    if (!this.canGoBack) return;
    await this.drive(async (run) => {
      if (!(await start(run))) return remark("The run goes back no further.");
      this.forgetFailure?.();
      stopAsking();
      this.goOn(run);
      await this.show(run, await run.untilEvent());
    });
  }

  private async explain(place: string): Promise<void> {
    const { phase } = this;
    const status = byId("status").textContent ?? "";
    if (!this.canGoBack) return;
    await this.drive(async (run) => {
      this.enter("running", "Searching");
      await run.ask("why", { place });
      const event = await run.untilEvent();
      this.enter(phase, status);
      await this.show(run, event);
    });
  }

  private reset(): void {
    this.stop("Ready");
    this.run = undefined;
    new Output().draw();
    hideBoard();
    clearMessages();
    byId("stale").hidden = true;
  }

  private stop(status: string): void {
    this.run?.terminate();
    this.run?.places.unmark();
    this.inspector.hide();
    this.enter("idle", status);
  }

  private noteEdit(): void {
    const { run } = this;
    if (!run) return this.showGivenInput();
    run.places.refresh();
    byId("stale").hidden = JSON.stringify(run.project) === JSON.stringify(this.workspace.project);
  }

  /** It is that of the next run, or of the run whose results are shown. */
  private showGivenInput(): void {
    const lines = this.workspace.options.args ?? [];
    byId("given").textContent = lines.length > 0 ? `Input from Options: ${lines.join(", ")}` : "";
  }

  private async start(motion: Motion): Promise<void> {
    this.reset();
    this.run = new Run(this.workspace);
    this.showGivenInput();
    this.enter("starting", "Running");
    byId("results").scrollIntoView({ block: "nearest" });
    await this.drive(async (run) => {
      const [freshSeed] = crypto.getRandomValues(new Uint32Array(1));
      const { messages, isReady } = await run.ask("launch", { project: run.project, freshSeed });
      for (const message of messages) showMessage(run, message);
      if (!isReady) return this.stop("Did not compile");
      await run.sendBreakpoints();
      await this.resume(run, motion);
    });
  }

  /** Comes to the next statement, wherever the program is. */
  private async step(): Promise<void> {
    if (this.isOver) await this.start("entry");
    else if (this.phase === "paused") await this.drive((run) => this.resume(run, "stepIn"));
    else if (this.phase === "running") await this.drive((run) => run.ask("pause", {}));
    else if (this.phase === "waiting") byId("input-line").focus();
  }

  /** Does something to the current run, and ends the run if that fails. */
  private async drive(action: (run: Run) => Promise<unknown>): Promise<void> {
    const { run } = this;
    if (!run) return;
    try {
      await action(run);
    } catch (error) {
      if (run !== this.run || this.phase === "idle") return;
      showMessage(run, { severity: "error", title: messageOf(error), notes: [] });
      this.stop("Failed");
    }
  }

  private async resume(run: Run, motion: Motion): Promise<void> {
    this.goOn(run);
    await run.ask("resume", { motion });
    await this.show(run, await run.untilEvent());
  }

  private async send(typed: (string | null)[]): Promise<void> {
    this.run?.typedAhead.push(...typed);
    if (this.phase === "waiting") await this.drive((run) => this.readOn(run));
  }

  private async readOn(run: Run): Promise<void> {
    this.goOn(run);
    stopAsking();
    await run.giveInput();
    await this.show(run, await run.untilEvent());
  }

  private goOn(run: Run): void {
    this.enter("running", "Running");
    this.inspector.expire();
    run.places.unmark();
  }

  private async show(run: Run, event: Event): Promise<void> {
    run.output.draw();
    switch (event.kind) {
      case "waiting":
        if (this.inspector.isShown) await this.inspect(run, "current-line");
        if (run.typedAhead.length > 0) return this.readOn(run);
        this.enter("waiting", "Waiting for input");
        askForInput(run, event.wanted, this.workspace.example);
        break;
      case "explained":
        return this.inspector.explain(run, event, (clock) => this.goBack(() => run.ask("rewind", { clock })));
      case "stopped": {
        await this.inspect(run, "current-line");
        const at = (statement: Statement): (Node | string)[] => [run.places.link(statement), " ", element("code", "", statement.text)];
        const remarks: (Node | string)[][] = [...run.notices.splice(0), event.remark].flatMap((words) => (words ? [[words]] : []));
        if (event.takenFrom) remarks.push(["COME FROM took control after ", ...at(event.takenFrom)]);
        if (event.upcoming) remarks.push([event.upcoming.words[0], ...at(event.upcoming.site), event.upcoming.words[1]]);
        byId("taken").replaceChildren(...remarks.map((parts) => element("p", "", ...parts)));
        this.enter("paused", "Paused");
        break;
      }
      case "failed": {
        run.output.end();
        const place = await this.inspect(run, "failed-line");
        showMessage(run, { severity: "error", code: event.code, title: event.message, notes: [event.cause], place });
        const message = byId("messages").lastElementChild;
        this.forgetFailure = () => message?.remove();
        this.enter("failed", "Failed");
        break;
      }
      case "ended": {
        const board = run.output.isCut ? null : await run.ask("board", { output: run.output.printed });
        this.stop("Finished");
        if (board) return showBoard(board);
      }
    }
    // What has just appeared may have taken room from the output.
    run.output.scrollToEnd();
  }

  /** Shows the stack and the variables, and marks the newest place that is in one of the files. */
  private async inspect(run: Run, className: string): Promise<Place | undefined> {
    const place = (await this.inspector.show(run)).find((frame) => run.places.isInProgram(frame));
    if (place) run.places.mark(place, className);
    return place;
  }

  private enter(phase: Phase, status: string): void {
    const focused = document.activeElement;
    this.phase = phase;
    byId("status").textContent = status;
    byId("results").dataset.phase = phase;
    if (phase !== "waiting" && phase !== "running") hideInput();
    byId("stepping").hidden = phase === "idle" || phase === "starting";
    // Not `disabled`, which would drop the keyboard's focus at every step.
    byId("stop").ariaDisabled = String(this.isOver);
    byId("pause").ariaDisabled = String(phase !== "running");
    for (const motion of MOTIONS) {
      byId(motion).ariaDisabled = String(phase !== "paused");
      byId(`back-${motion}`).ariaDisabled = String(!this.canGoBack);
    }
    if (focused?.closest("#results [hidden]")) byId(phase === "paused" ? "stepIn" : "output").focus({ preventScroll: true });
  }
}
