// What the program prints. Only the end of a flood is kept.

import { byId } from "./dom";

const MAX_CHARACTERS = 200_000;
const MAX_LINES = 5_000;
const REDRAW_MS = 80;

export class Output {
  text = "";
  isCut = false;
  private readonly decoder = new TextDecoder();
  private timer?: number;

  write(bytes: number[]): void {
    if (bytes.length === 0) return;
    this.text += this.decoder.decode(Uint8Array.from(bytes), { stream: true });
    this.timer ??= window.setTimeout(() => this.draw(), REDRAW_MS);
  }

  end(): void {
    this.text += this.decoder.decode();
    this.draw();
  }

  draw(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const kept = this.text.slice(-MAX_CHARACTERS).split("\n").slice(-MAX_LINES - 1).join("\n");
    this.isCut ||= kept.length < this.text.length;
    this.text = kept;
    const pane = byId("output");
    const wasAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 24;
    pane.textContent = kept;
    byId("cut").hidden = !this.isCut;
    if (wasAtEnd) pane.scrollTop = pane.scrollHeight;
  }
}
