//! `schrodie check`.

use crate::cli::Check;
use crate::files::DiskAndStdin;
use crate::report::{self, CommandResult, Error};
use crate::select;
use schrodie_driver::render::one_line;
use std::collections::HashSet;

pub fn run(command: &Check) -> CommandResult {
    let Check { source, flags, message_format } = command;
    let format = *message_format;
    let selected = select::programs(&source.selection, &source.libraries, &flags.0, format)?;
    let mut has_errors = false;
    let mut shown = HashSet::new();
    for spec in &selected.programs {
        if selected.require_files(spec.sources(), format).is_err() {
            has_errors = true;
            continue;
        }
        // What a project calls a program is one, whatever it looks like.
        let analysis = match selected.project {
            Some(_) => schrodie_driver::check(spec, &DiskAndStdin)?,
            None => schrodie_driver::check_program_or_library(spec, &DiskAndStdin)?,
        };
        has_errors |= analysis.has_errors();

        let sources = &analysis.program.sources;
        let mut diagnostics = analysis.diagnostics;
        if selected.programs.len() > 1 {
            // A mistake in a file that several programs share is shown once.
            diagnostics.retain(|diagnostic| !shown.contains(&one_line(diagnostic, sources)));
            shown.extend(diagnostics.iter().map(|diagnostic| one_line(diagnostic, sources)));
        }
        report::show(&diagnostics, sources, format)?;
    }
    if has_errors { Err(Error::Reported) } else { Ok(()) }
}
