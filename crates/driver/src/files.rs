//! Reading sources, wherever they are kept, and what to say when a file cannot be read or written.

use crate::Outcome;
use schrodie_check::{MAX_SOURCE_BYTES, source_too_large};
use schrodie_syntax::{Diagnostic, Encoding, ErrorCode, SOURCE_EXTENSIONS, SourceFile};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

/// Where files come from: a disk, an editor's buffers, or a page in a browser.
pub trait Files {
    /// The file's contents, cut off after `limit` bytes, since a device may have no end.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// The length in bytes of a regular file, and `None` for anything else.
    fn size(&self, path: &Path) -> Option<u64>;

    /// The paths of what a folder holds, in any order.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// The text of a file that is open in an editor. It counts instead of what was saved.
    fn open_text(&self, _path: &Path) -> Option<&str> {
        None
    }

    /// What messages call the file.
    fn name(&self, path: &Path) -> String {
        path.to_string_lossy().into()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.open_text(path).is_some() || self.size(path).is_some()
    }
}

/// Reads files, up to the limit on their total size.
pub struct Reader<'a> {
    files: &'a dyn Files,
    bytes_left: u64,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, bytes_left: MAX_SOURCE_BYTES }
    }

    pub fn bytes(&mut self, path: &Path) -> Outcome<Vec<u8>> {
        // One byte more than is allowed shows that the file is too long.
        let read = self.files.read(path, self.bytes_left + 1);
        let bytes = read.map_err(|error| unreadable(path, &error, self.files))?;
        self.charge(bytes.len())?;
        Ok(bytes)
    }

    /// A program's input, for a debugger, which holds it all in memory.
    pub fn input(files: &dyn Files, path: &Path) -> Outcome<Vec<u8>> {
        const MAX_INPUT_BYTES: u64 = 1 << 30;
        let read = files.read(path, MAX_INPUT_BYTES + 1);
        let bytes = read.map_err(|error| unreadable(path, &error, files))?;
        if bytes.len() as u64 > MAX_INPUT_BYTES {
            let cause =
                format!("{} is over the limit of 1 GiB for a debugger's input", path.display());
            return Err(Diagnostic::error(ErrorCode::TooLarge).note(cause).into());
        }
        Ok(bytes)
    }

    pub fn source(&mut self, path: &Path) -> Outcome<SourceFile> {
        let text = match self.files.open_text(path) {
            Some(text) => {
                self.charge(text.len())?;
                text.to_owned()
            }
            None => decode(path, &self.bytes(path)?)?.0,
        };
        Ok(SourceFile::new(self.files.name(path), text))
    }

    pub fn sources(&mut self, paths: &[PathBuf]) -> Outcome<Vec<SourceFile>> {
        paths.iter().map(|path| self.source(path)).collect()
    }

    fn charge(&mut self, bytes: usize) -> Outcome {
        self.bytes_left = self.bytes_left.checked_sub(bytes as u64).ok_or_else(source_too_large)?;
        Ok(())
    }
}

/// The text of a source file, and how it was saved.
pub fn decode(path: &Path, bytes: &[u8]) -> Outcome<(String, Encoding)> {
    let (text, encoding) = Encoding::decode(bytes);
    // Read as bytes, UTF-16 has a zero between the letters, and the whole file would be a comment.
    if ["D\0O\0", "P\0L\0E\0", "\"\0p\0r\0"].iter().any(|word| text.contains(word)) {
        return Err(Diagnostic::error(ErrorCode::NoSource)
            .note(format!("{} is in UTF-16, but has no byte-order mark to say so", path.display()))
            .advise("save it as UTF-8, or as UTF-16 with the mark")
            .into());
    }
    Ok((text, encoding))
}

/// Removes each `.` and `name/..`, so that two ways of naming a file compare equal.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => {
                normal.pop();
            }
            _ => normal.push(component),
        }
    }
    normal
}

/// The system's words for an error, without its number.
pub fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().into()
}

fn unreadable(path: &Path, error: &io::Error, files: &dyn Files) -> Diagnostic {
    let with_extension = SOURCE_EXTENSIONS.map(|(extension, _)| path.with_extension(extension));
    let likely = with_extension.iter().find(|other| files.is_file(other));
    let advice = match (error.kind(), likely) {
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
