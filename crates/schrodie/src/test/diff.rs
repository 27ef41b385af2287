//! Compares what a program printed with a file, which an editor or git may have saved its own way.

use schrodie_driver::render::escaped;
use schrodie_syntax::Encoding;
use similar::TextDiff;
use std::time::Duration;

const MAX_SHOWN_LINES: usize = 200;
/// After this long, the diff is still right but may not be the shortest.
const PATIENCE: Duration = Duration::from_secs(2);

/// A unified diff from the expected file to the output, or `None` if they agree. The file's
/// encoding, its byte-order mark and CRLF line ends make no difference.
pub fn difference(file_name: &str, expected: &[u8], printed: &[u8]) -> Option<String> {
    if expected == printed {
        return None;
    }
    let (mut expected_text, _) = Encoding::decode(expected);
    // If the program prints CRLF itself, the file's are meant.
    if !printed.windows(2).any(|pair| pair == b"\r\n") {
        expected_text = expected_text.replace("\r\n", "\n");
    }
    if expected_text.as_bytes() == printed {
        return None;
    }

    let (printed_text, _) = Encoding::decode(printed);
    if printed_text == expected_text {
        return Some(
            "the text is the same, but the program printed it in another encoding\n".into(),
        );
    }
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&expected_text, &printed_text);
    let unified = diff.unified_diff().header(file_name, "what the program printed").to_string();
    let lines: Vec<&str> = unified.split_terminator('\n').collect();
    let mut shown = String::new();
    for line in lines.iter().take(MAX_SHOWN_LINES) {
        shown += &format!("{}\n", escaped(line));
    }
    if lines.len() > MAX_SHOWN_LINES {
        shown += &format!("… and {} more lines\n", lines.len() - MAX_SHOWN_LINES);
    }
    if expected_text.split_whitespace().eq(printed_text.split_whitespace()) {
        shown += "they differ only in spaces or line ends, which some editors change on saving\n";
    }
    Some(shown)
}
