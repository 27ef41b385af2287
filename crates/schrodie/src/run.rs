//! `schrodie run`.

use crate::cli::{self, MessageFormat, Run};
use crate::report::CommandResult;
use crate::settings::with_project_seed;
use crate::{imports, interpret, select};
use schrodie_driver::{Options, Runnable};
use schrodie_native::process;
use std::process::ExitCode;

pub fn run(command: &Run) -> CommandResult<ExitCode> {
    let source = &command.source;
    let options = Options { args: cli::input_lines(&command.arguments), ..command.flags.0.clone() };
    let selected =
        select::programs(&source.selection, &source.libraries, &options, MessageFormat::Human)?;
    let (spec, program) = selected.check_only_program()?;
    let imports = imports::load(&spec.options)?;
    if options.interpret != Some(false) {
        let monitor = interpret::monitor(&program, &spec.options)?;
        if monitor.is_observing() || spec.options.interpret == Some(true) {
            return Ok(interpret::run(monitor, &spec.options, imports).into());
        }
    }
    let runnable = Runnable::new(&program, &spec.options)?;
    let arguments = spec.options.args.iter().flatten().map(Vec::as_slice);
    let status = process::run(arguments, imports, |io, settings| {
        runnable.run(io, with_project_seed(settings, &spec.options))
    });
    Ok(status.into())
}
