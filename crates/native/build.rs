//! Compiles this crate and the runtime a second time, on their own, into the object file that
//! executables link: for the compiler's own target, and for each that `SCHRODIE_TARGETS` names.
//!
//! Taking every target that happens to be installed would make two builds of one commit differ.

#![allow(clippy::disallowed_methods, reason = "the list of objects is written here")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn variable(name: &str) -> String {
    env::var(name).expect("Cargo sets it for build scripts")
}

fn rustc(target: &str, folder: &Path, arguments: &[&str]) {
    let status = Command::new(variable("RUSTC"))
        .args(arguments)
        .args(["--edition=2024", "--cap-lints=allow", "--target", target])
        .args(["-Ccodegen-units=1", "-Copt-level=3", "-Cpanic=abort", "-Crelocation-model=pic"])
        .arg("--out-dir")
        .arg(folder)
        .status()
        .expect("rustc can be started");
    assert!(
        status.success(),
        "the runtime does not compile for {target}; if Rust lacks that target, run `rustup target add {target}`"
    );
}

/// A host written in Rust has a real `rust_eh_personality`, and a word that points to it, of which the
/// linker keeps one for all objects. Neither may meet our stub. rustc fixes the name, but one of the same
/// length can be put in its place.
fn rename_personality(object: &Path) {
    const OLD: &[u8; 19] = b"rust_eh_personality";
    const NEW: &[u8; 19] = b"schrodie_no_unwinds";
    let mut bytes = fs::read(object).expect("rustc has written the object");
    for start in 0..bytes.len() {
        if bytes[start..].starts_with(OLD) {
            bytes[start..][..NEW.len()].copy_from_slice(NEW);
        }
    }
    fs::write(object, bytes).expect("OUT_DIR can be written to");
}

/// Compiles a target's objects, and returns them as a Rust expression.
fn compile(target: &str) -> String {
    let folder = PathBuf::from(variable("OUT_DIR")).join(target);
    let runtime = variable("DEP_SCHRODIE_RUNTIME_ROOT");
    rustc(target, &folder, &[&runtime, "--crate-name=schrodie_runtime", "--crate-type=rlib"]);
    let library =
        format!("--extern=schrodie_runtime={}", folder.join("libschrodie_runtime.rlib").display());
    // Fat LTO folds the runtime, and what it uses of `core` and `alloc`, into the one object.
    let standalone = ["--crate-type=staticlib", "--emit=obj,link", "-Clto=fat", "--cfg=standalone"];
    rustc(
        target,
        &folder,
        &[&["src/lib.rs", "--crate-name=runtime", &library], &standalone[..]].concat(),
    );
    rename_personality(&folder.join("runtime.o"));

    let include = |name: &str| format!("include_bytes!({:?})", folder.join(name));
    let mut old_glibc = "None".to_string();
    if matches!(target, "x86_64-unknown-linux-gnu" | "aarch64-unknown-linux-gnu") {
        rustc(target, &folder, &["src/os/old_glibc.rs", "--crate-type=lib", "--emit=obj"]);
        old_glibc = format!("Some({})", include("old_glibc.o"));
    }
    format!(
        "Runtime {{ triple: {target:?}, object: {}, old_glibc: {old_glibc} }}",
        include("runtime.o")
    )
}

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-env-changed=SCHRODIE_TARGETS");
    println!("cargo::rustc-check-cfg=cfg(standalone)");
    let mut targets = vec![variable("TARGET")];
    for target in env::var("SCHRODIE_TARGETS").unwrap_or_default().split([' ', ',']) {
        if !target.is_empty() && !targets.iter().any(|known| known == target) {
            targets.push(target.into());
        }
    }
    let runtimes: Vec<String> = targets.iter().map(|target| compile(target)).collect();
    let list = PathBuf::from(variable("OUT_DIR")).join("runtimes.rs");
    fs::write(list, format!("&[{}]", runtimes.join(", "))).expect("OUT_DIR can be written to");
}
