//! The templates of `CREATE`, and the statements that have their shapes.
//!
//! `SWAP .1 WITH ,2 SUB #3` has the shape `SWAPsWITHe`, and two operands.

use crate::ast::{Body, CreatedLabel, Expr, ExprKind, Marker, Statement, Template};
use crate::bodies::expression;
use crate::build::Builder;
use crate::{Lexeme, MAX_STATEMENT_TOKENS, Syntax, Token, lex};

/// What follows the word `CREATE`.
pub(crate) fn create(build: &Builder, lexemes: &[Lexeme]) -> Option<(Body, Option<Marker>)> {
    let (label, rest) = match lexemes {
        [first, rest @ ..] if first.token == Token::Label => {
            (CreatedLabel::Fixed(build.label(first.start, first.end)), rest)
        }
        _ => {
            let (label, rest) =
                lexemes.split_at(lexemes.iter().position(|it| is_letters(build, it))?);
            (CreatedLabel::Computed(expression(build, label.iter().copied())?), rest)
        }
    };
    let (template, marker) = template(build, rest)?;
    Some((Body::Create(label, template), marker))
}

/// An unparsable body as letters and operands, if it is made of those. `text` is its file's.
pub fn as_created(
    statement: &Statement,
    text: &str,
    syntax: Syntax,
) -> Option<(Template, Option<Marker>)> {
    let body = statement.body_span;
    let build = Builder { file: body.file, text, dialect: syntax.dialect };
    let in_file =
        |it: Lexeme| Lexeme { start: body.start + it.start, end: body.start + it.end, ..it };
    let lexemes = lex(&text[body.range()], syntax).map(in_file);
    let lexemes: Vec<Lexeme> = lexemes.take(MAX_STATEMENT_TOKENS).collect();
    template(&build, &lexemes).filter(|_| lexemes.len() < MAX_STATEMENT_TOKENS)
}

fn template(build: &Builder, lexemes: &[Lexeme]) -> Option<(Template, Option<Marker>)> {
    let (lexemes, marker) = match lexemes.split_last()? {
        (last, rest) if last.token == Token::Once => (rest, Some(Marker::Once)),
        (last, rest) if last.token == Token::Again => (rest, Some(Marker::Again)),
        _ => (lexemes, None),
    };
    let mut template = Template { shape: String::new(), operands: Vec::new() };
    for run in lexemes.chunk_by(|a, b| is_letters(build, a) == is_letters(build, b)) {
        if is_letters(build, &run[0]) {
            template.shape.extend(run.iter().map(|letters| &build.text[letters.range()]));
            continue;
        }
        let operand = operand(build, run)?;
        template.shape.push(match operand.kind {
            ExprKind::Variable(name) if name.kind.is_array() => 'a',
            ExprKind::Variable(_) => 's',
            ExprKind::Element(..) => 'e',
            _ => 'x',
        });
        template.operands.push(operand);
    }
    template.shape.contains(char::is_uppercase).then_some((template, marker))
}

fn is_letters(build: &Builder, lexeme: &Lexeme) -> bool {
    lexeme.token == Token::Text
        && build.text[lexeme.range()].bytes().all(|b| b.is_ascii_uppercase())
}

fn operand(build: &Builder, lexemes: &[Lexeme]) -> Option<Expr> {
    match *lexemes {
        [Lexeme { token: Token::ArraySigil(kind), start, .. }, number]
            if number.token == Token::Number =>
        {
            Some(build.variable(start, kind, Vec::new(), build.number(number.start, number.end)))
        }
        _ => expression(build, lexemes.iter().copied()),
    }
}
