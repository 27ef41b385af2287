// The repository's Markdown, as pieces of HTML for the page.

import { copyFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { DIST, REPOSITORY } from "./paths";

/** The name of each page, by the path of its Markdown. */
function pages(): Map<string, string> {
  const names = new Map([
    [resolve(REPOSITORY, "README.md"), "readme"],
    [resolve(REPOSITORY, "crates/schrodie/explanations.md"), "errors"],
  ]);
  for (const file of readdirSync(join(REPOSITORY, "docs"))) {
    if (file.endsWith(".md")) names.set(resolve(REPOSITORY, "docs", file), basename(file, ".md"));
  }
  return names;
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function render(path: string, names: Map<string, string>): string {
  const marked = new Marked(gfmHeadingId({ prefix: "manual-" }));
  marked.use({
    renderer: {
      html: ({ text }) => escaped(text),
      link({ href, tokens }) {
        const text = this.parser.parseInline(tokens);
        if (/^https?:/.test(href)) return `<a href="${escaped(href)}" target="_blank" rel="noreferrer">${text}</a>`;
        const [file, anchor = ""] = href.split("#");
        const page = names.get(file ? resolve(dirname(path), file) : path);
        // The rest of the repository is not part of the site.
        if (!page) return text;
        return `<a href="manual-${page}.html" data-page="${page}" data-anchor="${escaped(anchor)}">${text}</a>`;
      },
      image({ href, text }) {
        const name = `manual-${basename(href)}`;
        copyFileSync(resolve(dirname(path), href), join(DIST, name));
        return `<img src="${escaped(name)}" alt="${escaped(text)}">`;
      },
    },
  });
  // A link that is opened in a tab of its own shows the piece by itself.
  return `<meta charset="utf-8">\n${marked.parse(readFileSync(path, "utf8"), { async: false })}`;
}

export function writeManual(): void {
  const names = pages();
  for (const [path, name] of names) writeFileSync(join(DIST, `manual-${name}.html`), render(path, names));
}
