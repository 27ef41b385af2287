//! Diagnostics for tools: one JSON object a line.

use crate::files::Outcome;
use crate::stdio;
use schrodie_syntax::{Diagnostic, Sources, Span};
use serde_json::{Value, json};

pub fn report(diagnostics: &[Diagnostic], sources: &Sources) -> Outcome {
    diagnostics.chunks(256).try_for_each(|batch| {
        let lines: String =
            batch.iter().map(|diagnostic| format!("{}\n", describe(diagnostic, sources))).collect();
        stdio::print(lines.as_bytes())
    })
}

fn describe(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let spanned = |span: Span, key: &str, text: &str| {
        let file = &sources[span.file];
        let ((line, column), (end_line, end_column)) =
            (file.position(span.start), file.position(span.end));
        json!({
            "file": file.name(), "line": line, "column": column,
            "end_line": end_line, "end_column": end_column, key: text,
        })
    };
    let fix = diagnostic.fix.as_ref().map(|fix| {
        let edits: Value = fix
            .edits
            .iter()
            .map(|edit| spanned(edit.span, "replacement", &edit.replacement))
            .collect();
        json!({ "advice": fix.advice, "edits": edits })
    });
    json!({
        "severity": diagnostic.severity.name(),
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
        "spans": diagnostic.marks.iter().map(|mark| spanned(mark.span, "label", &mark.message)).collect::<Value>(),
        "notes": diagnostic.notes,
        "fix": fix,
    })
}
