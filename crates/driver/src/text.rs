//! The statements that print a given text. Each comes on a line of its own, and starts with `DO`.

use std::fmt::Write;

/// The largest size that a constant can give an array in both dialects.
const MAX_ELEMENTS: usize = u16::MAX as usize;
const PACKED_BYTES: usize = 8;

/// Prints on the tape, through the `,` array with this number. `after` is the last byte that the
/// program has printed there.
pub fn on_tape(text: &[u8], array: u16, after: u8) -> String {
    // Each element is a step along the tape, whose positions are bytes with their bits reversed.
    let mut position = after.reverse_bits();
    let mut statements = String::new();
    for part in text.chunks(MAX_ELEMENTS) {
        statements += &format!("DO ,{array} <- #{}\n", part.len());
        for (subscript, byte) in (1..).zip(part) {
            let step = position.wrapping_sub(byte.reverse_bits());
            statements += &format!("DO ,{array} SUB #{subscript} <- #{step}\n");
            position = byte.reverse_bits();
        }
        statements += &format!("DO READ OUT ,{array}\n");
    }
    statements
}

/// Prints through `PUTTEXT`, and leaves every variable as it was.
pub fn through_library(mut text: &[u8]) -> String {
    let mut statements = String::from("DO STASH ::1\n");
    while !text.is_empty() {
        let piece;
        (piece, text) = text.split_at(piece_length(text));
        statements += &format!("DO NOTE {}\n", quoted(piece));
        if piece == [0] {
            statements += "DO STASH .1\nDO .1 <- #0\nDO (PUTBYTE) NEXT\nDO RETRIEVE .1\n";
        } else {
            let mut packed = [0; PACKED_BYTES];
            packed[..piece.len()].copy_from_slice(piece);
            let packed = u64::from_be_bytes(packed);
            statements += &format!("DO ::1 <- ####{packed}\nDO (PUTTEXT) NEXT\n");
        }
    }
    statements + "DO RETRIEVE ::1\n"
}

/// How many bytes the next call prints. `PUTTEXT` leaves out byte 0, so that is a piece by itself.
fn piece_length(text: &[u8]) -> usize {
    let most = text.iter().take(PACKED_BYTES).take_while(|&&byte| byte != 0).count().max(1);
    // A character is kept whole, so that the comment can show it.
    let starts_character = |&at: &usize| text.get(at).is_none_or(|byte| byte & 0xC0 != 0x80);
    (1..=most).rfind(starts_character).unwrap_or(most)
}

/// What `PUTTEXT` prints for a value, in quotes, if that looks like text.
pub fn unpacked(value: u64) -> Option<String> {
    let bytes = value.to_be_bytes();
    let text = str::from_utf8(&bytes).ok()?.trim_matches('\0');
    let is_text = text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
    (is_text && !text.is_empty()).then(|| quoted(text.as_bytes()))
}

fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for chunk in bytes.utf8_chunks() {
        let valid = format!("{:?}", chunk.valid());
        // Writing to a string cannot fail.
        let _ = write!(text, "{}{}", &valid[1..valid.len() - 1], chunk.invalid().escape_ascii());
    }
    text + "\""
}
