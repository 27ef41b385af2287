//! The statements that fill an array with a list of numbers.

use crate::Outcome;
use schrodie_runtime::bits::{EVEN_BITS, select};
use schrodie_runtime::printable;
use schrodie_syntax::{Diagnostic, ErrorCode, FileId, Span, Variable, is_blank};

/// The numbers in a text, which may be a list in any of the usual notations, or a column of a sheet.
pub fn numbers(text: &str, file: FileId, array: Variable) -> Outcome<Vec<u64>> {
    let is_separator = |c: char| is_blank(c) || ",;|[]{}()\"'".contains(c);
    let mut numbers = Vec::new();
    for word in text.split(is_separator).filter(|word| !word.is_empty()) {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        let span = Span::new(file, start..start + word.len());
        // C marks a wide number with `ULL`, and JavaScript with `n`.
        let plain =
            word.trim_end_matches(['u', 'U', 'l', 'L', 'n']).replace('_', "").to_ascii_lowercase();
        let (digits, radix) =
            plain.strip_prefix("0x").map_or((&plain[..], 10), |digits| (digits, 16));
        if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
            let problem = format!("`{}` is not a whole number from 0 up", printable(word));
            let advice = "write each number in decimal, or in hexadecimal after `0x`";
            return Err(Diagnostic::error(ErrorCode::BadConstant)
                .at(span, problem)
                .advise(advice)
                .into());
        }
        let max = array.kind.max_value();
        let Some(number) = u64::from_str_radix(digits, radix).ok().filter(|&number| number <= max)
        else {
            let problem = format!(
                "number {} does not fit in {array}, whose elements go up to {max}",
                numbers.len() + 1
            );
            return Err(Diagnostic::error(ErrorCode::TooWide).at(span, problem).into());
        };
        numbers.push(number);
    }
    Ok(numbers)
}

/// Each comes on a line of its own, and starts with `DO`. Unless the array has 64 bits, both
/// dialects read them.
pub fn statements(array: Variable, numbers: &[u64]) -> String {
    let mut text = format!("DO {array} <- {}\n", constant(numbers.len() as u64));
    for (subscript, &number) in (1..).zip(numbers) {
        let value =
            if array.kind.width() == 64 { format!("####{number}") } else { constant(number) };
        text += &format!("DO {array} SUB {} <- {value}\n", constant(subscript));
    }
    text
}

/// A number of up to 32 bits.
fn constant(number: u64) -> String {
    match number {
        ..=0xFFFF => format!("#{number}"),
        _ => format!("'#{}$#{}'", select(number, !EVEN_BITS), select(number, EVEN_BITS)),
    }
}
