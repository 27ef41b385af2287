//! What `--link` names, in the form that a linker takes.

use super::linker::Flag;
use super::{scratch_failed, stub};
use crate::target::System;
use schrodie_driver::{Outcome, library_name, reason};
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::fs;
use std::path::{self, Path, PathBuf};

#[derive(Default)]
pub struct Inputs {
    /// Files, and `-lNAME`.
    pub files: Vec<PathBuf>,
    pub flags: Vec<Flag>,
}

/// Whether a file is named like a shared library, such as `libz.so.1`.
pub fn is_shared(file: &Path, system: System) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    library_name(file).is_none()
        && name.split('.').skip(1).any(|part| part == system.shared_extension())
}

/// The absolute path of a file that `--link` names. A symbolic link keeps its own name and folder, which
/// say what kind of file it is and where its headers are.
pub fn locate(file: &Path) -> Outcome<PathBuf> {
    fs::metadata(file).and_then(|_| path::absolute(file)).map_err(|error| {
        let cause = format!("cannot link {}: {}", file.display(), reason(&error));
        Diagnostic::error(ErrorCode::NoSource).note(cause).into()
    })
}

impl Inputs {
    /// Any file that has to be made for it goes in `scratch`.
    pub fn gather(links: &[PathBuf], system: System, scratch: &Path) -> Outcome<Self> {
        let mut inputs = Self::default();
        for (number, link) in links.iter().enumerate() {
            if library_name(link).is_some() {
                inputs.files.push(link.clone());
                continue;
            }
            let file = locate(link)?;
            if is_shared(&file, system) {
                inputs.add_shared(file, system, &scratch.join(format!("stub{number}")))?;
            } else {
                inputs.files.push(file);
            }
        }
        let shared_count = links.iter().filter(|link| is_shared(link, system)).count();
        if system == System::Linux && shared_count > 0 {
            // One library may need another that the program does not.
            inputs.flags.push(Flag::optional(&["--no-as-needed"]));
        }
        if system == System::Linux && shared_count > 1 {
            // Only the old way of recording folders serves the libraries' own searches too.
            inputs.flags.push(Flag::optional(&["--disable-new-dtags"]));
        }
        Ok(inputs)
    }

    /// The program must find the library again when it starts.
    fn add_shared(&mut self, library: PathBuf, system: System, stub: &Path) -> Outcome {
        let mut add_stub = |extension, bytes: Vec<u8>| {
            self.files.push(stub.with_extension(extension));
            fs::write(stub.with_extension(extension), bytes).map_err(scratch_failed)
        };
        // Microsoft's linker takes no DLL. GNU's does, but then prefers the C library's functions.
        if matches!(system, System::WindowsGnu | System::WindowsMsvc) {
            return add_stub("lib", stub::import_library(&library)?);
        }
        if matches!(system, System::Linux | System::MacOs) {
            let folders = stub::search_folders(&library);
            // On Linux a colon would split a folder's name in two, so the library is named in full.
            if system == System::Linux && folders.iter().any(|folder| stub::has_colon(folder)) {
                add_stub("so", stub::stand_in(&library)?)?;
            } else {
                let search =
                    |folder: PathBuf| Flag::for_linker(&["-rpath".as_ref(), folder.as_os_str()]);
                self.flags.extend(folders.into_iter().map(search));
            }
        }
        self.files.push(library);
        Ok(())
    }
}
