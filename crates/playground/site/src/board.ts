// A knight's tour, drawn move by move.

import { byId } from "./dom";
import type { Board } from "./protocol";

const MOVE_MS = 140;

let timer: number | undefined;

function shape(tag: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.textContent = text;
  return node;
}

/** A square is 40 units wide. */
function draw({ rows, columns, squares }: Board, count: number): SVGElement {
  const svg = shape("svg", { viewBox: `0 0 ${columns * 40} ${rows * 40}`, role: "img" });
  svg.ariaLabel = `A knight's tour of a board of ${rows} by ${columns}`;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const colour = (row + column) % 2 ? "dark" : "light";
      svg.append(shape("rect", { x: column * 40, y: row * 40, width: 40, height: 40, class: colour }));
    }
  }
  const centres = squares.slice(0, count).map(([row, column]) => [column * 40 + 20, row * 40 + 20]);
  svg.append(shape("polyline", { points: centres.join(" ") }));
  for (const [index, [x, y]] of centres.entries()) {
    const stop = shape("g", { class: index === count - 1 ? "knight" : "visited" });
    stop.append(shape("circle", { cx: x, cy: y, r: index === count - 1 ? 14 : 10 }), shape("text", { x, y }, String(index + 1)));
    svg.append(stop);
  }
  return svg;
}

function pause(): void {
  clearInterval(timer);
  timer = undefined;
  byId("play").textContent = "Play";
}

export function hideBoard(): void {
  pause();
  byId("board").hidden = true;
}

export function showBoard(board: Board): void {
  const total = board.squares.length;
  const slider = byId<"input">("move");
  function goTo(count: number): void {
    slider.valueAsNumber = count;
    byId("move-count").textContent = `${count} of ${total}`;
    byId("squares").replaceChildren(draw(board, count));
    if (count === total) pause();
  }
  function play(): void {
    byId("play").textContent = "Hold";
    timer = window.setInterval(() => goTo(slider.valueAsNumber + 1), MOVE_MS);
    if (slider.valueAsNumber === total) goTo(1);
  }
  slider.max = String(total);
  slider.oninput = () => {
    pause();
    goTo(slider.valueAsNumber);
  };
  byId("play").onclick = () => (timer === undefined ? play() : pause());
  byId("board").hidden = false;
  goTo(total);
  byId("output").scrollTop = 0;
  byId("board").scrollIntoView({ block: "nearest" });
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
}
