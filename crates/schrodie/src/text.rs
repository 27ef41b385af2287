//! `schrodie text`: the statements that print a text.

use crate::cli::Text;
use crate::files::DiskAndStdin;
use crate::report::{CommandResult, Error};
use crate::stdio;
use schrodie_check::MAX_STATEMENTS;
use schrodie_check::politeness::make_polite;
use schrodie_driver::text::{on_tape, through_library};
use schrodie_driver::{Files, reason};
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode, format};
use std::path::Path;

/// No longer text fits in a program, at three statements for eight bytes.
const MAX_TEXT_BYTES: usize = MAX_STATEMENTS / 3 * 8;
const GIVE_UP: &str = "PLEASE GIVE UP\n";

pub fn run(command: Text) -> CommandResult {
    let Text { text, line, library, fragment, after, array, dialect } = command;
    if fragment && after.is_none() && !library {
        return Err(Error::usage(
            "a fragment depends on the text that was printed before it; name that with \
             `--after TEXT`, or give `--after \"\"` if there is none, or use `--library` in SCHRODIE",
        ));
    }
    let mut bytes = match text {
        Some(text) => text.into_encoded_bytes(),
        None => read_input()?,
    };
    if line {
        bytes.push(b'\n');
    }

    // In SCHRODIE the tape cannot print byte 0, and the result may be saved under any name.
    let needs_library = bytes.contains(&0) && dialect != Some(Dialect::Classic);
    let (statements, dialect) = if library {
        (through_library(&bytes), Dialect::Schrodie)
    } else if !needs_library {
        let last_printed = after.and_then(|text| text.into_encoded_bytes().pop());
        let statements = on_tape(&bytes, array, last_printed.unwrap_or(0));
        // What is polite in classic INTERCAL is polite in SCHRODIE too.
        (statements + if fragment { "" } else { GIVE_UP }, Dialect::Classic)
    } else if after.is_none() {
        (through_library(&bytes) + GIVE_UP, Dialect::Schrodie)
    } else {
        return Err(Error::usage(
            "the text has a byte 0, which each dialect prints in its own way; \
             give `--dialect classic`, or use `--library` in SCHRODIE",
        ));
    };
    if statements.lines().count() > MAX_STATEMENTS {
        return Err(too_long().into());
    }
    print_politely(&statements, dialect)
}

/// Lays out statements that each have a line and start with `DO`.
pub fn print_politely(statements: &str, dialect: Dialect) -> CommandResult {
    let margin = " ".repeat(format::MARGIN);
    let laid_out: String = statements.lines().flat_map(|line| [&margin, line, "\n"]).collect();
    Ok(stdio::print(make_polite(&[&laid_out], dialect)[0].as_bytes())?)
}

fn read_input() -> CommandResult<Vec<u8>> {
    match DiskAndStdin.read(Path::new("-"), MAX_TEXT_BYTES as u64 + 1) {
        Ok(bytes) if bytes.len() > MAX_TEXT_BYTES => Err(too_long().into()),
        Ok(bytes) => Ok(bytes),
        Err(error) => {
            let cause = format!("cannot read the text: {}", reason(&error));
            Err(Diagnostic::error(ErrorCode::NoSource).note(cause).into())
        }
    }
}

fn too_long() -> Diagnostic {
    Diagnostic::error(ErrorCode::TooLarge)
        .note("a program that prints this text would be over the limit of 1,000,000 statements")
        .note("that allows about 999,000 bytes of text, or 2,600,000 with `--library`")
}
