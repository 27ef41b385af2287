//! Diagnostics as text: for a terminal, for tools, and for a console with room for one line.

mod json;
mod terminal;

pub use json::json;
pub use terminal::{escaped, terminal};

use schrodie_syntax::{Diagnostic, Sources};

/// `file:line:column: error[E123]: message; details`, without a line end.
pub fn one_line(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let mut text = String::new();
    if let Some(span) = diagnostic.span() {
        let file = &sources[span.file];
        let (line, column) = file.position(span.start);
        text += &format!("{}:{line}:{column}: ", file.name());
    }
    let severity = diagnostic.severity.name();
    text += &format!("{severity}[{}]: {}", diagnostic.code.name(), diagnostic.message);
    let first_mark = diagnostic.marks.first().map(|mark| &mark.message);
    for detail in first_mark.into_iter().chain(&diagnostic.notes) {
        text += &format!("; {detail}");
    }
    text
}
