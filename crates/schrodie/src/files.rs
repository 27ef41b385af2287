//! Reading sources and writing results. A write happens whole or not at all.

use schrodie_check::{MAX_SOURCE_BYTES, SOURCE_EXTENSIONS, source_too_large};
use schrodie_syntax::{Diagnostic, Encoding, ErrorCode, SourceFile};
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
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
        let read = File::open(path)
            .and_then(|file| file.take(self.bytes_left + 1).read_to_end(&mut bytes));
        let length = read.map_err(|error| unreadable(path, &error))?;
        self.bytes_left =
            self.bytes_left.checked_sub(length as u64).ok_or_else(source_too_large)?;
        Ok(bytes)
    }

    pub fn sources(&mut self, paths: &[PathBuf]) -> Outcome<Vec<SourceFile>> {
        let read = |path: &PathBuf| {
            Ok(SourceFile::new(path.to_string_lossy(), Encoding::decode(&self.bytes(path)?).0))
        };
        paths.iter().map(read).collect()
    }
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

pub fn refuse_to_overwrite<'a>(
    output: &Path,
    mut inputs: impl Iterator<Item = &'a PathBuf>,
) -> Outcome {
    let identity = |path: &Path| {
        fs::metadata(path).ok().filter(|file| file.is_file()).map(|file| (file.dev(), file.ino()))
    };
    match identity(output) {
        Some(file) if inputs.any(|input| identity(input) == Some(file)) => {
            Err(Diagnostic::error(ErrorCode::NoOutput)
                .note(format!("the output {} is one of the source files", output.display()))
                .advise("choose another name with `-o`")
                .into())
        }
        _ => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Executable,
    /// Keeps the permissions of the file that it replaces.
    Data,
}

/// Writes a new file beside `path` and renames it, so a failure leaves what was there.
pub fn replace(path: &Path, bytes: &[u8], kind: Kind) -> Outcome {
    let write = || -> io::Result<()> {
        let existing = fs::metadata(path).ok();
        // A device or a pipe is written to, not replaced.
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            return File::options().write(true).open(path)?.write_all(bytes);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = target
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        fs::metadata(folder)?;
        let mode = Permissions::from_mode(if kind == Kind::Executable { 0o777 } else { 0o666 });
        let mut new =
            tempfile::Builder::new().prefix(".schrodie").permissions(mode).tempfile_in(folder)?;
        new.as_file_mut().write_all(bytes)?;
        if let Some(old) = existing.filter(|_| kind == Kind::Data) {
            new.as_file().set_permissions(old.permissions())?;
            new.as_file().sync_all()?;
        }
        new.persist(target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| unwritable(path, &error).into())
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(bytes: &[u8]) -> Outcome {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(unwritable(Path::new("the output"), &error).into())
        }
        _ => Ok(()),
    }
}
