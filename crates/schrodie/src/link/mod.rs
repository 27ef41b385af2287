//! Links a program with the runtime, through a C compiler.

mod linker;

pub use linker::Linker;

use crate::target::Target;
use schrodie_driver::{Options, Outcome, reason, unwritable};
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

const SHOWN_LINKER_LINES: usize = 20;

fn failure() -> Diagnostic {
    Diagnostic::error(ErrorCode::NoOutput)
}

/// Returns the executable. The linker works in a folder of its own and sees only fixed names, so
/// no name of the user's can be taken for an option.
pub fn link(object: &[u8], target: Target, options: &Options) -> Outcome<Vec<u8>> {
    let linkers = Linker::candidates(target, options.linker.as_deref())?;

    let interrupts = DeferredInterrupts::begin();
    let scratch_failed = |error| Box::new(unwritable(&env::temp_dir(), &error));
    let folder = tempfile::Builder::new().prefix("schrodie").tempdir().map_err(scratch_failed)?;
    let write_object = |name: &str, bytes: &[u8]| -> Outcome<PathBuf> {
        let path = folder.path().join(name).with_extension(target.system.object_extension());
        fs::write(&path, bytes).map_err(scratch_failed)?;
        Ok(path)
    };
    let mut objects =
        vec![write_object("program", object)?, write_object("runtime", target.runtime.object)?];
    // Another linker, or `-static`, may mean a C library that has no versions.
    if let Some(old_glibc) = target.runtime.old_glibc
        && linkers[0].is_plain_cc
    {
        objects.push(write_object("old_glibc", old_glibc)?);
    }
    let executable =
        folder.path().join("program").with_extension(target.system.executable_extension());

    let mut not_started = failure();
    for linker in linkers {
        let name = linker.program.display();
        let mut command =
            linker.command(target.system, &objects, &executable, options.debug_info == Some(true));
        // A linker that is killed leaves its own temporary files, which then go with ours.
        command.env("TMPDIR", folder.path()).env("TMP", folder.path());
        match run(command, &interrupts) {
            Err(error) => {
                not_started = not_started
                    .note(format!("cannot start the linker, `{name}`: {}", reason(&error)));
            }
            Ok((status, _)) if status.success() => {
                return fs::read(&executable).map_err(|error| {
                    let cause =
                        format!("the linker, `{name}`, left no executable: {}", reason(&error));
                    failure().note(cause).into()
                });
            }
            Ok((status, complaint)) => {
                let mut error = failure().note(format!("the linker, `{name}`, failed ({status})"));
                for line in complaint.lines().take(SHOWN_LINKER_LINES) {
                    error = error.note(line);
                }
                let advice =
                    "`schrodie run` needs no linker, and `--emit obj` lets you link by hand";
                return Err(error.advise(advice).into());
            }
        }
    }
    Err(not_started.advise(linker::advice(target)).into())
}

/// Runs a command, and gives all that it printed. An interrupt kills it.
fn run(mut command: Command, interrupts: &DeferredInterrupts) -> io::Result<(ExitStatus, String)> {
    const POLL_INTERVAL: Duration = Duration::from_millis(20);
    // Microsoft's linker complains on standard output.
    let (mut reader, writer) = io::pipe()?;
    let mut child =
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    // The pipe ends only when the command's own copies of it are closed too.
    drop(command);
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut complaint = Vec::new();
        let _ = reader.read_to_end(&mut complaint);
        sender.send(complaint)
    })?;
    let complaint = loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(complaint) => break complaint,
            Err(RecvTimeoutError::Timeout) if !interrupts.is_pending() => {}
            Err(_) => {
                child.kill()?;
                break Vec::new();
            }
        }
    };
    Ok((child.wait()?, String::from_utf8_lossy(&complaint).into()))
}
