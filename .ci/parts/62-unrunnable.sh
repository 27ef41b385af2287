#!/usr/bin/env bash
# The platforms that cannot be run here at least compile, with their tests.
source .ci/cross.sh

need_cross_rust
cargo check --locked --profile cross -p schrodie --tests \
    --target x86_64-pc-windows-msvc --target aarch64-apple-darwin --target x86_64-apple-darwin
