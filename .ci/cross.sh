# shellcheck shell=bash disable=SC2034
# What the parts for other platforms share: a Rust that can compile for all of them, and emulators.
source .ci/tools.sh

WINDOWS=x86_64-pc-windows-gnu
ARM=aarch64-unknown-linux-gnu
ALL_TARGETS=("$WINDOWS" "$ARM" x86_64-pc-windows-msvc aarch64-apple-darwin x86_64-apple-darwin)
RUST_VERSION=1.96.0
TOOLS=$PWD/target/tools
HOST_PATH=$PATH
HOST_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
RUST=$TOOLS/rust-$RUST_VERSION
# Debian's `wine` script complains on standard error that 32-bit programs cannot run.
WINE=/usr/lib/wine/wine64

# Puts a private Rust first on PATH, which can compile to WebAssembly. Its builds go to target/cross.
need_private_rust() {
    need_debian cc:gcc
    if [[ ! -x $RUST/bin/cargo ]]; then
        install_conda "$RUST" --no-deps {rust,rust-src}"=$RUST_VERSION" rust-std-wasm32-unknown-unknown"=$RUST_VERSION" \
            rust-std-{x86_64-unknown-linux-gnu,x86_64-pc-windows-msvc,aarch64-apple-darwin}"=$RUST_VERSION"
    fi
    export PATH=$RUST/bin:$PATH CARGO_TARGET_DIR=$PWD/target/cross
}

# The same, with a standard library for each other target.
need_cross_rust() {
    need_debian aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu aarch64-linux-gnu-gcc:libc6-dev-arm64-cross \
        x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32
    need_private_rust
    local target
    for target in "${ALL_TARGETS[@]}"; do
        [[ -d $RUST/lib/rustlib/$target/lib ]] || build_std "$RUST/lib/rustlib" "$target"
    done
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
}

# For a target that conda-forge has no package for. The result must be in the sysroot, because the
# runtime's build script calls rustc by itself, outside Cargo's -Zbuild-std.
build_std() (
    local rustlib=$1 target=$2 crate name
    crate=$(mktemp -d)
    trap 'rm -rf "$crate"' EXIT
    export RUSTC_BOOTSTRAP=1 CARGO_PROFILE_DEV_DEBUG=false
    cd "$crate" || exit
    cargo init --quiet --lib --vcs none --name empty
    RUSTFLAGS='-Cembed-bitcode=yes -Zforce-unstable-if-unmarked -Cdebug-assertions=no' \
        cargo build --quiet -Zbuild-std=std,panic_abort,panic_unwind,test --target "$target" --target-dir target
    mkdir lib
    cp target/"$target"/debug/deps/*.{rlib,rmeta} lib
    if [[ $target == "$WINDOWS" ]]; then
        for name in rsbegin rsend; do
            rustc --target "$target" --emit=obj -o "lib/$name.o" "$rustlib/src/rust/library/rtstartup/$name.rs"
        done
    fi
    mkdir -p "$rustlib/$target"
    mv lib "$rustlib/$target/lib"
)

need_zig() {
    need_conda zig zig=0.15.2
    export ZIG_GLOBAL_CACHE_DIR=$TOOLS/zig-cache
}

# Readies $WINE. A program that it runs finds MinGW's gcc on its path.
need_wine() {
    # Without its preloader, about one start of Wine in 3,500 finds an address that it needs taken.
    need_debian wine:wine wine:wine64 "$WINE-preloader:wine64-preloader" \
        x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32
    local mingw=$TOOLS/mingw/Library/mingw-w64/bin
    [[ -d $mingw ]] || install_conda "$TOOLS/mingw" --platform win-64 m2w64-gcc
    export WINEPREFIX=$TOOLS/wine WINEPATH=Z:$mingw WINEDEBUG=-all LC_ALL=C.UTF-8
    local dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    if [[ ! -f $dll ]]; then
        "$WINE" wineboot --init > /dev/null 2>&1
        # The tests name the repository's files with no drive, so theirs must be on the same one.
        "$WINE" reg add 'HKCU\Environment' /v TMP /d 'Z:\tmp' /f > /dev/null
        # Rust's standard library needs this one function, which Wine 8 lacks.
        x86_64-w64-mingw32-gcc -shared -xc - -ladvapi32 -o "$dll" <<< '
            char SystemFunction036(void *, unsigned long);
            int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }'
    fi
    # The server outlives each program by a little, so that the next one starts at once.
    wineserver --persistent=30 || true
    "$WINE" wineboot > /dev/null 2>&1
}

need_qemu() {
    need_debian qemu-aarch64:qemu-user aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu
    export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
}

# Fails unless the command prints the published tour.
prints_tour() {
    "$@" | cmp - examples/warnsdorff/e4.out
}

# Runs the conformance cases by a command that stands for `schrodie run`. The runner is the host's own,
# which the part `test` builds too. It needs `need_scratch`.
passes_cases() {
    printf '#!/usr/bin/env bash\nexec %s "$@"\n' "${*@Q}" > "$scratch/run-case"
    chmod +x "$scratch/run-case"
    CASE_COMMAND=$scratch/run-case PATH=$HOST_PATH CARGO_TARGET_DIR=$HOST_TARGET_DIR \
        cargo test --locked --workspace --test cases -- --quiet --skip messages::
}
