//! Diagnostics for tools: one JSON object a line.

use schrodie_syntax::{Diagnostic, Fix, Sources, Span};
use serde_json::{Value, json};

pub fn json(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    diagnostics.iter().map(|diagnostic| format!("{}\n", describe(diagnostic, sources))).collect()
}

fn describe(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let marks = diagnostic.marks.iter();
    let spans: Value =
        marks.map(|mark| place(mark.span, "label", &mark.message, sources)).collect();
    json!({
        "severity": diagnostic.severity.name(),
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
        "spans": spans,
        "notes": diagnostic.notes,
        "fix": diagnostic.fix.as_ref().map(|fix| describe_fix(fix, sources)),
    })
}

fn describe_fix(fix: &Fix, sources: &Sources) -> Value {
    let edits = fix.edits.iter();
    let edits: Value =
        edits.map(|edit| place(edit.span, "replacement", &edit.replacement, sources)).collect();
    json!({ "advice": fix.advice, "edits": edits })
}

/// A span, with a text under the given key.
fn place(span: Span, key: &str, text: &str, sources: &Sources) -> Value {
    let file = &sources[span.file];
    let (line, column) = file.position(span.start);
    let (end_line, end_column) = file.position(span.end);
    json!({
        "file": file.name(), "line": line, "column": column,
        "end_line": end_line, "end_column": end_column, key: text,
    })
}
