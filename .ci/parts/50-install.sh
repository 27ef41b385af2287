#!/usr/bin/env bash
# An installed compiler builds the tour without its sources at hand, and gdb can debug the result.
source .ci/tools.sh

need_debian cc:gcc gdb:gdb git:git
need_scratch

# Installs from a copy of the repository, and removes the copy before building the tour.
git clone --quiet . "$scratch/copy"
git -C "$scratch/copy" checkout --quiet -B installed
# Only our own crates are compiled again, and here they need not be fast.
CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo install --locked --debug --target-dir target --root "$scratch" \
    --git "file://$scratch/copy" --branch installed schrodie
rm -rf "$scratch/copy"
cp examples/warnsdorff/*.schrodie "$scratch"
(cd "$scratch" && bin/schrodie build -g ./*.schrodie -o tour)
"$scratch/tour" | cmp - examples/warnsdorff/e4.out

line=$(grep -n 'READ OUT' examples/warnsdorff/tour.schrodie | cut -d: -f1)
gdb -batch -ex "break tour.schrodie:$line" -ex run -ex backtrace "$scratch/tour" > "$scratch/gdb.log"
grep -E "^$line\s.*READ OUT .20" "$scratch/gdb.log"
grep -E "^#[0-9].* main_program \(\) at " "$scratch/gdb.log"
