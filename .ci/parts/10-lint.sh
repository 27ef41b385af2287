#!/usr/bin/env bash
# Formatting and lints, for Rust, for Python and for these scripts.
source .ci/tools.sh

need_debian cc:gcc shellcheck:shellcheck
need_conda ruff ruff=0.14
need_conda mypy mypy=1.19
if ! cargo fmt --version || ! cargo clippy --version; then
    rustup component add rustfmt clippy
fi

shellcheck .ci/{run,package,zig-cc} .ci/*.sh .ci/parts/*.sh
ruff check --no-cache examples
ruff format --no-cache --check examples
mypy --strict --cache-dir target/mypy examples/route/route.py
cargo fmt --all --check
# No module names this file.
rustfmt --edition 2024 --check crates/native/src/os/old_glibc.rs
cargo check --workspace --locked
cargo clippy --workspace --all-targets -- -D warnings
