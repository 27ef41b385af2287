//! Writing results. The files of one command are written whole or not at all, and a stream is only
//! ever added to.

mod kind;
mod protection;
mod replacement;

pub use kind::Kind;
pub use protection::{Protected, includes, is_named_as_source};

use crate::files::is_dash;
use crate::{host, stdio};
use replacement::Replacement;
use schrodie_driver::{Outcome, unwritable};
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

pub struct Output<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub kind: Kind,
}

/// Whether the path is a pipe, a device, or a stream that this process was started with. Such a
/// thing is never replaced, and has no folder of its own to put another file in.
pub fn is_stream(path: &Path) -> bool {
    is_dash(path) || host::is_special(path) || host::descriptor(path).is_some()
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

/// Writes all of the outputs. After a failure, each file among them is as it was.
pub fn write(outputs: &[Output]) -> Outcome {
    let (streams, files): (Vec<_>, Vec<_>) = outputs.iter().partition(|it| is_stream(it.path));
    for stream in streams {
        append(stream)?;
    }

    let _interrupts = DeferredInterrupts::begin();
    // Nearly all that can go wrong does so here, before any file has changed.
    let mut replacements = Vec::new();
    for file in files {
        let prepared = Replacement::prepare(file);
        replacements.push(prepared.map_err(|error| unwritable(file.path, &error))?);
    }
    for position in 0..replacements.len() {
        if let Err(error) = replacements[position].commit() {
            let mut error = unwritable(replacements[position].name(), &error);
            for replacement in replacements.drain(..=position) {
                error.notes.extend(replacement.undo().err());
            }
            return Err(error.into());
        }
    }
    Ok(())
}

fn append(&Output { path, bytes, .. }: &Output) -> Outcome {
    if is_dash(path) || host::descriptor(path) == Some(1) {
        return stdio::print(bytes);
    }
    let written =
        File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes));
    written.map_err(|error| unwritable(path, &error).into())
}
