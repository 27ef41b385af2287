#!/usr/bin/env bash
# The platforms that cannot be run here at least compile, with their tests. The two kinds of Mac
# differ only in the runtime, which the part `release` compiles for both.
source .ci/cross.sh

need_cross_rust
cargo check --locked --profile cross -p schrodie --tests \
    --target x86_64-pc-windows-msvc --target aarch64-apple-darwin
