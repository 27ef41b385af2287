// What the program prints, with an echo of what was typed to it. Only the end of a flood is kept.

import { byId, element } from "./dom";

const MAX_CHARACTERS = 200_000;
const MAX_LINES = 5_000;
const MIN_REDRAW_MS = 80;

interface Piece {
  text: string;
  isEcho: boolean;
}

export class Output {
  isCut = false;
  private pieces: Piece[] = [];
  private readonly decoder = new TextDecoder();
  private timer?: number;
  private redrawMs = MIN_REDRAW_MS;

  /** Without the echoes. */
  get printed(): string {
    return this.pieces.map(({ text, isEcho }) => (isEcho ? "" : text)).join("");
  }

  write(bytes: number[]): void {
    this.add(this.decoder.decode(Uint8Array.from(bytes), { stream: true }), false);
  }

  echo(text: string): void {
    this.add(text, true);
  }

  end(): void {
    this.add(this.decoder.decode(), false);
    this.draw();
  }

  draw(): void {
    const started = performance.now();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.cut();
    const pane = byId("output");
    const wasAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 24;
    pane.replaceChildren(...this.pieces.map(({ text, isEcho }) => (isEcho ? element("kbd", "", text) : text)));
    byId("cut").hidden = !this.isCut;
    if (wasAtEnd) this.scrollToEnd();
    // However long the text takes to lay out, most of the time is left for the user.
    this.redrawMs = Math.max(MIN_REDRAW_MS, 4 * (performance.now() - started));
  }

  scrollToEnd(): void {
    const pane = byId("output");
    pane.scrollTop = pane.scrollHeight;
  }

  private add(text: string, isEcho: boolean): void {
    if (!text) return;
    const last = this.pieces.at(-1);
    if (last?.isEcho === isEcho) last.text += text;
    else this.pieces.push({ text, isEcho });
    // A page in the background is seldom redrawn.
    if ((last?.text.length ?? 0) > 8 * MAX_CHARACTERS) this.cut();
    this.timer ??= window.setTimeout(() => this.draw(), this.redrawMs);
  }

  private cut(): void {
    const all = this.pieces.map(({ text }) => text).join("");
    const kept = all.slice(-MAX_CHARACTERS).split("\n").slice(-MAX_LINES - 1).join("\n");
    let excess = all.length - kept.length;
    this.isCut ||= excess > 0;
    for (const piece of this.pieces) {
      const dropped = Math.min(excess, piece.text.length);
      piece.text = piece.text.slice(dropped);
      excess -= dropped;
    }
    this.pieces = this.pieces.filter(({ text }) => text);
  }
}
