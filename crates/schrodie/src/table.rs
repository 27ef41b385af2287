//! `schrodie table`: the statements that fill an array with the numbers on standard input.

use crate::cli::MessageFormat;
use crate::files::DiskAndStdin;
use crate::report::{self, CommandResult, Error};
use crate::text::print_politely;
use schrodie_check::MAX_STATEMENTS;
use schrodie_driver::{Reader, table};
use schrodie_runtime::printable;
use schrodie_syntax::notes::leading_variable;
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode, Sources};

pub fn run(name: &str) -> CommandResult {
    let found =
        leading_variable(name).filter(|&(it, length)| it.kind.is_array() && length == name.len());
    let Some((array, _)) = found else {
        return Err(Error::usage(&format!(
            "`{}` is not an array; write one such as ,1 or ';1' or ';;1', in quotes for the shell",
            printable(name)
        )));
    };
    let mut sources = Sources::default();
    let file = sources.add(Reader::new(&DiskAndStdin).source("-".as_ref())?);
    let numbers = match table::numbers(sources[file].text(), file, array) {
        Ok(numbers) => numbers,
        Err(error) => return report::stop_on_errors(&[*error], &sources, MessageFormat::Human),
    };
    if numbers.is_empty() {
        let cause = "standard input has no numbers, and an array has at least one element";
        return Err(Diagnostic::error(ErrorCode::NoSource).note(cause).into());
    }
    if numbers.len() >= MAX_STATEMENTS {
        let cause = "a table of so many numbers would be over the limit of 1,000,000 statements";
        return Err(Diagnostic::error(ErrorCode::TooLarge).note(cause).into());
    }
    // What is polite in classic INTERCAL is polite in SCHRODIE too.
    print_politely(&table::statements(array, &numbers), Dialect::Classic)
}
