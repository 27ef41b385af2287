//! `schrodie text`: the statements that print a text on the Turing tape.

use crate::cli::Text;
use crate::files::{Outcome, Reader};
use crate::{fmt, stdio};
use schrodie_syntax::{Dialect, SourceFile};
use std::path::Path;

/// The largest size that a constant can give an array in both dialects.
const MAX_ELEMENTS: usize = u16::MAX as usize;

pub fn run(Text { text, line, fragment, after, array }: Text) -> Outcome {
    let mut bytes = match text {
        Some(text) => text.into_encoded_bytes(),
        None => Reader::new().bytes(Path::new("-"))?,
    };
    bytes.extend(line.then_some(b'\n'));
    let last_printed = after.and_then(|text| text.into_encoded_bytes().pop());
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
    let polite = fmt::lay_out(&[SourceFile::new("", program)], Dialect::Classic, true);
    stdio::print(polite[0].as_bytes())
}
