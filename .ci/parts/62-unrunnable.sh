#!/usr/bin/env bash
# The platforms that cannot be run here at least compile, with their tests.
source .ci/cross.sh

need_cross_rust
for target in x86_64-pc-windows-msvc aarch64-apple-darwin x86_64-apple-darwin; do
    cargo check --locked --profile cross --target "$target" -p schrodie --tests
done
