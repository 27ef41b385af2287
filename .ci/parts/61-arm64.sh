#!/usr/bin/env bash
# The compiler for arm64 Linux, under qemu. CASE_STEP=1 tries every conformance case, slowly.
source .ci/cross.sh

need_cross_rust
need_qemu
need_scratch
cargo build --locked --profile cross --target "$ARM" -p schrodie
schrodie=$CARGO_TARGET_DIR/$ARM/cross/schrodie

prints_tour qemu-aarch64 "$schrodie" run examples/warnsdorff
# Under the name `cc`, the cross compiler stands in for the one that such a machine would have.
ln -s "$(command -v aarch64-linux-gnu-gcc)" "$scratch/cc"
PATH=$scratch:$PATH qemu-aarch64 "$schrodie" build -g examples/warnsdorff -o "$scratch/tour"
prints_tour qemu-aarch64 "$scratch/tour"
CASE_STEP=${CASE_STEP:-16} passes_cases qemu-aarch64 "$schrodie" run

# These have loops that vectors do, whose instructions are each processor's own.
for workload in life.i knapsack.i paths.i heat.schrodie; do
    run=(qemu-aarch64 "$schrodie" run "crates/schrodie/benches/twins/styles/$workload")
    size=$([[ $workload == knapsack.i ]] && echo 900 || echo 21)
    "${run[@]}" -- "$size" 3 >"$scratch/vectors"
    "${run[@]}" -O0 -- "$size" 3 | cmp - "$scratch/vectors"
done
