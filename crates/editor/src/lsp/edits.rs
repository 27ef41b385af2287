//! Changes that the server proposes: the fixes of diagnostics, and formatting.

use super::Answer;
use super::capabilities::{APPLY_FIX, Client, FixForm};
use super::diagnostics::Problems;
use super::documents::Documents;
use super::positions::{offset_of, range_of};
use super::uris::path_of;
use super::view::View;
use lsp_types::{self as lsp, CodeAction, CodeActionKind, CodeActionOrCommand, TextEdit};
use schrodie_syntax::{Span, format};
use serde_json::json;
use std::collections::HashMap;

const MAX_FIXES: usize = 500;

pub fn fixes(
    documents: &Documents,
    client: &Client,
    params: lsp::CodeActionParams,
) -> Answer<Option<lsp::CodeActionResponse>> {
    let mut actions = Vec::new();
    if !wants_quick_fixes(&params.context) {
        return Ok(Some(actions));
    }
    let Some(problems) = Problems::find(documents, &path_of(&params.text_document.uri)) else {
        return Ok(None);
    };
    let start = offset_of(problems.source(), params.range.start);
    let end = offset_of(problems.source(), params.range.end);
    let selected = problems.placed().filter(|(span, _)| span.start <= end && start <= span.end);
    for (span, diagnostic) in selected.take(MAX_FIXES) {
        let Some(fix) = diagnostic.fix.as_ref().filter(|fix| !fix.edits.is_empty()) else {
            continue;
        };
        let edit = workspace_edit(fix.edits.iter().filter_map(|edit| {
            Some((problems.location(documents, edit.span)?, edit.replacement.clone()))
        }));
        let title = fix.advice.clone();
        match client.fix_form() {
            FixForm::Literal => actions.push(CodeActionOrCommand::CodeAction(CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![problems.convert(documents, span, diagnostic)]),
                edit: Some(edit),
                is_preferred: Some(true),
                ..Default::default()
            })),
            FixForm::Command => {
                let command = lsp::Command::new(title, APPLY_FIX.into(), Some(vec![json!(edit)]));
                actions.push(CodeActionOrCommand::Command(command));
            }
            FixForm::Unsupported => {}
        }
    }
    Ok(Some(actions))
}

/// Kinds form a tree, and asking for one asks for all below it. The empty kind is the root.
fn wants_quick_fixes(context: &lsp::CodeActionContext) -> bool {
    let Some(kinds) = &context.only else {
        return true;
    };
    kinds.contains(&CodeActionKind::QUICKFIX) || kinds.contains(&CodeActionKind::EMPTY)
}

#[expect(clippy::mutable_key_type, reason = "the protocol's own type keys its edits by URI")]
pub fn workspace_edit(edits: impl Iterator<Item = (lsp::Location, String)>) -> lsp::WorkspaceEdit {
    let mut changes = HashMap::<_, Vec<_>>::new();
    for (location, new_text) in edits {
        changes.entry(location.uri).or_default().push(TextEdit::new(location.range, new_text));
    }
    lsp::WorkspaceEdit::new(changes)
}

pub fn format(
    documents: &Documents,
    params: lsp::DocumentFormattingParams,
) -> Answer<Option<Vec<TextEdit>>> {
    let Some(view) = View::of(documents, &params.text_document.uri) else {
        return Ok(None);
    };
    let file = view.source();
    let formatted = format::format(file.text(), view.syntax());
    if formatted == file.text() {
        return Ok(Some(Vec::new()));
    }
    let whole = range_of(file, Span::new(view.file, 0..file.text().len()));
    Ok(Some(vec![TextEdit::new(whole, formatted)]))
}
