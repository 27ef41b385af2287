//! `schrodie text`: the statements that print a text.

use crate::cli::Text;
use crate::files::DiskAndStdin;
use crate::report::CommandResult;
use crate::stdio;
use schrodie_check::politeness::make_polite;
use schrodie_check::text::{on_tape, through_library};
use schrodie_driver::Reader;
use schrodie_syntax::{Dialect, format};
use std::path::Path;

const TAPE_CAVEAT: &str = "note: these statements print the text only if no array has been printed \
    before them\nhelp: name the text before with `--after TEXT`, or use `--library`, which works anywhere\n";

pub fn run(Text { text, line, library, fragment, after, array }: Text) -> CommandResult {
    let mut bytes = match text {
        Some(text) => text.into_encoded_bytes(),
        None => Reader::new(&DiskAndStdin).bytes(Path::new("-"))?,
    };
    if line {
        bytes.push(b'\n');
    }
    let (statements, dialect) = if library {
        (through_library(&bytes), Dialect::Schrodie)
    } else {
        if fragment && after.is_none() {
            stdio::complain(TAPE_CAVEAT.as_bytes());
        }
        let last_printed = after.and_then(|text| text.into_encoded_bytes().pop());
        let ending = if fragment { "" } else { "PLEASE GIVE UP\n" };
        // What is polite in classic INTERCAL is polite in SCHRODIE too.
        (on_tape(&bytes, array, last_printed.unwrap_or(0)) + ending, Dialect::Classic)
    };
    let polite = make_polite(&[&statements], dialect);
    Ok(stdio::print(format::format(&polite[0], dialect).as_bytes())?)
}
