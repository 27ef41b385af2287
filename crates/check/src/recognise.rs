//! Tells source files from other files, for the tools that would damage those.

use crate::dialect::extension;
use crate::{SOURCE_EXTENSIONS, choose_dialect};
use schrodie_syntax::{FileId, SourceFile, is_blank, parse};
use std::slice;

const MAX_TITLE_LINES: usize = 3;

/// Whether a file's name ends as a source file's does, in any base.
pub fn has_source_name(name: &str) -> bool {
    SOURCE_EXTENSIONS.contains(&extension(name).as_str())
}

/// Whether a file is statements and comments from end to end, under a short title at most.
///
/// Any text parses, so a document that quotes a program must be known by its prose. That makes a
/// long title, or else it runs on from a quoted statement and spoils it.
pub fn is_plainly_a_program(file: &SourceFile) -> bool {
    if matches!(extension(file.name()).as_str(), "md" | "markdown" | "rst") {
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
