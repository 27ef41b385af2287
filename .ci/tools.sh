# shellcheck shell=bash
# What the parts share. Each part starts by reading this file, at the root of the repository.
set -euo pipefail

# Nothing is edited between the builds, so what incremental compilation records would go unused.
export CARGO_INCREMENTAL=0

# Any file that all the parts know will do.
LOCK=$PWD/.ci/tools.sh

# Runs a command or function while no other part is running one this way. Parts may run side by side,
# and the package managers keep state that is shared by all. A daemon that the command leaves behind
# does not inherit the lock.
exclusively() (
    flock 9
    "$@" 9<&-
) 9< "$LOCK"

# Takes COMMAND:PACKAGE pairs, and installs the Debian package of each command that is missing.
need_debian() {
    # The search is locked too, since a command may belong to an installation that is still going on.
    exclusively install_missing_debian "$@"
}

install_missing_debian() {
    local pair missing=()
    for pair; do
        command -v "${pair%:*}" > /dev/null || missing+=("${pair#*:}")
    done
    if ((${#missing[@]})); then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
    fi
}

# Takes a command and its conda-forge package. If the command is missing, installs the package under
# target/ and puts it last on PATH, where what it brings along, such as its own Node.js, hides nothing.
need_conda() {
    local command=$1 package=$2
    local prefix=$PWD/target/tools/${package//=/-}
    PATH=$PATH:$prefix/bin
    command -v "$command" > /dev/null || install_conda "$prefix" "$package"
}

# Takes a folder and then micromamba's arguments, and installs from conda-forge into that folder.
install_conda() {
    local prefix=$1
    shift
    if ! command -v micromamba > /dev/null; then
        echo "micromamba is missing, which would install: $*. Put it on PATH." >&2
        exit 1
    fi
    # An interrupted installation may have left a folder, which micromamba would refuse.
    rm -rf "$prefix"
    exclusively micromamba create --yes --quiet --prefix "$prefix" \
        --override-channels --channel conda-forge "$@"
}

# Builds the executable, unless SCHRODIE already names one to test.
need_schrodie() {
    if [[ -z ${SCHRODIE:-} ]]; then
        need_debian cc:gcc
        # Tests turn on features of some dependencies, so only this shares the build of the part `test`.
        cargo build --locked --workspace --tests
        SCHRODIE=${CARGO_TARGET_DIR:-target}/debug/schrodie
    fi
    SCHRODIE=$(realpath "$SCHRODIE")
    export SCHRODIE
}

# Goes to the extension's folder, and installs its dependencies.
enter_extension() {
    need_debian npm:npm
    cd crates/editor/vscode
    npm ci --prefer-offline --no-audit --no-fund
}

# Sets `scratch` to a folder that is removed at the end.
need_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}
