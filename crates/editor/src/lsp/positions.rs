//! From the protocol's positions, which count UTF-16 code units, to offsets and back.

use crate::utf16_position;
use lsp_types::{Position, Range};
use schrodie_syntax::{SourceFile, Span};

/// A position past the end of its line, or of the file, means that end.
pub fn offset_of(file: &SourceFile, Position { line, character }: Position) -> u32 {
    if line as usize >= file.line_count() {
        return file.text().len() as u32;
    }
    let range = file.line_range(line as usize);
    let mut units = 0;
    for (index, c) in file.text()[range.clone()].char_indices() {
        units += c.len_utf16();
        if units > character as usize {
            return (range.start + index) as u32;
        }
    }
    range.end as u32
}

pub fn range_of(file: &SourceFile, span: Span) -> Range {
    let position = |offset| {
        let (line, column) = utf16_position(file, offset);
        Position::new(line as u32, column)
    };
    Range::new(position(span.start), position(span.end))
}

/// The text after an edit.
pub fn replace(text: String, range: Range, replacement: &str) -> String {
    let mut file = SourceFile::new("", text);
    // An edit may cut a surrogate pair in two. Each half then needs a character to stand for it,
    // or every later position on the line would be off by one.
    for position in [range.start, range.end] {
        let offset = offset_of(&file, position);
        let is_short = utf16_position(&file, offset).1 < position.character;
        let (before, after) = file.text().split_at(offset as usize);
        if is_short && let Some(rest) = after.strip_prefix(|c: char| c.len_utf16() == 2) {
            file = SourceFile::new("", format!("{before}\u{FFFD}\u{FFFD}{rest}"));
        }
    }
    let end = offset_of(&file, range.end) as usize;
    let start = (offset_of(&file, range.start) as usize).min(end);
    [&file.text()[..start], replacement, &file.text()[end..]].concat()
}
