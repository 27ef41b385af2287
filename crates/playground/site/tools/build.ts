// Builds the site into `dist/`. PLAYGROUND_MODULES may name a folder with the two modules, built already.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { examples } from "./examples";
import { writeManual } from "./manual";
import { DIST, REPOSITORY, SITE } from "./paths";

const TARGET = "wasm32-unknown-unknown";

function fail(message: string): never {
  console.error(`error: ${message}`);
  process.exit(1);
}

function compileModule(features: string): string {
  const where = { cwd: REPOSITORY, encoding: "utf8" } as const;
  const libraries = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], where);
  if (libraries.error) fail("Rust is missing. Install it from https://rustup.rs");
  if (!existsSync(libraries.stdout.trim())) {
    fail(`Rust cannot compile to WebAssembly yet. Run \`rustup target add ${TARGET}\``);
  }
  const flags = ["--locked", "--profile", "web", "--target", TARGET, "--crate-type", "cdylib", "--features", features];
  const cargo = spawnSync("cargo", ["rustc", "-p", "schrodie-playground", ...flags], { ...where, stdio: "inherit" });
  if (cargo.status !== 0) fail("the WebAssembly module did not build");
  return resolve(REPOSITORY, process.env.CARGO_TARGET_DIR ?? "target", TARGET, "web/schrodie_playground.wasm");
}

rmSync(DIST, { recursive: true, force: true });
mkdirSync(DIST);
for (const [name, features] of [["schrodie.wasm", ""], ["decompiler.wasm", "decompiler"]]) {
  const built = process.env.PLAYGROUND_MODULES;
  cpSync(built ? join(built, name) : compileModule(features), join(DIST, name));
}
cpSync(join(SITE, "static"), DIST, { recursive: true });
writeFileSync(join(DIST, "examples.json"), JSON.stringify(examples()));
writeManual();
await build({
  entryPoints: ["src/main.ts", "src/worker.ts", "src/style.css"].map((entry) => join(SITE, entry)),
  outdir: DIST,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
console.log(`built ${DIST}`);
