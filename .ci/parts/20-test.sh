#!/usr/bin/env bash
# The tests of every crate.
source .ci/tools.sh

need_debian cc:gcc objdump:binutils gdb:gdb c++:g++ python3:python3 valgrind:valgrind tcc:tcc
cargo test --workspace
