//! Links a program with the runtime and with what it imports, through a C compiler.

mod libraries;
mod linker;

pub use libraries::{archive, shared, shared_from_links};
pub use linker::Linker;

use crate::target::{System, Target};
use schrodie_driver::{Options, Outcome, library_name, reason, unwritable};
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};
use tempfile::TempDir;

const SHOWN_LINKER_LINES: usize = 20;

fn failure() -> Diagnostic {
    Diagnostic::error(ErrorCode::NoOutput)
}

pub fn executable(object: &[u8], target: Target, options: &Options) -> Outcome<Vec<u8>> {
    let mut job = Job::new(target, options)?;
    job.add_program(object)?;
    // Another linker, or `-static`, may mean a C library that has no versions.
    if let Some(old_glibc) = target.runtime.old_glibc
        && job.linkers[0].is_plain_cc
    {
        job.add_object("old_glibc", old_glibc)?;
    }
    job.run(target.system.executable_extension(), |_| Vec::new()).map(|(_, bytes)| bytes)
}

pub fn not_found(function: &str) -> Diagnostic {
    Diagnostic::error(ErrorCode::NextToNowhere)
        .note(format!(
            "the C function `{function}` is not in the C library, nor in anything linked"
        ))
        .advise("check its name, or add its file or library with `--link`")
}

/// Whether a file is named like a shared library, such as `libz.so.1`.
pub fn is_shared(file: &Path, system: System) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.split('.').skip(1).any(|part| part == system.shared_extension())
}

/// The absolute path of a file that `--link` names.
pub fn locate(file: &Path) -> Outcome<PathBuf> {
    dunce::canonicalize(file).map_err(|error| {
        let cause = format!("cannot link {}: {}", file.display(), reason(&error));
        Diagnostic::error(ErrorCode::NoSource).note(cause).into()
    })
}

/// One run of the linker. It works in a folder of its own, and sees only fixed names and absolute
/// paths, so no name of the user's can be taken for an option.
struct Job<'a> {
    target: Target,
    options: &'a Options,
    linkers: Vec<Linker>,
    inputs: Vec<PathBuf>,
    folder: TempDir,
    /// It comes last, so that the folder is gone before an interrupt ends the process.
    interrupts: DeferredInterrupts,
}

impl<'a> Job<'a> {
    fn new(target: Target, options: &'a Options) -> Outcome<Self> {
        let linkers = Linker::candidates(target, options.linker.as_deref())?;
        let interrupts = DeferredInterrupts::begin();
        let folder =
            tempfile::Builder::new().prefix("schrodie").tempdir().map_err(scratch_failed)?;
        Ok(Self { target, options, linkers, inputs: Vec::new(), folder, interrupts })
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Outcome<PathBuf> {
        let path = self.folder.path().join(name);
        fs::write(&path, bytes).map_err(scratch_failed)?;
        Ok(path)
    }

    fn add_object(&mut self, name: &str, bytes: &[u8]) -> Outcome {
        let path =
            self.write(&format!("{name}.{}", self.target.system.object_extension()), bytes)?;
        self.inputs.push(path);
        Ok(())
    }

    fn add_program(&mut self, object: &[u8]) -> Outcome {
        self.add_object("program", object)?;
        self.add_object("runtime", self.target.runtime.object)
    }

    /// Links with the flags that `flags_for` adds. Returns the output's path and its contents.
    fn run(
        &mut self,
        extension: &str,
        flags_for: impl Fn(&Linker) -> Vec<OsString>,
    ) -> Outcome<(PathBuf, Vec<u8>)> {
        let system = self.target.system;
        let mut search_paths: Vec<OsString> = Vec::new();
        for link in &self.options.links {
            let input = if library_name(link).is_some() { link.clone() } else { locate(link)? };
            // The program must find a shared library again when it starts.
            if let (System::Linux | System::MacOs, Some(folder)) = (system, input.parent())
                && is_shared(&input, system)
            {
                search_paths.extend([
                    "-Xlinker".into(),
                    "-rpath".into(),
                    "-Xlinker".into(),
                    folder.into(),
                ]);
            }
            self.inputs.push(input);
        }
        let output = self.folder.path().join("program").with_extension(extension);
        let mut not_started = failure();
        for linker in &self.linkers {
            let name = linker.program.display();
            let mut command = linker.command(
                system,
                &self.inputs,
                &output,
                self.options.debug_info == Some(true),
            );
            command.args(&search_paths).args(flags_for(linker));
            if self.options.links.iter().any(|link| link.extension().is_some_and(|it| it == "c")) {
                command.args(linker.flags_for_c(system));
            }
            // A linker that is killed leaves its own temporary files, which then go with ours.
            command.env("TMPDIR", self.folder.path()).env("TMP", self.folder.path());
            match run(command, &self.interrupts) {
                Err(error) => {
                    not_started = not_started
                        .note(format!("cannot start the linker, `{name}`: {}", reason(&error)));
                }
                Ok((status, _)) if status.success() => {
                    let bytes = fs::read(&output).map_err(|error| {
                        failure().note(format!(
                            "the linker, `{name}`, left no executable: {}",
                            reason(&error)
                        ))
                    })?;
                    return Ok((output, bytes));
                }
                Ok((status, complaint)) => {
                    let summary = format!("the linker, `{name}`, failed ({status})");
                    return Err(self.explain(summary, &complaint).into());
                }
            }
        }
        Err(not_started.advise(linker::advice(self.target)).into())
    }

    fn explain(&self, summary: String, complaint: &str) -> Diagnostic {
        let is_about_symbol = |line: &&str| {
            ["undefined", "unresolved", "referenced from"].iter().any(|word| line.contains(word))
        };
        // Linkers name the symbol after saying where it is used, and Apple's with `_` in front.
        let lines =
            complaint.lines().filter(is_about_symbol).filter_map(|line| line.rsplit(": ").next());
        let words: Vec<&str> =
            lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        for import in &self.options.imports {
            let name = import.c_name.as_str();
            if words.iter().any(|&word| word == name || word.strip_prefix('_') == Some(name)) {
                return not_found(name);
            }
        }
        let mut error = failure().note(summary);
        for line in complaint.lines().take(SHOWN_LINKER_LINES) {
            error = error.note(line);
        }
        if self.options.links.is_empty() && self.options.exports.is_empty() {
            error = error
                .advise("`schrodie run` needs no linker, and `--emit obj` lets you link by hand");
        }
        error
    }
}

fn scratch_failed(error: io::Error) -> Box<Diagnostic> {
    unwritable(&env::temp_dir(), &error).into()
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
