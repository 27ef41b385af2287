//! Writing results. A file is written whole or not at all, and a stream is only ever added to.

use crate::files::is_dash;
use crate::{host, stdio};
use schrodie_check::has_source_name;
use schrodie_driver::{Outcome, unwritable};
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Always a new file, as from a linker, since the old one may be running.
    Executable,
    /// Keeps the owner, the mode and the hard links of the file that it replaces.
    Data,
}

/// Whether the path is a pipe, a device, or a stream that this process was started with. Such a
/// thing is never replaced, and has no folder of its own to put another file in.
pub fn is_stream(path: &Path) -> bool {
    is_dash(path) || host::is_special(path) || host::descriptor(path).is_some()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Refuses an output that is one of the inputs, or that would replace any other source file.
pub fn protect_sources(output: &Path, inputs: &[&PathBuf]) -> Outcome {
    // Telling whether two files are one opens them, which on a pipe would wait.
    let is_regular = |path: &Path| path.is_file() && !is_dash(path);
    if !is_regular(output) {
        return Ok(());
    }
    let is_output = |input: &&PathBuf| {
        is_regular(input) && same_file::is_same_file(input, output).unwrap_or(false)
    };
    let target = fs::canonicalize(output).unwrap_or_default();
    let is_named_as_source =
        [output, &target].iter().any(|p| has_source_name(&p.to_string_lossy()));
    let problem = if inputs.iter().any(is_output) {
        "is one of the source files"
    } else if is_named_as_source && !is_stream(output) {
        "would replace a source file"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(ErrorCode::NoOutput)
        .note(format!("the output {} {problem}", output.display()))
        .advise("choose another name with `-o`")
        .into())
}

/// Refuses a file that its owner has made read-only, even if we are allowed to override that.
pub fn require_writable(path: &Path) -> Outcome {
    if fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
        return Err(Diagnostic::error(ErrorCode::NoOutput)
            .note(format!("{} is read-only", path.display()))
            .advise("make it writable, or leave it out")
            .into());
    }
    match File::options().write(true).open(path) {
        Ok(_) => Ok(()),
        Err(error) => Err(unwritable(path, &error).into()),
    }
}

pub fn write(path: &Path, bytes: &[u8], kind: Kind) -> Outcome {
    if is_dash(path) || host::descriptor(path) == Some(1) {
        return stdio::print(bytes);
    }
    let written = if is_stream(path) { append(path, bytes) } else { replace(path, bytes, kind) };
    written.map_err(|error| unwritable(path, &error).into())
}

fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::options().append(true).open(path)?.write_all(bytes)
}

/// Writes a new file beside `path` and renames it, so that a failure leaves what was there.
fn replace(path: &Path, bytes: &[u8], kind: Kind) -> io::Result<()> {
    let _interrupts = DeferredInterrupts::begin();
    // A symbolic link stays, and the file that it leads to is replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let old = fs::metadata(&target).ok().filter(|old| old.is_file() && kind == Kind::Data);
    let mut new = match &old {
        None => new_file_beside(&target, kind)?,
        Some(old) => match new_file_beside(&target, kind) {
            Ok(new) if host::make_look_alike(new.as_file(), old) => new,
            _ => return overwrite(&target, bytes),
        },
    };
    new.as_file_mut().write_all(bytes)?;
    if old.is_some() {
        new.as_file().sync_all()?;
    }
    new.persist(target)?;
    Ok(())
}

fn new_file_beside(path: &Path, kind: Kind) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    // Otherwise a missing folder is reported with the name of the temporary file.
    fs::metadata(folder)?;
    let mut builder = tempfile::Builder::new();
    host::allow_access(&mut builder, kind == Kind::Executable);
    builder.prefix(".schrodie").tempfile_in(folder)
}

/// Writes in place, and puts the old contents back if that fails.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::read(path)?;
    // The file is not emptied first, so on a full disk the old contents keep their room.
    let mut file = File::options().write(true).open(path)?;
    let mut fill = |bytes: &[u8]| {
        file.rewind()?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    let written = fill(bytes);
    if written.is_err() {
        // This can only stop where the first write did, with all that was changed put back.
        let _ = fill(&old);
    }
    written
}
