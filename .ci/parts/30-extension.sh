#!/usr/bin/env bash
# The VS Code extension's types, lints, unit tests and package.
source .ci/tools.sh

need_schrodie
enter_extension
npm run lint
npm test
npm run package
