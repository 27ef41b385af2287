//! `schrodie ick`: builds each file as a classic program of its own.

use crate::build;
use crate::cli::Ick;
use crate::report::{CommandResult, Error};
use crate::select::Selected;
use schrodie_driver::{Options, ProgramSpec};
use schrodie_runtime::printable;
use schrodie_syntax::{Dialect, SourceKind};
use std::path::Path;

/// Builds the programs in order, and stops at the first that fails.
pub fn run(command: &Ick) -> CommandResult {
    let is_source = |file: &Path| matches!(SourceKind::of(file), Some(SourceKind::Intercal { .. }));
    if let Some(file) = command.files.iter().find(|file| !is_source(file)) {
        let name = printable(&file.to_string_lossy());
        return Err(Error::usage(&format!(
            "`{name}` does not end in .i, or .2i to .7i; `schrodie build` takes any name"
        )));
    }
    let options = Options {
        dialect: Some(Dialect::Classic),
        threads: Some(command.threads),
        ick_switches: true,
        ..Options::default()
    };
    for file in &command.files {
        let files = vec![file.clone()];
        let spec = ProgramSpec { files, options: options.clone(), ..ProgramSpec::default() };
        let selected = Selected { programs: vec![spec], project: None };
        let (spec, program) = selected.check_only_program()?;
        build::beside_source(spec, &program)?;
    }
    Ok(())
}
