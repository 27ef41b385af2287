//! Completion of keywords, routines and labels.

use super::Answer;
use super::documents::Documents;
use super::hover::contract;
use lsp_types::{self as lsp, CompletionItem, CompletionItemKind};
use schrodie_check::Program;
use schrodie_syntax::{Dialect, KEYWORDS, Label, Token, lex};
use std::collections::BTreeSet;

const MAX_LABELS: usize = 2000;

pub fn complete(
    documents: &Documents,
    params: lsp::CompletionParams,
) -> Answer<Option<lsp::CompletionResponse>> {
    Ok(documents.view_at(&params.text_document_position).map(|(view, offset)| {
        let analysis = &view.analysis;
        let unit = view
            .statement_at(offset)
            .map_or(Program::MAIN_UNIT, |id| analysis.program.statements[id].unit);
        let dialect = analysis.program.units[unit].dialect;
        let before = &view.source().text()[..offset as usize];
        let is_in_label =
            before.trim_end_matches(|c: char| c.is_ascii_alphanumeric()).ends_with('(');

        let labels: BTreeSet<Label> = analysis.labels.callable(unit, dialect).collect();
        let label_item = |label: Label| {
            let name = label.name().unwrap_or_else(|| label.0.to_string());
            CompletionItem {
                kind: Some(CompletionItemKind::FUNCTION),
                detail: analysis
                    .labels
                    .callee(unit, dialect, label)
                    .and_then(|entry| contract(analysis, entry)),
                insert_text: (!is_in_label).then(|| format!("{label} NEXT")),
                label: name,
                ..Default::default()
            }
        };
        let exists = |keyword: &&&str| {
            dialect == Dialect::Schrodie
                || !lex(keyword, Dialect::Schrodie).any(|l| Token::is_schrodie_only(l.token))
        };
        let keyword_item = |keyword: &&str| CompletionItem {
            label: (*keyword).into(),
            kind: Some(CompletionItemKind::KEYWORD),
            ..Default::default()
        };
        let keywords = KEYWORDS.iter().filter(|_| !is_in_label).filter(exists).map(keyword_item);
        keywords
            .chain(labels.into_iter().take(MAX_LABELS).map(label_item))
            .collect::<Vec<_>>()
            .into()
    }))
}
