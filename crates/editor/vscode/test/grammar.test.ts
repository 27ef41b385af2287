import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import * as textmate from "vscode-textmate";

const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner: (patterns: string[]) => new oniguruma.OnigScanner(patterns),
    createOnigString: (text: string) => new oniguruma.OnigString(text),
  })),
  loadGrammar: async (scope: string) => {
    const path = `syntaxes/${scope.replace("source.", "")}.json`;
    return textmate.parseRawGrammar(readFileSync(path, "utf8"), path);
  },
});

/** Each token that is not blank, as its text and the first word of its innermost scope. */
async function tokens(language: string, source: string): Promise<string[]> {
  const grammar = await registry.loadGrammar(`source.${language}`);
  assert.ok(grammar);
  let state = textmate.INITIAL;
  return source.split("\n").flatMap((line) => {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    return result.tokens
      .map((token) => [line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1)?.split(".")[0]])
      .filter(([text]) => text !== "")
      .map((token) => token.join(" = "));
  });
}

test("a classic statement", async () => {
  assert.deepEqual(await tokens("intercal", "(10) PLEASE DON'T .1 <- '#V2¢:3'"), [
    "(10) = entity",
    "PLEASE DO = storage",
    "N'T = keyword",
    ".1 = variable",
    "<- = keyword",
    "' = punctuation",
    "#V2 = constant",
    "¢ = keyword",
    ":3 = variable",
    "' = punctuation",
  ]);
});

test("the extensions of C-INTERCAL", async () => {
  assert.deepEqual(await tokens("intercal", "MAYBE DON'T GO BACK WHILE .1 <- .2/'3@#2@5$:^1'"), [
    "MAYBE DO = storage",
    "N'T = keyword",
    "GO BACK = keyword",
    "WHILE = keyword",
    ".1 = variable",
    "<- = keyword",
    ".2 = variable",
    "/ = keyword",
    "' = punctuation",
    "3@ = keyword",
    "#2@5 = constant",
    "$ = keyword",
    ":^1 = variable",
    "' = punctuation",
  ]);
  assert.deepEqual(await tokens("intercal", "DO NOTE MAYBE SO\nMAYBE CREATE DO REINSTATE GOING AHEAD"), [
    "DO NOT = comment",
    "E MAYBE SO = comment",
    "MAYBE = storage",
    "CREATE = keyword",
    "DO = storage",
    "REINSTATE = keyword",
    "GOING AHEAD = support",
  ]);
});

test("a classic comment ends at any DO", async () => {
  const found = await tokens("intercal", "DO NOTE THE\nWINDOW");
  assert.deepEqual(found.slice(-3), ["WIN = comment", "DO = storage", "W = source"]);
});

test("a SCHRODIE note takes its whole line", async () => {
  assert.deepEqual(await tokens("schrodie", "DO NOTE THE WINDOW (5)\n(DONE) DO ⟨1|ψ⟩ ::-|1 <- []2$####3"), [
    "DO NOTE THE WINDOW (5) = comment",
    "(DONE) = entity",
    "DO = storage",
    "⟨1|ψ⟩ = keyword",
    "::-|1 = variable",
    "<- = keyword",
    "[]2 = variable",
    "$ = keyword",
    "####3 = constant",
  ]);
});

test("so does a note after a statement", async () => {
  assert.equal((await tokens("schrodie", "DO GIVE UP NOTE DO .1")).at(-1), "NOTE DO .1 = comment");
});

test("nothing in the examples is left plain", async () => {
  const folder = "../../../examples";
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".schrodie"));
  assert.ok(names.length > 10);
  for (const name of names) {
    const found = await tokens("schrodie", readFileSync(`${folder}/${name}`, "utf8"));
    assert.deepEqual(found.filter((token) => token.endsWith("= source")), [], name);
  }
});
