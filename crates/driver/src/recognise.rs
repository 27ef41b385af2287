//! Tells source files from other files, for the tools that would damage those.

use schrodie_check::choose_dialect;
use schrodie_syntax::{FileId, SourceFile, is_blank, parse};
use std::slice;

const MAX_TITLE_LINES: usize = 3;

/// Whether a file is statements and comments from end to end, under a short title at most.
///
/// Any text parses, so a document that quotes a program must be known by its prose. That makes a
/// long title, or else it runs on from a quoted statement and spoils it.
pub fn is_plainly_a_program(file: &SourceFile) -> bool {
    let name = file.name().to_ascii_lowercase();
    if [".md", ".markdown", ".rst"].iter().any(|extension| name.ends_with(extension)) {
        return false;
    }
    let dialect = choose_dialect(slice::from_ref(file));
    let mut working = 0;
    let mut broken = 0;
    for statement in parse(FileId::default(), file.text(), dialect) {
        let first_line = file.line_index(statement.span.start);
        let lines = first_line..file.line_index(statement.span.end) + 1;
        let is_blank_line = |line| file.text()[file.line_range(line)].chars().all(is_blank);
        if statement.defect().is_none() {
            working += 1;
        } else if statement.is_title() {
            if lines.len() > MAX_TITLE_LINES || lines.clone().any(is_blank_line) {
                return false;
            }
        } else if !statement.is_comment() {
            if lines.len() > 1 {
                return false;
            }
            broken += 1;
        }
    }
    working > broken
}
