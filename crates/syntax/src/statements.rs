//! Splits tokens into statements, reads each prefix, and gives each body to the grammar.

use crate::ast::{Body, Defect, DefectKind, Marker, Name, Statement};
use crate::build::Builder;
use crate::{FileId, Lexeme, MAX_STATEMENT_TOKENS, Span, Syntax, Token, bodies, lex, template};
use std::iter;

/// The statements of one file, in order. Every token but a remark belongs to exactly one of them.
pub fn parse(
    file: FileId,
    text: &str,
    syntax: impl Into<Syntax>,
) -> impl Iterator<Item = Statement> {
    let syntax = syntax.into();
    let build = Builder { file, text, dialect: syntax.dialect };
    let mut lexemes = lex(text, syntax).filter(|lexeme| lexeme.token != Token::Remark).fuse();
    let mut pending: Vec<Lexeme> = Vec::new();
    iter::from_fn(move || {
        loop {
            let Some(lexeme) = lexemes.next() else {
                let last = statement(&build, &pending);
                pending.clear();
                return last;
            };
            if !lexeme.token.starts_statement() {
                // Past the limit only the last two tokens matter: they may hold the next label.
                if pending.len() == MAX_STATEMENT_TOKENS + 2 {
                    pending.remove(MAX_STATEMENT_TOKENS);
                }
                pending.push(lexeme);
                continue;
            }
            let label = if ends_in_next_label(&build, &pending) { pending.pop() } else { None };
            let finished = statement(&build, &pending);
            pending.clear();
            pending.extend(label.into_iter().chain([lexeme]));
            if finished.is_some() {
                return finished;
            }
        }
    })
}

/// How many tokens each statement has, or 0 if it is prose. This builds no tree, so it is a
/// quick way to tell how much memory the trees would take.
pub fn code_tokens(text: &str, syntax: Syntax) -> impl Iterator<Item = usize> {
    let mut tokens = lex(text, syntax).map(|lexeme| lexeme.token).peekable();
    iter::from_fn(move || {
        let mut is_prose = !tokens.next()?.starts_statement();
        let mut count = 1;
        while let Some(token) = tokens.next_if(|token| !token.starts_statement()) {
            is_prose |= matches!(token, Token::Text | Token::Note);
            count += 1;
        }
        Some(if is_prose { 0 } else { count })
    })
}

/// Whether the last token is the label of the statement that follows, and not an operand.
fn ends_in_next_label(build: &Builder, lexemes: &[Lexeme]) -> bool {
    let mut backwards = lexemes.iter().rev().map(|lexeme| lexeme.token);
    backwards.next().is_some_and(Token::is_label)
        && match backwards.next() {
            Some(Token::ComeFrom | Token::NextFrom) => false,
            Some(Token::From | Token::Reinstate) => {
                statement(build, lexemes).is_some_and(|whole| whole.defect().is_some())
            }
            _ => true,
        }
}

/// `[label] DO|PLEASE [NOT] [%n] body`, or else a title.
fn statement(build: &Builder, lexemes: &[Lexeme]) -> Option<Statement> {
    let span = build.span(lexemes.first()?.start, lexemes.last()?.end);
    let (label, identifier, mut rest) = match lexemes {
        [first, rest @ ..] if first.token.starts_statement() => (None, Some(first), rest),
        [label, second, rest @ ..] if second.token.starts_statement() => {
            (Some(label), Some(second), rest)
        }
        _ => (None, None, &[][..]),
    };
    let mut negated = identifier.is_none();
    if let [first, after @ ..] = rest {
        negated = matches!(first.token, Token::Not | Token::Note);
        if first.token == Token::Not {
            rest = after;
        }
    }
    let mut chance = None;
    if let [percent, number, after @ ..] = rest
        && (percent.token, number.token) == (Token::Percent, Token::Number)
    {
        chance = Some(build.number(number.start, number.end));
        rest = after;
    }
    let body_span = match (identifier, rest.first()) {
        (None, _) => span,
        (_, Some(first)) => build.span(first.start, span.end),
        (_, None) => span.at_end(),
    };
    let mut alongside = None;
    let parsed = match identifier {
        Some(_) if is_too_long(lexemes) => Err(Defect { span, kind: DefectKind::TooLong }),
        Some(_) => match rest.iter().position(|lexeme| lexeme.token == Token::While) {
            Some(at) => joined_bodies(build, rest, at, span).map(|(left, right, marker)| {
                alongside = Some(right.into());
                (None, left, marker)
            }),
            None => body(build, rest, span),
        },
        None => Err(Defect { span, kind: DefectKind::Prose }),
    };
    let (thorn, body, marker) =
        parsed.unwrap_or_else(|defect| (None, Body::Unparsable(defect), None));
    Some(Statement {
        span,
        label: label.map(|label| build.label(label.start, label.end)),
        identifier: identifier.map(|word| build.span(word.start, word.end)),
        polite: identifier
            .is_some_and(|word| matches!(word.token, Token::Please | Token::MaybePlease)),
        maybe: identifier.is_some_and(|word| word.token.needs_threads()),
        negated,
        chance,
        thorn,
        body,
        body_span,
        marker,
        alongside,
        is_part: false,
    })
}

/// `a WHILE b [ONCE]`, where the `WHILE` is at this position.
fn joined_bodies(
    build: &Builder,
    lexemes: &[Lexeme],
    at: usize,
    whole: Span,
) -> Result<(Body, Statement, Option<Marker>), Defect> {
    let word = build.span(lexemes[at].start, lexemes[at].end);
    let (_, left, None) = body(build, &lexemes[..at], whole.to(word))? else {
        return Err(Defect { span: word, kind: DefectKind::Rule("ONCE and AGAIN come last") });
    };
    let (_, right, marker) = body(build, &lexemes[at + 1..], whole)?;
    let right_span = build.span(lexemes[at + 1].start, whole.end);
    Ok((left, Statement::part(word.to(whole), word, right, right_span), marker))
}

/// Plain text makes a statement unparsable at once, so a comment may have any length.
fn is_too_long(lexemes: &[Lexeme]) -> bool {
    lexemes.len() > MAX_STATEMENT_TOKENS
        && !lexemes.iter().any(|lexeme| matches!(lexeme.token, Token::Text | Token::Note))
}

fn body(
    build: &Builder,
    lexemes: &[Lexeme],
    whole: Span,
) -> Result<(Option<Name>, Body, Option<Marker>), Defect> {
    let defect = |start, end, kind| Defect { span: build.span(start, end), kind };
    if let Some(first) =
        lexemes.first().filter(|first| matches!(first.token, Token::Text | Token::Note))
    {
        return Err(defect(first.start, whole.end, DefectKind::Prose));
    }
    if let [first, rest @ ..] = lexemes
        && first.token == Token::Create
    {
        const RULE: &str = "CREATE takes a label, and then capital letters and operands; \
                            new operators are not covered";
        let created = template::create(build, rest).map(|(body, marker)| (None, body, marker));
        return created.ok_or(defect(first.start, whole.end, DefectKind::Rule(RULE)));
    }
    bodies::by_grammar(build, lexemes, whole)
}
