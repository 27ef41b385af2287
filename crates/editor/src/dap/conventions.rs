//! How the client writes paths, lines and columns, as it says in `initialize`.

use crate::utf16_position;
use schrodie_syntax::SourceFile;
use serde_json::Value;
use std::path::PathBuf;
use url::Url;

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
        match Url::parse(text) {
            Ok(url) if self.uses_uris && url.scheme() == "file" => {
                url.to_file_path().unwrap_or_else(|()| text.into())
            }
            _ => text.into(),
        }
    }

    pub fn write_path(self, path: &str) -> String {
        match Url::from_file_path(path) {
            Ok(url) if self.uses_uris => url.into(),
            _ => path.into(),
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
