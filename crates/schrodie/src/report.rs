//! How a command fails, and how diagnostics reach the user.

use crate::cli::MessageFormat;
use crate::stdio;
use clap::error::ErrorKind;
use schrodie_driver::{Outcome, render};
use schrodie_syntax::{Diagnostic, Sources};
use std::io;

/// A flood of diagnostics is not held in memory as JSON all at once.
const JSON_BATCH: usize = 256;

pub type CommandResult<T = ()> = Result<T, Error>;

pub enum Error {
    /// An error that has no place in a source, and has not been shown yet.
    Diagnostic(Box<Diagnostic>),
    /// The user has been told what is wrong.
    Reported,
    /// Wrong usage, or the answer to `--help` or `--version`.
    Usage(clap::Error),
}

impl Error {
    pub fn usage(message: &str) -> Self {
        Self::Usage(clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\n")))
    }
}

impl From<Box<Diagnostic>> for Error {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self::Diagnostic(diagnostic)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Diagnostic(diagnostic.into())
    }
}

pub fn show(diagnostics: &[Diagnostic], sources: &Sources, format: MessageFormat) -> Outcome {
    match format {
        MessageFormat::Human => {
            let colour = stdio::wants_colour(&io::stderr());
            stdio::complain(&render::terminal(diagnostics, sources, colour));
        }
        MessageFormat::Silent => {}
        MessageFormat::Json => {
            for batch in diagnostics.chunks(JSON_BATCH) {
                stdio::print(render::json(batch, sources).as_bytes())?;
            }
        }
    }
    Ok(())
}

/// Shows the diagnostics, and fails if one of them is an error.
pub fn stop_on_errors(
    diagnostics: &[Diagnostic],
    sources: &Sources,
    format: MessageFormat,
) -> CommandResult {
    show(diagnostics, sources, format)?;
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Error::Reported) } else { Ok(()) }
}
