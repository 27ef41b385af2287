//! One use of the C compiler: compiles the C files that are to be linked, and then links.
//!
//! It works in a folder of its own, and passes only fixed names and absolute paths, so no name of the
//! user's can be taken for an option.

use super::complaint;
use super::inputs::Inputs;
use super::linker::{self, Flag, Linker};
use super::scratch::{scratch_failed, scratch_folder};
use crate::target::BuildTarget;
use schrodie_driver::{Options, Outcome, reason};
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, thread};
use tempfile::TempDir;

pub struct Job<'a> {
    pub target: BuildTarget,
    pub options: &'a Options,
    linkers: Vec<Linker>,
    /// Ours, which come before those that the options link.
    inputs: Vec<PathBuf>,
    /// More flags for compiling, and for linking, with a given linker.
    pub c_flags: fn(&Linker) -> &'static [&'static str],
    pub link_flags: LinkFlags<'a>,
    pub drops_unused: bool,
    pub folder: TempDir,
    /// It comes last, so that the folder is gone before an interrupt ends the process.
    interrupts: DeferredInterrupts,
}

type LinkFlags<'a> = Box<dyn Fn(&Linker) -> Vec<Flag> + 'a>;

enum Failure {
    /// The next linker is worth a try.
    NotStarted(io::Error),
    Other(Box<Diagnostic>),
}

impl<T: Into<Box<Diagnostic>>> From<T> for Failure {
    fn from(error: T) -> Self {
        Self::Other(error.into())
    }
}

impl<'a> Job<'a> {
    pub fn new(target: BuildTarget, options: &'a Options, linkers: Vec<Linker>) -> Outcome<Self> {
        let interrupts = DeferredInterrupts::begin();
        Ok(Self {
            target,
            options,
            linkers,
            inputs: Vec::new(),
            c_flags: |_| &[],
            link_flags: Box::new(|_| Vec::new()),
            drops_unused: true,
            folder: scratch_folder()?,
            interrupts,
        })
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Outcome<PathBuf> {
        let path = self.folder.path().join(name);
        fs::write(&path, bytes).map_err(scratch_failed)?;
        Ok(path)
    }

    pub fn add_input(&mut self, name: &str, bytes: &[u8]) -> Outcome {
        let path = self.write(name, bytes)?;
        self.inputs.push(path);
        Ok(())
    }

    pub fn add_object(&mut self, name: &str, bytes: &[u8]) -> Outcome {
        self.add_input(&format!("{name}.{}", self.target.system.object_extension()), bytes)
    }

    pub fn add_program(&mut self, object: &[u8]) -> Outcome {
        self.add_object("program", object)?;
        self.add_object("runtime", self.target.runtime.object)
    }

    pub fn link_and_read(&self, extension: &str) -> Outcome<Vec<u8>> {
        fs::read(self.link(extension)?).map_err(scratch_failed)
    }

    /// Gives the path of the result, which is in the job's folder.
    pub fn link(&self, extension: &str) -> Outcome<PathBuf> {
        let name = if self.drops_unused { "program" } else { "joined" };
        let output = self.folder.path().join(name).with_extension(extension);
        let mut not_started = Diagnostic::error(ErrorCode::NoOutput);
        for linker in &self.linkers {
            match self.link_with(linker, &output) {
                Ok(()) => return Ok(output),
                Err(Failure::Other(error)) => return Err(error),
                Err(Failure::NotStarted(error)) => {
                    let name = linker.program.display();
                    not_started
                        .notes
                        .push(format!("cannot start the linker, `{name}`: {}", reason(&error)));
                }
            }
        }
        Err(not_started.advise(linker::advice(self.target)).into())
    }

    fn link_with(&self, linker: &Linker, output: &Path) -> Result<(), Failure> {
        let system = self.target.system;
        let linked = Inputs::gather(&self.options.links, system, self.folder.path())?;
        let mut files = [&self.inputs[..], &linked.files].concat();
        for (number, file) in files.iter_mut().enumerate() {
            if file.extension().is_some_and(|extension| extension == "c") {
                *file = self.compile(linker, file, number)?;
            }
        }

        let mut flags = linker.usual_flags(system, self.options.debug_info == Some(true));
        flags.retain(|_| self.drops_unused);
        flags.extend(linked.flags);
        flags.extend((self.link_flags)(linker));
        let name = linker.program.display();
        loop {
            let (status, complaint) = self.run(linker.link_command(&files, output, &flags))?;
            if status.success() && output.is_file() {
                return Ok(());
            } else if status.success() {
                let cause = format!("the linker, `{name}`, left no executable");
                return Err(Diagnostic::error(ErrorCode::NoOutput).note(cause).into());
            }
            // A small linker, such as tcc's, names an option that it lacks.
            let Some(refused) = flags.iter().position(|flag| flag.is_refused_in(&complaint)) else {
                let summary = format!("the linker, `{name}`, failed ({status})");
                return Err(complaint::of_linker(summary, &complaint, self.options).into());
            };
            flags.remove(refused);
        }
    }

    fn compile(&self, linker: &Linker, source: &Path, number: usize) -> Result<PathBuf, Failure> {
        let name = format!("compiled{number}.{}", self.target.system.object_extension());
        let object = self.folder.path().join(name);
        let mut command =
            linker.compile_command(&object, self.target.system, (self.c_flags)(linker));
        // Our own table declares every function alike, even those that the compiler knows.
        if source.starts_with(self.folder.path()) && !linker.is_like_msvc() {
            command.arg("-fno-builtin");
        }
        // gcc passes the last part of a source's name on, to where `@` stands for a file of options.
        if source.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"))
            && !linker.is_like_msvc()
        {
            command.arg("-include").arg(source).arg(self.write("empty.c", b"")?);
        } else {
            command.arg(source);
        }
        let (status, complaint) = self.run(command)?;
        if !status.success() {
            let summary =
                format!("`{}` cannot compile {}", linker.program.display(), source.display());
            return Err(complaint::quoted(summary, &complaint).into());
        }
        Ok(object)
    }

    fn run(&self, mut command: Command) -> Result<(ExitStatus, String), Failure> {
        // A compiler that is killed leaves its own temporary files, which then go with ours.
        command.env("TMPDIR", self.folder.path()).env("TMP", self.folder.path());
        run(command, &self.interrupts).map_err(Failure::NotStarted)
    }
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
