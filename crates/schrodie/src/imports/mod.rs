//! Finds the C functions of a program that runs in this process, as a linker would for an executable.

#![allow(unsafe_code)]

mod streams;

pub use streams::DebuggerStreams;

use crate::host;
use crate::link::{self, IMPORT_TABLE, stub};
use crate::target::{BuildTarget, System};
use libloading::Library;
use schrodie_driver::{Options, Outcome};
use schrodie_runtime::CFunction;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fs, slice};
use tempfile::TempDir;

/// The shared libraries that stand for what the options link.
pub struct Libraries {
    /// In the order in which they are searched.
    pub files: Vec<PathBuf>,
    /// Holds one that had to be made.
    _folder: Option<TempDir>,
}

impl Libraries {
    pub fn prepare(options: &Options) -> Outcome<Self> {
        let system = BuildTarget::host().system;
        // Shared libraries need no linker. Anything else has to be made into one.
        if !options.links.iter().all(|link| link::is_shared(link, system)) {
            let (file, folder) = link::shared_from_links(options)?;
            // Windows looks for the DLLs that this needs among those that are loaded.
            let dlls =
                options.links.iter().filter(|link| cfg!(windows) && link::is_shared(link, system));
            let files = [Ok(file)].into_iter().chain(dlls.map(|dll| link::locate(dll)));
            return Ok(Self { files: files.collect::<Outcome<_>>()?, _folder: Some(folder) });
        }
        let files: Vec<PathBuf> =
            options.links.iter().map(|file| link::locate(file)).collect::<Outcome<_>>()?;
        if system != System::Linux || files.len() < 2 {
            return Ok(Self { files, _folder: None });
        }
        let folder = link::scratch_folder()?;
        let group = folder.path().join("linked.so");
        fs::write(&group, stub::group(&files)?).map_err(link::scratch_failed)?;
        Ok(Self { files: vec![group], _folder: Some(folder) })
    }
}

/// The function for each import. Its library stays loaded until the process ends.
pub fn load(options: &Options) -> Outcome<&'static [CFunction]> {
    load_from(&Libraries::prepare(options)?.files, options)
}

/// The same, from the files of [`Libraries`].
pub fn load_from(files: &[PathBuf], options: &Options) -> Outcome<&'static [CFunction]> {
    if files.is_empty() && options.imports.is_empty() {
        return Ok(&[]);
    }
    // A library comes before those that it needs, so they are loaded from the back.
    let mut libraries = files.iter().rev().map(|file| open(file)).collect::<Outcome<Vec<_>>>()?;
    libraries.reverse();
    libraries.push(
        host::c_library(files).map_err(|error| cannot_load("the C library".as_ref(), &error))?,
    );
    let libraries = libraries.leak();

    if let Some(table) = address(&libraries[0], IMPORT_TABLE) {
        // SAFETY: the library was made for these options, with one function for each import.
        return Ok(unsafe { slice::from_raw_parts(table.cast(), options.imports.len()) });
    }
    let mut functions = Vec::new();
    for import in &options.imports {
        let found = libraries.iter().find_map(|library| address(library, &import.c_name));
        let found = found.ok_or_else(|| link::not_found(&import.c_name))?;
        // SAFETY: the library is never unloaded, and the user vouches for the signature.
        functions.push(unsafe { CFunction::at(found) });
    }
    Ok(functions.leak())
}

fn open(path: &Path) -> Outcome<Library> {
    // SAFETY: loading runs the library's own code, which the user has asked for.
    unsafe { host::open_library(path) }.map_err(|error| cannot_load(path, &error))
}

fn cannot_load(path: &Path, error: &libloading::Error) -> Box<Diagnostic> {
    let reason = error.source().map_or_else(|| error.to_string(), ToString::to_string);
    let cause = format!("cannot load {}: {reason}", path.display());
    Diagnostic::error(ErrorCode::NoSource).note(cause).into()
}

fn address(library: &Library, name: &str) -> Option<*const ()> {
    // SAFETY: the symbol is taken only as an address.
    let symbol = unsafe { library.get::<*const ()>(name) }.ok()?;
    Some(*symbol).filter(|address| !address.is_null())
}
