//! `schrodie run`.

use crate::cli::Run;
use crate::files::is_dash;
use crate::report::CommandResult;
use crate::select::Input;
use crate::settings::with_options;
use crate::{host, imports, interpret, select};
use schrodie_driver::{Outcome, Runnable, reason};
use schrodie_native::process;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::ExitCode;

pub fn run(command: &Run) -> CommandResult<ExitCode> {
    let options = &command.flags.0;
    let (selected, input) = select::to_start(&command.source, options, &command.start)?;
    let (spec, program) = selected.check_only_program()?;
    match input {
        Input::File(path) if !is_dash(&path) => read_from(&path)?,
        Input::Empty => read_from(host::EMPTY_FILE.as_ref())?,
        Input::File(_) | Input::Usual => {}
    }
    let imports = imports::load(&spec.options)?;
    if options.interpret != Some(false) || program.call.is_some() {
        let monitor = interpret::monitor(&program, &spec.options)?;
        if monitor.is_observing() || spec.options.interpret == Some(true) {
            return Ok(interpret::run(monitor, &spec.options, imports).into());
        }
    }
    let runnable = Runnable::new(&program, &spec.options)?;
    let arguments = spec.options.args.iter().flatten().map(Vec::as_slice);
    let status = process::run(arguments, imports, |io, settings| {
        runnable.run(io, with_options(settings, &spec.options))
    });
    Ok(status.into())
}

/// Makes a file the standard input, so that imported C functions read it too.
fn read_from(path: &Path) -> Outcome {
    let opened =
        if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { File::open(path) };
    opened.and_then(host::replace_input).map_err(|error| {
        let cause = format!("cannot read {}: {}", path.display(), reason(&error));
        Diagnostic::error(ErrorCode::NoSource).note(cause).into()
    })
}
