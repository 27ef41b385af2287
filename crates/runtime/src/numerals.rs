//! Numbers as text: Roman or decimal on the way out, spelled or decimal on the way in.

use crate::bits::low_ones;
use crate::digit_words::{digit_in_capitals, spelled_digit};
use crate::{ErrorCode, Interface, Stop, Switch, printable};
use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numerals {
    Roman,
    Arabic,
}

/// Appends a number and its line end. Roman numerals end at 32 bits; larger numbers are decimal.
pub(crate) fn format(value: u128, numerals: Numerals, out: &mut Vec<u8>) {
    match (numerals, u32::try_from(value)) {
        (Numerals::Roman, Ok(value)) => roman(value, out),
        _ => decimal(value, out),
    }
    out.push(b'\n');
}

fn decimal(mut value: u128, out: &mut Vec<u8>) {
    let start = out.len();
    // Dividing 128 bits is slow, and rarely needed.
    while value > u64::MAX.into() {
        out.push(b'0' + (value % 10) as u8);
        value /= 10;
    }
    let mut value = value as u64;
    loop {
        out.push(b'0' + (value % 10) as u8);
        value /= 10;
        if value == 0 {
            break;
        }
    }
    out[start..].reverse();
}

fn roman(mut value: u32, out: &mut Vec<u8>) {
    /// Each digit as steps up from its place's letter for one: 1 is its five, 2 its ten.
    const DIGITS: [&[usize]; 10] = [
        &[],
        &[0],
        &[0, 0],
        &[0, 0, 0],
        &[0, 1],
        &[1],
        &[1, 0],
        &[1, 0, 0],
        &[1, 0, 0, 0],
        &[0, 2],
    ];
    if value == 0 {
        return out.extend(b"_\n");
    }
    let mut letters = [0; 40];
    let mut length = 0;
    let mut digits = [0; 10];
    let mut places = 0;
    while value > 0 {
        digits[places] = (value % 10) as usize;
        value /= 10;
        places += 1;
    }
    for (place, &digit) in digits[..places].iter().enumerate().rev() {
        // Each thousand starts again at I, in a new style, except that up to three are still Ms.
        let (style, first) = match (place / 3, place % 3) {
            (style @ 1.., 0) if digit <= 3 => (style - 1, 6),
            (style, within) => (style, within * 2),
        };
        for step in DIGITS[digit] {
            out.push(if style % 2 == 1 { b'_' } else { b' ' });
            letters[length] = if style < 2 { b"IVXLCDM" } else { b"ivxlcdm" }[first + step];
            length += 1;
        }
    }
    out.push(b'\n');
    out.extend(&letters[..length]);
}

/// Reads one line of numeric input as a number of at most `width` bits.
pub(crate) fn parse(line: &[u8], width: u32, interface: Interface) -> Result<u64, Stop> {
    match parse_plain(line) {
        Some(value) if value <= low_ones(width) => Ok(value),
        _ => parse_any(line, width, interface),
    }
}

/// The two usual forms: nothing but digits, or spelled digits with one space between them.
fn parse_plain(line: &[u8]) -> Option<u64> {
    let append = |value: u64, digit: u8| value.checked_mul(10)?.checked_add(digit.into());
    if !line.is_empty() && line.iter().all(u8::is_ascii_digit) {
        return line.iter().try_fold(0, |value, byte| append(value, byte - b'0'));
    }
    let mut words = line.split(|&byte| byte == b' ');
    words.try_fold(0, |value, word| append(value, digit_in_capitals(word)?))
}

fn parse_any(line: &[u8], width: u32, interface: Interface) -> Result<u64, Stop> {
    let text: Cow<str> = match core::str::from_utf8(line) {
        Ok(text) => text.into(),
        Err(_) => line.iter().copied().map(char::from).collect(),
    };
    // The last three are byte-order marks: in UTF-8, and as the two bytes of UTF-16.
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{FE}' | '\u{FF}');
    let mut value = None;
    let mut append = |digit: u8| {
        value = Some(value.unwrap_or(0u128).saturating_mul(10).saturating_add(digit.into()));
    };
    let mut previous = "";
    for word in text.split(is_blank).filter(|word| !word.is_empty()) {
        if is_decimal(word) {
            // Between digits, a blank may only set off a group of three, as in `1 200`.
            if is_decimal(previous) && (previous.len() > 3 || word.len() != 3) {
                return Err(second_number(word));
            }
            for byte in word.bytes() {
                append(byte - b'0');
            }
        } else {
            append(spelled_digit(word).ok_or_else(|| unknown_word(word))?);
        }
        previous = word;
    }
    match value {
        None => Err(Stop::new(ErrorCode::NoInput, "expected a number, but the line is blank")),
        Some(value) if value >> width == 0 => Ok(value as u64),
        Some(value) => {
            let number = printable(text.trim());
            let max = low_ones(width);
            let mut cause = format!("the input {number} is above {max}, the most that can be read");
            if value >> u64::BITS == 0 {
                let schrodie = interface.words_for(Switch::Schrodie);
                cause += &format!("; with {schrodie} it may have 64 bits");
            }
            Err(Stop::new(ErrorCode::Overflow, cause))
        }
    }
}

fn is_decimal(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn unknown_word(word: &str) -> Stop {
    let advice = match word.as_bytes() {
        [b'-' | b'+', b'0'..=b'9', ..] => "numbers have no sign",
        [b'0'..=b'9', ..] if word.contains([',', '.', '\'', '_']) => {
            "numbers are whole, and only blanks may separate their digits"
        }
        _ => "write a number as digits (42) or spell each digit (FOUR TWO)",
    };
    bad_word(word, format!("`{}` in the input is not a digit: {advice}", printable(word)))
}

fn second_number(word: &str) -> Stop {
    let advice = "a line holds one number, so give each a line of its own";
    bad_word(word, format!("`{}` in the input starts another number: {advice}", printable(word)))
}

fn bad_word(word: &str, cause: String) -> Stop {
    let code = ErrorCode::BadDigit;
    Stop::with_message(code, format!("{} {}?", code.message(), printable(word)), cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_forms_are_read_as_any_other() {
        let lines = "|0|007|65535|65536|18446744073709551615|18446744073709551616|1 200|12 34|ONE 2|\
            OH|SIX FIVE FIVE THREE FIVE|SIX FIVE FIVE THREE SIX|MÄL JÖL|ONE  TWO| ONE|ONE |one|TEN";
        for line in lines.split('|').map(str::as_bytes) {
            for width in [16, 32, 64] {
                let interface = Interface::default();
                assert_eq!(parse(line, width, interface), parse_any(line, width, interface));
            }
        }
    }
}
