//! Finds what a debugger should evaluate for a hover. An editor's own guess drops the sigil, which turns
//! the variable `;;2` into the number 2.

use super::Answer;
use super::documents::Documents;
use super::positions::range_of;
use super::view::View;
use lsp_types as lsp;
use schrodie_syntax::ast::{Body, ExprKind};
use schrodie_syntax::{Dialect, Span, Token, is_blank, lex};
use serde::{Deserialize, Serialize};

pub enum EvaluatableExpression {}

impl lsp::request::Request for EvaluatableExpression {
    type Params = lsp::TextDocumentPositionParams;
    type Result = Option<Evaluatable>;
    const METHOD: &'static str = "schrodie/evaluatableExpression";
}

#[derive(Deserialize, Serialize)]
pub struct Evaluatable {
    range: lsp::Range,
    expression: String,
}

/// The variable at the cursor, or else the innermost element there.
pub fn evaluatable(
    documents: &Documents,
    params: lsp::TextDocumentPositionParams,
) -> Answer<Option<Evaluatable>> {
    let Some((view, offset)) = View::at(documents, &params) else {
        return Ok(None);
    };
    let found = variable_at(&view, offset).or_else(|| {
        let span = element_at(&view, offset)?;
        Some((span, view.analysis.program.sources.text(span).into()))
    });
    Ok(found
        .map(|(span, expression)| Evaluatable { range: range_of(view.source(), span), expression }))
}

/// It reads only the word at the cursor, so it also finds a variable that a comment mentions.
fn variable_at(view: &View, offset: u32) -> Option<(Span, String)> {
    let (before, after) = view.source().text().split_at(offset as usize);
    let start = before.trim_end_matches(|c| !is_blank(c)).len();
    let word =
        Span::new(view.file, start..before.len() + after.find(is_blank).unwrap_or(after.len()));
    let text = view.analysis.program.sources.text(word);
    let mut found = None;
    let mut sigil = None;
    for lexeme in lex(text, Dialect::Schrodie) {
        match (lexeme.token, sigil.take()) {
            (Token::ScalarSigil(_) | Token::ArraySigil(_) | Token::Wow, _) => sigil = Some(lexeme),
            (Token::Unary(_), earlier) => sigil = earlier,
            (Token::Number, Some(sigil)) => {
                let span = word.part(sigil.range().start..lexeme.range().end);
                // A wow is a spark and a spot in one.
                let name = text[sigil.range()].replace('!', ".") + &text[lexeme.range()];
                // Between two variables, the later one wins.
                if span.touches(view.file, offset) {
                    found = Some((span, name));
                }
            }
            _ => {}
        }
    }
    found
}

fn element_at(view: &View, offset: u32) -> Option<Span> {
    let body = &view.analysis.trees[view.statement_at(offset)?].body;
    let mut elements = Vec::new();
    if let Body::Assign(targets, _) | Body::WriteIn(targets) = body {
        for target in targets {
            elements.extend(target.subscripts.last().map(|last| target.name.span.to(last.span)));
        }
    }
    let mut pending = body.expressions();
    while let Some(expr) = pending.pop() {
        if let ExprKind::Element(..) = expr.kind {
            elements.push(expr.span);
        }
        pending.extend(expr.operands());
    }
    elements
        .into_iter()
        .filter(|span| span.touches(view.file, offset))
        .min_by_key(|span| span.range().len())
}
