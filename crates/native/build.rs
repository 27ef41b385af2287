//! Compiles this crate and the runtime a second time, on their own, into the object file that
//! executables link.

use std::env;
use std::process::Command;

fn variable(name: &str) -> String {
    env::var(name).expect("Cargo sets it for build scripts")
}

fn compile(arguments: &[&str]) {
    let status = Command::new(variable("RUSTC"))
        .args(arguments)
        .args(["--edition=2024", "--cap-lints=allow"])
        .args(["-Ccodegen-units=1", "-Copt-level=3", "-Cpanic=abort", "-Crelocation-model=pic"])
        .args(["--target", &variable("TARGET")])
        .args(["--out-dir", &variable("OUT_DIR")])
        .status()
        .expect("rustc can be started");
    assert!(status.success(), "the runtime object failed to compile");
}

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-check-cfg=cfg(standalone)");
    let runtime = variable("DEP_SCHRODIE_RUNTIME_ROOT");
    compile(&[&runtime, "--crate-name=schrodie_runtime", "--crate-type=rlib"]);
    compile(&[
        "src/lib.rs",
        "--crate-name=runtime",
        "--crate-type=staticlib",
        "--emit=obj,link",
        "--cfg=standalone",
        &format!("--extern=schrodie_runtime={}/libschrodie_runtime.rlib", variable("OUT_DIR")),
        // Fat LTO folds the runtime, and what it uses of `core` and `alloc`, into the one object.
        "-Clto=fat",
    ]);
}
