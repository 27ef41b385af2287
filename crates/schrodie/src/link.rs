//! Links a program with the runtime, through the system's C compiler.

use crate::files::{Outcome, reason, unwritable};
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::process::{Command, Stdio};
use std::{env, fs};

const SHOWN_LINKER_LINES: usize = 20;

/// Returns the executable. The linker works in a folder of its own and sees only fixed names, so
/// no name of the user's can be taken for an option.
pub fn link(object: &[u8], keeps_debug_info: bool) -> Outcome<Vec<u8>> {
    let scratch_failed = |error| Box::new(unwritable(&env::temp_dir(), &error));
    let folder = tempfile::Builder::new().prefix("schrodie").tempdir().map_err(scratch_failed)?;
    let [program, runtime, executable] =
        ["program.o", "runtime.o", "program"].map(|name| folder.path().join(name));
    fs::write(&program, object)
        .and_then(|()| fs::write(&runtime, schrodie_runtime::OBJECT))
        .map_err(scratch_failed)?;

    let mut command = Command::new("cc");
    command.args([&program, &runtime]).arg("-o").arg(&executable).stdin(Stdio::null());
    if cfg!(target_os = "linux") {
        command.arg("-Wl,--gc-sections").args((!keeps_debug_info).then_some("-Wl,-S"));
    }
    let failure = || Diagnostic::error(ErrorCode::NoOutput);
    let output = command.output().map_err(|error| {
        failure().note(format!("cannot start the linker, `cc`: {}", reason(&error))).advise(
            "install a C compiler (such as gcc or clang), or use `schrodie run`, which needs none",
        )
    })?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let headline = failure().note(format!("the linker, `cc`, failed ({})", output.status));
        let error = complaint.lines().take(SHOWN_LINKER_LINES).fold(headline, Diagnostic::note);
        return Err(error
            .advise("`schrodie run` needs no linker, and `--emit obj` lets you link by hand")
            .into());
    }
    fs::read(executable).map_err(|error| {
        failure().note(format!("the linker, `cc`, left no executable: {}", reason(&error))).into()
    })
}
