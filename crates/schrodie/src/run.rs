//! `schrodie run`.

use crate::cli::{MessageFormat, Run};
use crate::report::{CommandResult, Error};
use crate::{imports, interpret, select};
use schrodie_driver::{Options, Runnable};
use schrodie_native::{os, process};
use schrodie_runtime::Settings;
use std::env;
use std::process::ExitCode;

pub fn run(command: &Run) -> CommandResult<ExitCode> {
    let source = &command.source;
    let options = command.options();
    let selected =
        select::programs(&source.selection, &source.libraries, &options, MessageFormat::Human)?;
    let (spec, program) = selected.check_only_program()?;
    let imports = imports::load(&spec.options)?;
    if !command.engine.no_interpret {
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

/// `SCHRODIE_SEED` wins over a project's `seed`, as an option on the command line would.
pub fn with_project_seed(mut settings: Settings, options: &Options) -> Settings {
    if let Some(seed) = options.seed
        && env::var_os("SCHRODIE_SEED").is_none_or(|value| value.is_empty())
    {
        settings.seed = seed;
    }
    settings
}

/// The settings from the environment, for a command that runs a program in memory.
pub fn settings() -> CommandResult<Settings> {
    Settings::from_variables(os::environment, os::fresh_seed())
        .map_err(|problem| Error::usage(&problem))
}
