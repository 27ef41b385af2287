#!/usr/bin/env bash
# A Linux archive, far from Rust and the repository, runs the tour and builds it for every platform.
source .ci/cross.sh

need_conda actionlint actionlint=1.7.12
actionlint

path_without_zig=$PATH
need_cross_rust
need_zig
need_wine
need_qemu
need_debian objdump:binutils
need_scratch
PROFILE=cross .ci/package x86_64-unknown-linux-gnu "$scratch"
(cd "$scratch" && sha256sum --check ./*.sha256 && tar -xf ./*.tar.gz)
cd "$scratch"/schrodie-*/

needs_no_recent_glibc() {
    objdump -T "$1" | grep -o 'GLIBC_[0-9.]*' | cat - <(echo GLIBC_2.17) | sort -V | tail -n 1 | grep -qx GLIBC_2.17
}
alone() {
    env -i PATH=/usr/bin:/bin "$@"
}
needs_no_recent_glibc schrodie
prints_tour alone ./schrodie run examples/warnsdorff
alone ./schrodie build examples/warnsdorff -o tour
prints_tour alone ./tour
needs_no_recent_glibc tour

# First with Zig as the linker, and then with Debian's cross compilers.
for path in "$PATH" "$path_without_zig"; do
    rm -f tour.exe tour-arm
    PATH=$path ./schrodie build examples/warnsdorff --target "$WINDOWS" -o tour
    prints_tour "$WINE" tour.exe
    # CC and LDFLAGS are for the host alone.
    PATH=$path CC=false LDFLAGS=-lnothing ./schrodie build examples/warnsdorff --target "$ARM" -o tour-arm
    prints_tour qemu-aarch64 tour-arm
done
for target in aarch64-apple-darwin x86_64-apple-darwin; do
    ./schrodie build examples/warnsdorff --target "$target" -o tour-mac
    # The magic number of a 64-bit Mach-O file.
    cmp -n 4 tour-mac <(printf '\xcf\xfa\xed\xfe')
done
for target in "$WINDOWS" "$ARM" aarch64-apple-darwin; do
    ./schrodie build examples/route --target "$target" -o "libknight.$target"
    rm knight.h
done

is_refused() {
    local words=$1
    shift
    if alone ./schrodie build examples/warnsdorff "$@" 2> refusal; then return 1; fi
    grep -F "$words" refusal
}
is_refused 'install Zig' --target aarch64-apple-darwin
is_refused "install Visual Studio" --target x86_64-pc-windows-msvc
is_refused 'works only for Linux' --target "$WINDOWS" -g
is_refused 'means this machine' --target "$ARM" --cpu native

# Nothing here can link for MSVC. Its C library lacks gcc's helpers, such as `__udivti3`.
./schrodie build examples/warnsdorff --target x86_64-pc-windows-msvc --emit obj -o tour.obj
x86_64-w64-mingw32-nm --undefined-only tour.runtime.obj > undefined
if grep -E ' __[a-z]+[dt]i[0-9]$' undefined; then exit 1; fi
