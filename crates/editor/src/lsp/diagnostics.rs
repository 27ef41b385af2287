//! Diagnostics, their fixes as code actions, and formatting.

use super::Answer;
use super::documents::{Documents, View, library_folder, offset_of, range_of};
use lsp_types::{
    self as lsp, CodeAction, CodeActionKind, CodeActionOrCommand, DiagnosticSeverity, TextEdit,
};
use schrodie_check::Program;
use schrodie_syntax::{Diagnostic, Span, format};

const MAX_PUBLISHED: usize = 500;

pub fn of_open_files(documents: &Documents) -> Vec<lsp::PublishDiagnosticsParams> {
    let library = library_folder();
    let own_files = documents
        .open
        .iter()
        .filter(|(path, _)| !library.as_ref().is_some_and(|library| path.starts_with(library)));
    let report = |document: &super::documents::Document| {
        let diagnostics = documents.view(&document.uri).map_or_else(Vec::new, |view| {
            in_file(&view)
                .take(MAX_PUBLISHED)
                .map(|(span, diagnostic)| convert(documents, &view, span, diagnostic))
                .collect()
        });
        lsp::PublishDiagnosticsParams::new(
            document.uri.clone(),
            diagnostics,
            Some(document.version),
        )
    };
    own_files.map(|(_, document)| report(document)).collect()
}

/// A diagnostic about the whole program is shown at the top of each of its files.
fn in_file(view: &View) -> impl Iterator<Item = (Span, &Diagnostic)> {
    let top = Span::new(view.file, 0..0);
    let placed = view
        .analysis
        .diagnostics
        .iter()
        .map(move |diagnostic| (diagnostic.span().unwrap_or(top), diagnostic));
    placed.filter(|(span, _)| span.file == view.file)
}

fn convert(
    documents: &Documents,
    view: &View,
    span: Span,
    diagnostic: &Diagnostic,
) -> lsp::Diagnostic {
    let mut lines = vec![diagnostic.message.clone()];
    lines.extend(diagnostic.marks.first().map(|mark| mark.message.clone()));
    lines.extend(diagnostic.notes.iter().cloned());
    lines.extend(diagnostic.fix.iter().map(|fix| format!("help: {}", fix.advice)));
    let related = diagnostic.marks.iter().skip(1).filter_map(|mark| {
        Some(lsp::DiagnosticRelatedInformation {
            location: documents.location(view, mark.span)?,
            message: mark.message.clone(),
        })
    });
    lsp::Diagnostic {
        range: range_of(view.source(), span),
        severity: Some(if diagnostic.is_error() {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        code: Some(lsp::NumberOrString::String(diagnostic.code.name().into())),
        source: Some("schrodie".into()),
        message: lines.join("\n"),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

pub fn fixes(
    documents: &Documents,
    params: lsp::CodeActionParams,
) -> Answer<Option<lsp::CodeActionResponse>> {
    Ok(documents.view(&params.text_document.uri).map(|view| {
        let [start, end] = [params.range.start, params.range.end]
            .map(|position| offset_of(view.source(), position));
        let selected = in_file(&view).filter(|(span, _)| span.start <= end && start <= span.end);
        let action = |(span, diagnostic): (Span, &Diagnostic)| {
            let fix = diagnostic.fix.as_ref().filter(|fix| !fix.edits.is_empty())?;
            let edits = fix.edits.iter().filter_map(|edit| {
                Some((documents.location(&view, edit.span)?, edit.replacement.clone()))
            });
            Some(CodeActionOrCommand::CodeAction(CodeAction {
                title: fix.advice.clone(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![convert(documents, &view, span, diagnostic)]),
                edit: Some(workspace_edit(edits)),
                is_preferred: Some(true),
                ..Default::default()
            }))
        };
        selected.take(MAX_PUBLISHED).filter_map(action).collect()
    }))
}

#[expect(clippy::mutable_key_type, reason = "the protocol's own type keys its edits by URI")]
pub fn workspace_edit(edits: impl Iterator<Item = (lsp::Location, String)>) -> lsp::WorkspaceEdit {
    let mut changes = std::collections::HashMap::<_, Vec<_>>::new();
    for (location, new_text) in edits {
        changes.entry(location.uri).or_default().push(TextEdit::new(location.range, new_text));
    }
    lsp::WorkspaceEdit::new(changes)
}

pub fn format(
    documents: &Documents,
    params: lsp::DocumentFormattingParams,
) -> Answer<Option<Vec<TextEdit>>> {
    Ok(documents.view(&params.text_document.uri).map(|view| {
        let (file, units) = (view.source(), &view.analysis.program.units);
        let unit = units
            .values()
            .find(|unit| unit.files.contains(&view.file))
            .unwrap_or(&units[Program::MAIN_UNIT]);
        let formatted = format::format(file.text(), unit.dialect);
        let whole = range_of(file, Span::new(view.file, 0..file.text().len()));
        (formatted != file.text()).then(|| TextEdit::new(whole, formatted)).into_iter().collect()
    }))
}
