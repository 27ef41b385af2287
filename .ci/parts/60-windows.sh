#!/usr/bin/env bash
# The compiler for Windows, under Wine.
source .ci/cross.sh

need_cross_rust
need_wine
need_scratch
# Not the `cross` profile: the suite is long enough to repay an optimized build.
cargo build --locked --target "$WINDOWS" -p schrodie
schrodie=$CARGO_TARGET_DIR/$WINDOWS/debug/schrodie.exe

prints_tour "$WINE" "$schrodie" run 'examples\warnsdorff\*.schrodie'
"$WINE" "$schrodie" build examples/warnsdorff -o "$scratch/tour"
prints_tour "$WINE" "$scratch/tour.exe"

# Wine turns SIGINT into Ctrl-C. The program prints 1, reads a line, prints 2 and loops.
echo 'DO READ OUT #1 DO WRITE IN .1 PLEASE READ OUT #2 DO COME FROM (1) (1) DO .1 <- #1' \
    > "$scratch/endless.schrodie"
"$WINE" "$schrodie" build "$scratch/endless.schrodie" -o "$scratch/endless"
interrupt() {
    timeout --kill-after 20 --signal INT 10 "$WINE" "$@" <<< 7 > "$scratch/printed" || (($? == 124))
    cmp "$scratch/printed" <<< $'1\n2'
}
interrupt "$scratch/endless.exe"
interrupt "$schrodie" run "$scratch/endless.schrodie"

export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=$WINE
cargo test --locked --target "$WINDOWS" -p schrodie --test product --test cases
