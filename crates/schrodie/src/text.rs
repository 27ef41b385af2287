//! `schrodie text`: the statements that print a text on the Turing tape.

use crate::cli::Text;
use crate::files::DiskAndStdin;
use crate::report::CommandResult;
use crate::stdio;
use schrodie_check::politeness::make_polite;
use schrodie_driver::Reader;
use schrodie_syntax::{Dialect, format};
use std::path::Path;

/// The largest size that a constant can give an array in both dialects.
const MAX_ELEMENTS: usize = u16::MAX as usize;

pub fn run(Text { text, line, fragment, after, array }: Text) -> CommandResult {
    let mut bytes = match text {
        Some(text) => text.into_encoded_bytes(),
        None => Reader::new(&DiskAndStdin).bytes(Path::new("-"))?,
    };
    if line {
        bytes.push(b'\n');
    }
    let last_printed = after.and_then(|text| text.into_encoded_bytes().pop());
    // Each element is a step along the tape, whose positions are bytes with their bits reversed.
    let mut position = last_printed.unwrap_or(0).reverse_bits();

    let mut program = String::new();
    for part in bytes.chunks(MAX_ELEMENTS) {
        program += &format!("DO ,{array} <- #{}\n", part.len());
        for (subscript, byte) in (1..).zip(part) {
            program += &format!(
                "DO ,{array} SUB #{subscript} <- #{}\n",
                position.wrapping_sub(byte.reverse_bits())
            );
            position = byte.reverse_bits();
        }
        program += &format!("DO READ OUT ,{array}\n");
    }
    if !fragment {
        program += "PLEASE GIVE UP\n";
    }
    // What is polite in classic INTERCAL is polite in SCHRODIE too.
    let polite = make_polite(&[&program], Dialect::Classic);
    Ok(stdio::print(format::format(&polite[0], Dialect::Classic).as_bytes())?)
}
