#!/usr/bin/env bash
# The packaged extension in real VS Code.
source .ci/tools.sh

need_debian chromium:chromium
need_conda code-server code-server=4.114
need_schrodie
enter_extension
npm run package
npm run test:vscode
