//! Finds the C functions of a program that runs in this process.

#![allow(unsafe_code)]

use crate::link;
use crate::target::Target;
use libloading::Library;
use schrodie_driver::{Options, Outcome, library_name};
use schrodie_runtime::CFunction;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::error::Error;
use std::path::Path;
use std::slice;

/// The function for each import. Its library stays loaded until the process ends.
pub fn load(options: &Options) -> Outcome<&'static [CFunction]> {
    if options.imports.is_empty() {
        return Ok(&[]);
    }
    // Shared libraries need no linker. Anything else has to be made into one.
    let can_be_loaded =
        |link: &Path| library_name(link).is_none() && link::is_shared(link, Target::host().system);
    if !options.links.iter().all(|link| can_be_loaded(link)) {
        return link::shared_from_links(options, |path| {
            let table = address(open(path)?, "schrodie_imports")
                .ok_or_else(|| link::not_found("schrodie_imports"))?;
            // SAFETY: the library was just made, with this table of one function for each import.
            Ok(unsafe { slice::from_raw_parts(table.cast(), options.imports.len()) })
        });
    }

    let mut libraries = Vec::new();
    for file in &options.links {
        libraries.push(open(&link::locate(file)?)?);
    }
    libraries.push(open(crate::host::C_LIBRARY.as_ref())?);
    let mut functions = Vec::new();
    for import in &options.imports {
        let found = libraries.iter().find_map(|library| address(library, &import.c_name));
        let found = found.ok_or_else(|| link::not_found(&import.c_name))?;
        // SAFETY: the library is never unloaded, and the user vouches for the signature.
        functions.push(unsafe { CFunction::at(found) });
    }
    Ok(functions.leak())
}

fn open(path: &Path) -> Outcome<&'static Library> {
    // SAFETY: loading runs the library's own code, which the user has asked for.
    let library = unsafe { Library::new(path) }.map_err(|error| {
        let reason = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        Diagnostic::error(ErrorCode::NoSource)
            .note(format!("cannot load {}: {reason}", path.display()))
    })?;
    Ok(Box::leak(Box::new(library)))
}

fn address(library: &Library, name: &str) -> Option<*const ()> {
    // SAFETY: the symbol is taken only as an address.
    let symbol = unsafe { library.get::<*const ()>(name) }.ok()?;
    Some(*symbol).filter(|address| !address.is_null())
}
