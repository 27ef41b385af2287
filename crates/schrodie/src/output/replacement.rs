//! Replaces one file, in steps: all that can be prepared, then the change, and if need be the way back.
//!
//! The new contents go in a new file, which then takes the old one's name. If that would lose
//! something, such as a hard link, they are written in place, and a copy of the old contents stays on
//! the disk until that has ended.

use super::{Kind, Output};
use crate::host;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::{Builder, TempPath};

pub struct Replacement<'a> {
    output: &'a Output<'a>,
    /// A symbolic link stays, and the file that it leads to is replaced.
    target: PathBuf,
    /// `None` if there was no file.
    old_bytes: Option<Vec<u8>>,
    /// `None` if the file is written in place, or once this has taken its name.
    new_file: Option<TempPath>,
    backup: Option<TempPath>,
    has_changed: bool,
}

impl<'a> Replacement<'a> {
    pub fn prepare(output: &'a Output) -> io::Result<Self> {
        let target = fs::canonicalize(output.path).unwrap_or_else(|_| output.path.into());
        let old_bytes = target.exists().then(|| fs::read(&target)).transpose()?;
        // Code always goes in a new file, as from a linker, since the old one may be running.
        let keeps_identity = old_bytes.is_some() && !output.kind.is_runnable();
        let new_file = match new_file_beside(&target, output.kind) {
            Ok(new) if !keeps_identity || host::make_look_alike(new.as_file(), &target) => {
                Some(new)
            }
            Err(error) if !keeps_identity => return Err(error),
            _ => None,
        };

        let mut replacement =
            Self { output, target, old_bytes, new_file: None, backup: None, has_changed: false };
        if let Some(mut new) = new_file {
            new.as_file_mut().write_all(output.bytes)?;
            // Anything else can be made again, so it is not worth the wait.
            if output.kind == Kind::Source {
                new.as_file().sync_all()?;
            }
            replacement.new_file = Some(new.into_temp_path());
        } else if let Some(old_bytes) = &replacement.old_bytes {
            replacement.backup = Some(back_up(&replacement.target, old_bytes)?);
        }
        Ok(replacement)
    }

    pub fn name(&self) -> &Path {
        self.output.path
    }

    pub fn commit(&mut self) -> io::Result<()> {
        if let Some(new) = self.new_file.take() {
            new.persist(&self.target)?;
            self.has_changed = true;
            return Ok(());
        }
        let file = File::options().write(true).open(&self.target)?;
        self.has_changed = true;
        overwrite(file, self.output.bytes)
    }

    /// Puts back what was there. If even that fails, it says what is left.
    pub fn undo(self) -> Result<(), String> {
        let undone = match &self.old_bytes {
            _ if !self.has_changed => Ok(()),
            Some(old) => {
                File::options().write(true).open(&self.target).and_then(|file| overwrite(file, old))
            }
            None => fs::remove_file(&self.target),
        };
        undone.map_err(|_| {
            let name = self.output.path.display();
            match self.backup.and_then(|backup| backup.keep().ok()) {
                Some(backup) => format!("the old contents of {name} are in {}", backup.display()),
                None => format!("{name} has been replaced already"),
            }
        })
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn new_file_beside(path: &Path, kind: Kind) -> io::Result<tempfile::NamedTempFile> {
    let folder = folder_of(path);
    // Otherwise a missing folder is reported with the name of the temporary file.
    fs::metadata(folder)?;
    let mut builder = Builder::new();
    host::allow_access(&mut builder, kind.is_runnable());
    builder.prefix(".schrodie").tempfile_in(folder)
}

/// The copy is not hidden, so that its owner finds it if this process is killed.
fn back_up(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let mut builder = Builder::new();
    builder.prefix("schrodie-backup-");
    // A file may be writable in a folder that is not.
    let mut copy = builder.tempfile_in(folder_of(path)).or_else(|_| builder.tempfile())?;
    copy.as_file_mut().write_all(bytes)?;
    copy.as_file().sync_all()?;
    Ok(copy.into_temp_path())
}

/// The file is not emptied first, so on a full disk the old contents keep their room.
fn overwrite(mut file: File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}
