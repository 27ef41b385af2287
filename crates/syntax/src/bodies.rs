//! Gives the tokens of a body, or of an expression, to the grammar.

use crate::ast::{Body, Defect, DefectKind, Expr, Marker, Name};
use crate::build::Builder;
use crate::grammar::StatementParser;
use crate::{FileId, Lexeme, Span, Syntax, Token, lex, marks};
use lalrpop_util::ParseError;
use std::iter;

/// A body with its thorn and its marker. `whole` is the span of its statement.
pub(crate) fn by_grammar(
    build: &Builder,
    lexemes: &[Lexeme],
    whole: Span,
) -> Result<(Option<Name>, Body, Option<Marker>), Defect> {
    let defect = |start, end, kind| Defect { span: build.span(start, end), kind };
    let resolved = marks::resolve(lexemes, build.dialect)
        .map_err(|(at, kind)| defect(at.start, at.end, kind))?;
    let tokens = resolved.into_iter().map(|lexeme| Ok((lexeme.start, lexeme.token, lexeme.end)));
    StatementParser::new().parse(build, tokens).map_err(|error| match error {
        ParseError::User { error } => error,
        ParseError::UnrecognizedToken { token: (start, _, end), .. }
        | ParseError::ExtraToken { token: (start, _, end) } => {
            defect(start, end, DefectKind::Unexpected)
        }
        ParseError::UnrecognizedEof { .. } | ParseError::InvalidToken { .. } => {
            Defect { span: whole.at_end(), kind: DefectKind::Incomplete }
        }
    })
}

/// An expression by itself. Its spans are offsets in `text`.
pub fn parse_expression(text: &str, syntax: impl Into<Syntax>) -> Option<Expr> {
    let syntax = syntax.into();
    let build = Builder { file: FileId::default(), text, dialect: syntax.dialect };
    expression(&build, lex(text, syntax))
}

pub(crate) fn expression(build: &Builder, lexemes: impl Iterator<Item = Lexeme>) -> Option<Expr> {
    // The grammar reads only whole statements, and `FORGET` is one that takes any expression.
    let forget = Lexeme { token: Token::Forget, start: 0, end: 0 };
    let lexemes: Vec<Lexeme> = iter::once(forget).chain(lexemes).collect();
    match by_grammar(build, &lexemes, build.span(0, 0)) {
        Ok((None, Body::Forget(expr), None)) => Some(expr),
        _ => None,
    }
}
