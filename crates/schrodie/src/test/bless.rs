//! `test --bless`: makes what a test has printed its expected output.

use crate::output::{self, Kind, Output, includes, is_named_as_source};
use schrodie_driver::{Outcome, Project, unwritable};
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::fs;
use std::path::Path;

/// A program that prints more than this is taken to be endless.
pub const MAX_OUTPUT_BYTES: usize = 256 << 20;

pub fn write(path: &Path, bytes: &[u8], project: &Project) -> Outcome {
    let mut needed = vec![&project.path];
    for program in &project.programs {
        needed.extend(program.sources().chain(&program.options.links));
        needed.extend(program.tests.iter().filter_map(|test| test.input.as_ref()));
    }
    if includes(needed.into_iter(), path) || (path.is_file() && is_named_as_source(path)) {
        let problem =
            format!("{} is a source or an input, so no output may replace it", path.display());
        return Err(Diagnostic::error(ErrorCode::NoOutput)
            .note(problem)
            .advise("give the test another `output`")
            .into());
    }
    if path.exists() {
        output::require_writable(path)?;
    } else if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    }
    output::write(&[Output { path, bytes, kind: Kind::Source }])
}
