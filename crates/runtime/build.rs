//! Compiles this crate a second time, on its own, into the object file that executables link.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-check-cfg=cfg(standalone)");
    let variable = |name| env::var(name).expect("Cargo sets it for build scripts");
    let status = Command::new(variable("RUSTC"))
        .args(["src/lib.rs", "--crate-name=runtime", "--edition=2024"])
        .args(["--crate-type=staticlib", "--emit=obj,link", "--cfg=standalone"])
        // Fat LTO folds the parts of `core` and `alloc` that we use into the one object.
        .args(["-Clto=fat", "-Ccodegen-units=1", "-Copt-level=3"])
        .args(["-Cpanic=abort", "-Crelocation-model=pic", "--cap-lints=allow"])
        .args(["--target", &variable("TARGET")])
        .args(["--out-dir", &variable("OUT_DIR")])
        .status()
        .expect("rustc can be started");
    assert!(status.success(), "the runtime object failed to compile");
}
