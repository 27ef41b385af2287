//! The files that a command line names.

use crate::stdio;
use schrodie_driver::{Disk, Files};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The disk, with `-` for standard input.
pub struct DiskAndStdin;

impl Files for DiskAndStdin {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if !is_dash(path) {
            return Disk.read(path, limit);
        }
        let mut bytes = Vec::new();
        stdio::INPUT.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn size(&self, path: &Path) -> Option<u64> {
        Disk.size(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        Disk.list(folder)
    }

    fn name(&self, path: &Path) -> String {
        if is_dash(path) { "<stdin>".into() } else { Disk.name(path) }
    }
}

/// Whether the name is `-`, which stands for standard input or standard output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}
