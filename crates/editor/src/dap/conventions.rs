//! How the client writes paths, lines and columns, as it says in `initialize`.

use crate::utf16_position;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use schrodie_syntax::SourceFile;
use serde_json::Value;
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub struct Conventions {
    first_line: usize,
    first_column: usize,
    uses_uris: bool,
}

impl Default for Conventions {
    fn default() -> Self {
        Self { first_line: 1, first_column: 1, uses_uris: false }
    }
}

impl Conventions {
    pub fn from_initialize(arguments: &Value) -> Self {
        Self {
            first_line: if arguments["linesStartAt1"] == false { 0 } else { 1 },
            first_column: if arguments["columnsStartAt1"] == false { 0 } else { 1 },
            uses_uris: arguments["pathFormat"] == "uri",
        }
    }

    /// A launch configuration is the user's own text, so it has plain paths whatever the format.
    pub fn read_path(self, text: &str) -> PathBuf {
        let Some(rest) = text.strip_prefix("file:").filter(|_| self.uses_uris) else {
            return text.into();
        };
        // This machine is named by an empty host, by `localhost`, or by none at all.
        let path = match rest.strip_prefix("//") {
            Some(rest) => rest.strip_prefix("localhost").unwrap_or(rest),
            None => rest,
        };
        percent_decode_str(path).decode_utf8_lossy().into_owned().into()
    }

    pub fn write_path(self, path: &str) -> String {
        const ESCAPED: &AsciiSet =
            &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
        if self.uses_uris {
            format!("file://{}", utf8_percent_encode(path, ESCAPED))
        } else {
            path.into()
        }
    }

    /// The index of the client's line, counting from 0.
    pub fn read_line(self, line: usize) -> usize {
        line.saturating_sub(self.first_line)
    }

    /// The byte offset of the client's line and column. A column that is too large means the end
    /// of the line.
    pub fn read_position(self, file: &SourceFile, line: usize, column: usize) -> Option<u32> {
        let line = self.read_line(line);
        if line >= file.line_count() {
            return None;
        }
        let range = file.line_range(line);
        let mut next_column = self.first_column;
        for (offset, character) in file.text()[range.clone()].char_indices() {
            next_column += character.len_utf16();
            if next_column > column {
                return Some((range.start + offset) as u32);
            }
        }
        Some(range.end as u32)
    }

    /// The client's line and column for a byte offset.
    pub fn write_position(self, file: &SourceFile, offset: u32) -> (usize, usize) {
        let (line, column) = utf16_position(file, offset);
        (line + self.first_line, column as usize + self.first_column)
    }
}
