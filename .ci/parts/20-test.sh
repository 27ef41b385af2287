#!/usr/bin/env bash
# The tests of every crate.
source .ci/tools.sh

need_debian cc:gcc objdump:binutils gdb:gdb
cargo test --workspace
