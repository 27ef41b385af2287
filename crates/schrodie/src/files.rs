//! Reading sources, and what to say when a file cannot be read or written.

use crate::stdio;
use schrodie_check::{MAX_SOURCE_BYTES, SOURCE_EXTENSIONS, source_too_large};
use schrodie_syntax::{Diagnostic, Encoding, ErrorCode, SourceFile};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

pub type Outcome<T = ()> = Result<T, Box<Diagnostic>>;

/// Reads source files, up to the limit on their total size.
pub struct Reader {
    bytes_left: u64,
}

impl Reader {
    pub fn new() -> Self {
        Self { bytes_left: MAX_SOURCE_BYTES }
    }

    pub fn bytes(&mut self, path: &Path) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::new();
        let read =
            open(path).and_then(|file| file.take(self.bytes_left + 1).read_to_end(&mut bytes));
        let length = read.map_err(|error| unreadable(path, &error))?;
        self.bytes_left =
            self.bytes_left.checked_sub(length as u64).ok_or_else(source_too_large)?;
        Ok(bytes)
    }

    pub fn sources(&mut self, paths: &[PathBuf]) -> Outcome<Vec<SourceFile>> {
        let read = |path: &PathBuf| {
            Ok(SourceFile::new(display_name(path), Encoding::decode(&self.bytes(path)?).0))
        };
        paths.iter().map(read).collect()
    }
}

/// Whether the name is `-`, which stands for standard input or standard output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of a source in messages.
pub fn display_name(path: &Path) -> String {
    if is_dash(path) { "<stdin>".into() } else { path.to_string_lossy().into() }
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if is_dash(path) { Box::new(stdio::INPUT) } else { Box::new(File::open(path)?) })
}

/// The system's words for an error, without its number.
pub fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().into()
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let with_extension = SOURCE_EXTENSIONS.map(|extension| path.with_extension(extension));
    let advice = match (error.kind(), with_extension.iter().find(|other| other.is_file())) {
        (ErrorKind::IsADirectory, _) => {
            format!("name the files in it, as in `{}`", path.join("*.schrodie").display())
        }
        (ErrorKind::NotFound, Some(other)) => format!("did you mean `{}`?", other.display()),
        (ErrorKind::NotFound, None) => {
            "check the name; it is relative to the current folder".into()
        }
        _ => "check that the file is there and that you may read it".into(),
    };
    Diagnostic::error(ErrorCode::NoSource)
        .note(format!("cannot read {}: {}", path.display(), reason(error)))
        .advise(advice)
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(ErrorCode::NoOutput)
        .note(format!("cannot write {}: {}", path.display(), reason(error)))
        .advise("check that the folder exists, has room and may be written to")
}
