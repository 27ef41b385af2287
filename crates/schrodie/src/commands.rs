//! Hands the command line to its subcommand, and turns the result into an exit status.

use crate::cli::{self, Command, MessageFormat};
use crate::imports::{self, DebuggerStreams};
use crate::report::{self, CommandResult, Error};
use crate::{build, check, debug, eval, explain, fmt, host, ick, new, stdio, table, test, text};
use clap::CommandFactory;
use schrodie_driver::unwritable;
use schrodie_editor::CHost;
use schrodie_syntax::{Diagnostic, Sources};
use std::ffi::OsString;
use std::io::{self, BufReader};
use std::process::ExitCode;

const WRONG_USAGE: u8 = 2;

pub fn run(arguments: &[OsString]) -> ExitCode {
    schrodie_native::os::prepare_streams();
    let command = match cli::parse(arguments) {
        Ok(command) => command,
        Err(message) => return show_usage(&message),
    };
    let format = match &command {
        Command::Check(check) => check.message_format,
        _ => MessageFormat::Human,
    };
    match dispatch(command, arguments) {
        Ok(status) => status,
        Err(Error::Reported) => ExitCode::FAILURE,
        Err(Error::Usage(message)) => show_usage(&message),
        Err(Error::Diagnostic(error)) => show_error(*error, format),
    }
}

fn dispatch(command: Command, arguments: &[OsString]) -> CommandResult<ExitCode> {
    match command {
        Command::New { name } => new::run(&name)?,
        Command::Table { array } => table::run(&array)?,
        Command::Build(command) => build::run(&command)?,
        Command::Decompile(command) => build::decompiled::run(&command)?,
        Command::Run(command) => return crate::run::run(&command),
        Command::Check(command) => check::run(&command)?,
        Command::Test(command) => test::run(&command, arguments)?,
        Command::Debug(command) => debug::run(&command)?,
        Command::Eval(command) => eval::run(&command)?,
        Command::Explain { code } => explain::run(code.as_deref())?,
        Command::Fmt(command) => fmt::run(&command)?,
        Command::Text(command) => text::run(command)?,
        Command::Ick(command) => ick::run(&command)?,
        Command::Dap => serve_debugger()?,
        Command::Lsp { .. } => {
            let was_shut_down =
                schrodie_editor::serve_language(BufReader::new(stdio::INPUT), stdio::OUTPUT);
            if !was_shut_down {
                return Ok(ExitCode::FAILURE);
            }
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "schrodie", &mut script);
            stdio::print(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn serve_debugger() -> CommandResult {
    let streams =
        host::take_streams().map_err(|error| unwritable("the output".as_ref(), &error))?;
    let [input, output] = streams.map(stdio::Taken);
    let c_host = CHost { load: imports::load, streams: || Box::new(DebuggerStreams::default()) };
    schrodie_editor::serve_debugger(BufReader::new(input), output, c_host);
    Ok(())
}

fn show_error(error: Diagnostic, format: MessageFormat) -> ExitCode {
    let errors = [error];
    let sources = Sources::default();
    // JSON goes to standard output, which may be the very thing that failed.
    if report::show(&errors, &sources, format).is_err() {
        let _ = report::show(&errors, &sources, MessageFormat::Human);
    }
    ExitCode::FAILURE
}

/// Shows help or a complaint about the usage. Clap's own way hides a failure to write.
fn show_usage(message: &clap::Error) -> ExitCode {
    let text =
        |colour| if colour { message.render().ansi().to_string() } else { message.to_string() };
    if message.use_stderr() {
        stdio::complain(text(stdio::wants_colour(&io::stderr())).as_bytes());
        return ExitCode::from(WRONG_USAGE);
    }
    match stdio::print(text(stdio::wants_colour(&io::stdout())).as_bytes()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => show_error(*error, MessageFormat::Human),
    }
}
