//! Links a program with the runtime, through the system's C compiler.

use schrodie_driver::{Outcome, reason, unwritable};
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::io::{self, Read};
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
pub fn link(object: &[u8], linker: Option<&str>, keeps_debug_info: bool) -> Outcome<Vec<u8>> {
    let words = match linker {
        Some(linker) => split("--linker", linker)?,
        None => words_in("CC")?,
    };
    let name = words.first().map_or("cc", String::as_str);

    let interrupts = DeferredInterrupts::begin();
    let scratch_failed = |error| Box::new(unwritable(&env::temp_dir(), &error));
    let folder = tempfile::Builder::new().prefix("schrodie").tempdir().map_err(scratch_failed)?;
    let [program, runtime, executable] =
        ["program.o", "runtime.o", "program"].map(|name| folder.path().join(name));
    fs::write(&program, object).map_err(scratch_failed)?;
    fs::write(&runtime, schrodie_native::OBJECT).map_err(scratch_failed)?;

    let mut command = Command::new(name);
    command.args(words.iter().skip(1)).args([&program, &runtime]).arg("-o").arg(&executable);
    if cfg!(target_os = "linux") {
        command.arg("-Wl,--gc-sections").args((!keeps_debug_info).then_some("-Wl,-S"));
    }
    command.args(words_in("LDFLAGS")?);
    // A linker that is killed leaves its own temporary files, which then go with ours.
    command.env("TMPDIR", folder.path());

    let (status, complaint) = run(&mut command, &interrupts).map_err(|error| {
        failure().note(format!("cannot start the linker, `{name}`: {}", reason(&error))).advise(
            "install a C compiler (such as gcc or clang), or use `schrodie run`, which needs none",
        )
    })?;
    if !status.success() {
        let mut error = failure().note(format!("the linker, `{name}`, failed ({status})"));
        for line in complaint.lines().take(SHOWN_LINKER_LINES) {
            error = error.note(line);
        }
        let advice = "`schrodie run` needs no linker, and `--emit obj` lets you link by hand";
        return Err(error.advise(advice).into());
    }
    fs::read(executable).map_err(|error| {
        let cause = format!("the linker, `{name}`, left no executable: {}", reason(&error));
        failure().note(cause).into()
    })
}

/// The words in an environment variable, if it is set.
fn words_in(variable: &str) -> Outcome<Vec<String>> {
    split(variable, &env::var_os(variable).unwrap_or_default().to_string_lossy())
}

fn split(setting: &str, text: &str) -> Outcome<Vec<String>> {
    let unclosed = || failure().note(format!("{setting} has a quotation that is never closed"));
    shlex::split(text).ok_or_else(|| unclosed().into())
}

/// Runs a command and gives what it wrote to standard error. An interrupt kills it.
fn run(command: &mut Command, interrupts: &DeferredInterrupts) -> io::Result<(ExitStatus, String)> {
    const POLL_INTERVAL: Duration = Duration::from_millis(20);
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let (sender, receiver) = mpsc::channel();
    if let Some(mut stderr) = child.stderr.take() {
        thread::Builder::new().spawn(move || {
            let mut complaint = Vec::new();
            let _ = stderr.read_to_end(&mut complaint);
            sender.send(complaint)
        })?;
    }
    let complaint = loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) if !interrupts.is_pending() => {}
            Err(_) => {
                child.kill()?;
                break Vec::new();
            }
            Ok(complaint) => break complaint,
        }
    };
    Ok((child.wait()?, String::from_utf8_lossy(&complaint).into()))
}
