#!/usr/bin/env bash
# The playground: its types and lints, the conformance cases on WebAssembly, and the page in Chromium and Firefox.
source .ci/cross.sh

need_debian npm:npm chromium:chromium firefox-esr:firefox-esr
need_private_rust
cd crates/playground/site
npm ci --prefer-offline --no-audit --no-fund
npm run lint
npm run build
npm test

need_scratch
npx esbuild test/run-case.ts --bundle --platform=node --format=esm --log-level=warning --outfile="$scratch/run-case.mjs"
passes_cases node "$scratch/run-case.mjs" "$PWD/dist/schrodie.wasm"
