//! What a label or an expression is.

use super::Answer;
use super::documents::{Documents, View, range_of};
use super::meaning::meaning;
use super::navigation::{Mention, mention_at};
use lsp_types as lsp;
use schrodie_check::{Analysis, StatementId};
use schrodie_syntax::Span;
use schrodie_syntax::ast::Expr;
use std::iter;

const MAX_CONTRACT_LINES: usize = 8;

pub fn hover(documents: &Documents, params: lsp::HoverParams) -> Answer<Option<lsp::Hover>> {
    Ok(documents.view_at(&params.text_document_position_params).and_then(|(view, offset)| {
        let (span, paragraphs) = match mention_at(&view, offset) {
            Some(mention) => (mention.number.span, about_label(&view.analysis, mention)?),
            None => about_expression(&view, offset)?,
        };
        let text =
            lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: paragraphs.join("\n\n") };
        Some(lsp::Hover {
            contents: lsp::HoverContents::Markup(text),
            range: Some(range_of(view.source(), span)),
        })
    }))
}

fn about_label(
    analysis: &Analysis,
    Mention { number, target, .. }: Mention,
) -> Option<Vec<String>> {
    let (label, program) = (number.as_label()?, &analysis.program);
    let mut paragraphs = vec![match label.name() {
        Some(_) => format!("`{label}` is `({})`", label.0),
        None => format!("`{label}`"),
    }];
    if let Some(target) = target {
        paragraphs.extend(contract(analysis, target).map(|text| format!("```text\n{text}\n```")));
        paragraphs.extend(program.statements[target].static_taker.map(|taker| {
            let at = program.locate(taker);
            format!(
                "When it finishes, `{}` at {} takes control.",
                at.text,
                crate::file_and_line(&at)
            )
        }));
    }
    Some(paragraphs)
}

/// The comments that start at a labelled statement, or else those just above it.
pub fn contract(analysis: &Analysis, entry: StatementId) -> Option<String> {
    let Analysis { program, trees, .. } = analysis;
    let is_comment =
        |id: &StatementId| trees[*id].is_comment() && (*id == entry || trees[*id].label.is_none());
    let onward = iter::successors(Some(entry), |&id| program.successor(id));
    let mut comments: Vec<_> = onward.take_while(is_comment).take(MAX_CONTRACT_LINES).collect();
    if comments.is_empty() {
        let earlier = (0..entry.as_u32()).rev().map(StatementId::from_u32);
        let same_file = earlier.take_while(|&id| trees[id].span.file == trees[entry].span.file);
        comments = same_file.take_while(is_comment).take(MAX_CONTRACT_LINES).collect();
        comments.reverse();
    }
    // In the bundled library, only the first comment is the contract.
    comments.truncate(if program.is_bundled(entry) { 1 } else { MAX_CONTRACT_LINES });
    let words = |id: &StatementId| {
        let text = program.sources.text(trees[*id].span);
        text.split_once("NOTE").map_or(text, |(_, rest)| rest).trim()
    };
    (!comments.is_empty()).then(|| comments.iter().map(words).collect::<Vec<_>>().join("\n"))
}

/// The meaning of the whole expression at the cursor, and of its smallest compound part there.
fn about_expression(view: &View, offset: u32) -> Option<(Span, Vec<String>)> {
    let id = view.statement_at(offset)?;
    let is_here = |expr: &&Expr| expr.span.touches(view.file, offset);
    let whole = view.analysis.trees[id].body.expressions().into_iter().find(is_here)?;
    let nested = iter::successors(Some(whole), |expr| expr.operands().find(is_here));
    let part =
        nested.filter(|expr| expr.operands().next().is_some() && expr.span != whole.span).last();
    let explain = |expr| meaning(&view.analysis.program, id, expr);
    let mut paragraphs = vec![format!("```text\n{}\n```", explain(whole)?)];
    paragraphs.extend(part.and_then(|part| {
        let source = schrodie_runtime::printable(view.analysis.program.sources.text(part.span));
        Some(format!("Its part `{source}` is `{}`", explain(part)?))
    }));
    Some((whole.span, paragraphs))
}
