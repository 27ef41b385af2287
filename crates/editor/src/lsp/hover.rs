//! What a label, a routine, a variable or an expression is.

use super::Answer;
use super::documents::Documents;
use super::navigation::{Mention, mention_at};
use super::positions::range_of;
use super::variables::use_at;
use super::view::View;
use lsp_types::{self as lsp, MarkupKind};
use schrodie_check::{Analysis, StatementId};
use schrodie_driver::Formula;
use schrodie_driver::text::unpacked;
use schrodie_flow::Flow;
use schrodie_syntax::Span;
use schrodie_syntax::ast::{Expr, ExprKind};
use std::fmt::Display;
use std::iter;

const MAX_COMMENT_LINES: usize = 8;

pub fn hover(
    documents: &Documents,
    markup: MarkupKind,
    params: lsp::HoverParams,
) -> Answer<Option<lsp::Hover>> {
    let Some((view, offset)) = View::at(documents, &params.text_document_position_params) else {
        return Ok(None);
    };
    let mut page = Page { markup, paragraphs: Vec::new() };
    let subject = match mention_at(&view, offset) {
        Some(mention) => describe_label(&view.analysis, mention, &mut page),
        None => {
            let variable = describe_variable(&view, offset, &mut page);
            // A variable by itself is all that its expression means.
            let mut rest = Page { markup: page.markup.clone(), paragraphs: Vec::new() };
            let expression = describe_expression(&view, offset, &mut rest)
                .filter(|&span| Some(span) != variable);
            page.paragraphs.extend(rest.paragraphs.into_iter().filter(|_| expression.is_some()));
            expression.or(variable)
        }
    };
    let text = lsp::MarkupContent { kind: page.markup, value: page.paragraphs.join("\n\n") };
    Ok(subject.map(|span| lsp::Hover {
        contents: lsp::HoverContents::Markup(text),
        range: Some(range_of(view.source(), span)),
    }))
}

/// The text of a hover, in the format that the client shows.
struct Page {
    markup: MarkupKind,
    paragraphs: Vec<String>,
}

impl Page {
    /// Source text for use within a sentence.
    fn code(&self, text: impl Display) -> String {
        match self.markup {
            MarkupKind::Markdown => format!("`{text}`"),
            MarkupKind::PlainText => text.to_string(),
        }
    }

    fn add_sentence(&mut self, text: String) {
        self.paragraphs.push(text);
    }

    fn add_block(&mut self, text: String) {
        self.paragraphs.push(match self.markup {
            MarkupKind::Markdown => format!("```text\n{text}\n```"),
            MarkupKind::PlainText => text,
        });
    }
}

/// Returns the span of what it has described.
fn describe_label(analysis: &Analysis, mention: Mention, page: &mut Page) -> Option<Span> {
    let program = &analysis.program;
    let label = mention.number.as_label()?;
    let mut heading = page.code(label);
    if label.name().is_some() {
        heading += &format!(" is {}", page.code(format!("({})", label.0)));
    }
    page.add_sentence(heading);
    if let Some(target) = mention.target {
        if let Some(text) = opening_comments(analysis, target) {
            page.add_block(text);
        }
        if program.statements[target].starts_routine {
            let flow = Flow::of(program);
            let summary = flow.routine_at(target).map(|routine| flow.describe(program, routine));
            page.add_block(summary.unwrap_or_default().join("\n"));
        }
        if let Some(come_from) = program.statements[target].static_come_from {
            let at = program.locate(come_from);
            let statement = page.code(&at.text);
            let place = at.file_and_line();
            page.add_sentence(format!("When it finishes, {statement} at {place} takes control."));
        }
    }
    Some(mention.number.span)
}

fn describe_variable(view: &View, offset: u32, page: &mut Page) -> Option<Span> {
    let (id, found) = use_at(view, offset)?;
    let name = view.analysis.program.name_of(found.variable, id)?;
    page.add_sentence(format!("{} is {}", page.code(found.variable), page.code(name)));
    Some(found.span)
}

/// The comments that start at a labelled statement, or else those just above it.
pub fn opening_comments(analysis: &Analysis, entry: StatementId) -> Option<String> {
    let Analysis { program, trees, .. } = analysis;
    let is_comment =
        |id: &StatementId| trees[*id].is_comment() && (*id == entry || trees[*id].label.is_none());
    let onward = iter::successors(Some(entry), |&id| program.successor(id));
    let mut comments: Vec<_> = onward.take_while(is_comment).take(MAX_COMMENT_LINES).collect();
    if comments.is_empty() {
        let earlier = (0..entry.as_u32()).rev().map(StatementId::from_u32);
        let same_file = earlier.take_while(|&id| trees[id].span.file == trees[entry].span.file);
        comments = same_file.take_while(is_comment).take(MAX_COMMENT_LINES).collect();
        comments.reverse();
    }
    let words = |id: &StatementId| {
        let text = program.sources.text(trees[*id].span);
        text.split_once("NOTE").map_or(text, |(_, rest)| rest).trim()
    };
    // In the bundled library, what follows the contract is about the routine's insides.
    let is_contract =
        |id: &StatementId| words(id).starts_with("takes ") || words(id).starts_with("gives ");
    if program.is_bundled(entry) {
        comments.truncate(comments.iter().position(is_contract).unwrap_or(0) + 1);
    }
    (!comments.is_empty()).then(|| comments.iter().map(words).collect::<Vec<_>>().join("\n"))
}

/// The meaning of the whole expression at the cursor, and of its smallest compound part there.
fn describe_expression(view: &View, offset: u32, page: &mut Page) -> Option<Span> {
    let id = view.statement_at(offset)?;
    let is_here = |expr: &&Expr| expr.span.touches(view.file, offset);
    let whole = view.analysis.trees[id].body.expressions().into_iter().find(is_here)?;
    let nested = iter::successors(Some(whole), |expr| expr.operands().find(is_here));
    let part =
        nested.filter(|expr| expr.operands().next().is_some() && expr.span != whole.span).last();
    let dialect = view.analysis.program.unit_of(id).dialect;
    let explain = |expr| Formula::new(expr, view.source().text(), dialect).ok()?.meaning();
    page.add_block(explain(whole)?);
    if let ExprKind::Constant { width: 64, value: Some(value) } = whole.kind
        && let Some(text) = unpacked(value)
    {
        page.add_sentence(format!("{} prints it as", page.code("PUTTEXT")));
        page.add_block(text);
    }
    if let Some(part) = part
        && let Some(part_meaning) = explain(part)
    {
        let source = schrodie_runtime::printable(view.analysis.program.sources.text(part.span));
        page.add_sentence(format!("Its part {} is {}", page.code(source), page.code(part_meaning)));
    }
    Some(whole.span)
}
