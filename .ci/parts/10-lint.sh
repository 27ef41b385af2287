#!/usr/bin/env bash
# Formatting and lints, for Rust and for these scripts.
source .ci/tools.sh

need_debian cc:gcc shellcheck:shellcheck
if ! cargo fmt --version || ! cargo clippy --version; then
    rustup component add rustfmt clippy
fi

shellcheck .ci/{run,package,zig-cc} .ci/*.sh .ci/parts/*.sh
cargo fmt --all --check
# No module names this file.
rustfmt --edition 2024 --check crates/native/src/os/old_glibc.rs
cargo fmt --check --manifest-path crates/workshop/fuzz/Cargo.toml
cargo check --workspace --locked
cargo clippy --workspace --all-targets -- -D warnings
# The fuzz crate is a workspace of its own. This gives it our versions of every dependency.
cp Cargo.lock crates/workshop/fuzz
cargo clippy --manifest-path crates/workshop/fuzz/Cargo.toml --target-dir target -- -D warnings
