// The lessons and the tours: what the page says of each, with its files from `examples/`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Example, Project } from "../src/protocol";
import { REPOSITORY } from "./paths";

type Listed = Omit<Example, "group" | "project"> & { folder: string };

/** A first visit opens the first of these. */
const TOURS: Listed[] = [
  {
    folder: "warnsdorff",
    name: "tour",
    shown: "tour.schrodie",
    title: "Warnsdorff's tour",
    summary: "This program takes a knight to every square of a chessboard once.",
    invitation: "Press Run to watch it.",
  },
  {
    folder: "knight",
    name: "knight",
    title: "A tour of any board",
    summary: "A search that tries the tightest square first, and goes back when it is stuck.",
    invitation: "Press Run, and give it the size of a board.",
    questions: ["how many rows has the board? Try 8.", "how many columns? Try 8."],
  },
  {
    folder: "knight",
    name: "plain",
    title: "A plain search",
    summary: "It tries every jump in turn, so it is simple and slow.",
    invitation: "Press Run, and give it a small board.",
    questions: ["how many rows has the board? Try 3.", "how many columns? Try 4."],
  },
];

const LESSONS: Omit<Listed, "folder">[] = [
  {
    name: "hello",
    title: "Hello, world",
    summary: "Every statement starts with DO or PLEASE, and DO NOTE makes it a comment.",
    invitation: "Press Run. Then change two of the PLEASEs to DO, and see what the compiler thinks of your manners.",
  },
  {
    name: "arithmetic",
    title: "Arithmetic",
    summary: "The language only shuffles bits, so sums are left to a library.",
    invitation: "Point at an expression or a label to see what it means.",
  },
  {
    name: "countdown",
    title: "A branch and a loop",
    summary: "COME FROM makes a loop, and RESUME makes a choice.",
    invitation: "Press Step again and again to watch control move.",
    questions: ["where shall it count down from? Try 3."],
  },
  {
    name: "gcd",
    title: "A subroutine",
    summary: "NEXT calls, RESUME returns, and STASH protects the caller's variables.",
    invitation: "Click the number of a line in EUCLID to pause there, and press Run.",
    questions: ["the first of two. Try 84.", "the second. Try 36."],
  },
  {
    name: "shout",
    title: "Text in and out",
    summary: "The library reads and prints a byte at a time.",
    invitation: "Press Run, and type something.",
    questions: ["a line to shout back. End input stops it."],
  },
  {
    name: "cats",
    title: "Cat boxes",
    summary: "A box holds a value that may be gone by the time you look.",
    invitation: "Run it a few times. A seed, under Options, makes it repeat.",
  },
  {
    name: "tape",
    title: "The tape",
    summary: "This is how classic INTERCAL prints text.",
    invitation: "Change an element, and see that every letter after it changes too.",
  },
];

function projectOf(folder: string, name: string): Project {
  const read = (file: string): string => readFileSync(join(REPOSITORY, "examples", folder, file), "utf8");
  const { programs } = JSON.parse(read("schrodie.json")) as { programs: { name: string; files: string[]; libs?: string[] }[] };
  const program = programs.find((program) => program.name === name);
  if (!program) throw new Error(`examples/${folder} has no program ${name}`);
  const { files, libs = [] } = program;
  return { files: [...files, ...libs].map((file) => ({ name: file, text: read(file), library: libs.includes(file) })), options: {} };
}

export function examples(): Example[] {
  const tours = TOURS.map(({ folder, ...tour }): Example => ({ ...tour, group: "Knight's tours", project: projectOf(folder, tour.name) }));
  const lessons = LESSONS.map((lesson, index): Example => {
    const title = `Lesson ${index + 1}: ${lesson.title}`;
    return { ...lesson, title, group: "Lessons", project: projectOf("gallery", lesson.name) };
  });
  return [...tours, ...lessons];
}
