//! Completion of keywords, routines and labels.

use super::Answer;
use super::documents::Documents;
use super::hover::opening_comments;
use super::positions::range_of;
use super::view::View;
use lsp_types::{self as lsp, CompletionItem, CompletionItemKind, TextEdit};
use schrodie_check::Program;
use schrodie_syntax::{
    Class, Dialect, KEYWORDS, Label, Span, Syntax, THREAD_KEYWORDS, Token, highlight, lex,
};
use std::collections::BTreeSet;

const MAX_LABELS: usize = 2000;

pub fn complete(
    documents: &Documents,
    params: lsp::CompletionParams,
) -> Answer<Option<lsp::CompletionResponse>> {
    let Some((view, offset)) = View::at(documents, &params.text_document_position) else {
        return Ok(None);
    };
    let analysis = &view.analysis;
    let unit = match view.statement_at(offset) {
        Some(id) => analysis.program.statements[id].unit,
        None => Program::MAIN_UNIT,
    };
    let syntax = analysis.program.units[unit].syntax;
    let Syntax { dialect, threads, .. } = syntax;
    let before_cursor = &view.source().text()[..offset as usize];
    if is_in_comment(view.source().text(), before_cursor, syntax) {
        return Ok(Some(Vec::new().into()));
    }
    let before_word = before_cursor.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
    let is_in_label = before_word.ends_with('(');

    let mut items = Vec::new();
    if !is_in_label {
        let word = Span::new(view.file, before_word.len()..before_cursor.len());
        let word = range_of(view.source(), word);
        let keywords = KEYWORDS.iter().filter(|keyword| exists_in(dialect, keyword));
        let create = ["CREATE", "CREATING"].iter().filter(|_| dialect == Dialect::Classic);
        for keyword in keywords.chain(create).chain(THREAD_KEYWORDS.iter().filter(|_| threads)) {
            items.push(keyword_item(keyword, before_word, word));
        }
    }
    let labels: BTreeSet<Label> = analysis.labels.callable(unit, dialect).collect();
    for label in labels.into_iter().take(MAX_LABELS) {
        let entry = analysis.labels.callee(unit, dialect, label);
        items.push(CompletionItem {
            label: label.name().unwrap_or_else(|| label.0.to_string()),
            kind: Some(CompletionItemKind::FUNCTION),
            detail: entry.and_then(|entry| opening_comments(analysis, entry)),
            insert_text: (!is_in_label).then(|| format!("{label} NEXT")),
            ..Default::default()
        });
    }
    Ok(Some(items.into()))
}

/// Whether the last thing before the cursor, on its line, is part of a comment.
fn is_in_comment(text: &str, before_cursor: &str, syntax: Syntax) -> bool {
    let typed = before_cursor.trim_end_matches([' ', '\t']);
    if typed.ends_with(['\n', '\r']) {
        return false;
    }
    let mut pieces = highlight(text, syntax).into_iter();
    pieces.any(|(at, class)| {
        class == Class::Comment && at.start < typed.len() && typed.len() <= at.end
    })
}

fn exists_in(dialect: Dialect, keyword: &str) -> bool {
    dialect == Dialect::Schrodie
        || !lex(keyword, Dialect::Schrodie).any(|lexeme| Token::is_schrodie_only(lexeme.token))
}

/// An editor replaces only the word at the cursor, so after `READ ` what `READ OUT` adds is `OUT`.
fn keyword_item(keyword: &str, before_word: &str, word: lsp::Range) -> CompletionItem {
    let missing = match keyword.split_once(' ') {
        Some((first, second)) if before_word.trim_end().ends_with(first) => second,
        _ => keyword,
    };
    CompletionItem {
        label: keyword.into(),
        kind: Some(CompletionItemKind::KEYWORD),
        filter_text: Some(missing.into()),
        insert_text: Some(missing.into()),
        text_edit: Some(TextEdit::new(word, missing.into()).into()),
        ..Default::default()
    }
}
