//! Lays source out: one statement a line, labels in the margin, even spacing.
//!
//! Only the blanks between tokens change, so the meaning cannot. Comments stay as they
//! are, except that every line ends as the first one does.

use crate::ast::Statement;
use crate::{FileId, Lexeme, Syntax, Token, is_blank, lex, marks, parse};

const MARGIN: usize = 8;
const CONTINUATION: &str = "            ";
/// A longer statement keeps the line breaks that it has.
const MAX_JOINED_LENGTH: usize = 100;

pub fn format(text: &str, syntax: impl Into<Syntax>) -> String {
    lay_out(&text.replace("\r\n", "\n").replace('\r', "\n"), syntax.into())
        .replace('\n', line_end_of(text))
}

/// Formats a text whose line ends are all LF.
fn lay_out(text: &str, syntax: Syntax) -> String {
    let mut out = String::with_capacity(text.len());
    let mut previous: Option<Statement> = None;
    for statement in parse(FileId::default(), text, syntax) {
        let gap_start = previous.as_ref().map_or(0, |previous| previous.span.end as usize);
        let gap = &text[gap_start..statement.span.start as usize];
        let has_comment = |p: &Statement| p.defect().is_some() || statement.defect().is_some();
        let head_end = statement.identifier.unwrap_or(statement.span).start as usize;
        let head = &text[statement.span.start as usize..head_end];

        if line_breaks(gap) == 0 && previous.as_ref().is_some_and(has_comment) {
            // A remark beside a statement, or a `DO` inside a word: moving it would garble prose.
            out.extend([gap, head]);
        } else {
            if previous.is_some() {
                out += &"\n".repeat(line_breaks(gap).clamp(1, 2));
            }
            let label: String = head.chars().filter(|&c| !is_blank(c)).collect();
            if !statement.is_title() {
                out += &format!("{label:width$} ", width = MARGIN - 1);
            }
        }
        let rest = &text[head_end..statement.span.end as usize];
        if statement.defect().is_some() {
            out += rest;
        } else {
            out += &respace(rest, syntax);
        }
        previous = Some(statement);
    }
    if previous.is_some() {
        out.push('\n');
    }
    out
}

/// The line end that the text uses, judging by its first.
pub fn line_end_of(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

fn line_breaks(gap: &str) -> usize {
    gap.matches('\n').count()
}

/// Respaces a well-formed statement from its `DO` or `PLEASE` on.
fn respace(text: &str, syntax: Syntax) -> String {
    let lexemes: Vec<Lexeme> = lex(text, syntax).collect();
    let Ok(mut lexemes) = marks::resolve(&lexemes, syntax.dialect) else {
        return text.into();
    };
    // A wow is two tokens in one character.
    lexemes.dedup_by_key(|lexeme| lexeme.start);
    let join = |keep_breaks: bool| {
        let mut out = spelling(text, lexemes[0]);
        for pair in lexemes.windows(2) {
            let gap = &text[pair[0].end as usize..pair[1].start as usize];
            let contracts = gap.is_empty() && text[pair[1].range()] == *"N'T";
            if keep_breaks && line_breaks(gap) > 0 {
                out.extend(["\n", CONTINUATION]);
            } else if wants_space(pair[0].token, pair[1].token) && !contracts {
                out.push(' ');
            }
            out += &spelling(text, pair[1]);
        }
        out
    };
    let joined = join(false);
    if joined.chars().count() + MARGIN > MAX_JOINED_LENGTH { join(true) } else { joined }
}

fn spelling(text: &str, lexeme: Lexeme) -> String {
    let words = text[lexeme.range()].split(is_blank);
    let squeezed: String = words.clone().collect();
    let mut phrases = crate::KEYWORDS
        .iter()
        .chain(crate::THREAD_KEYWORDS)
        .chain(&["PLEASE DO"])
        .filter(|k| k.contains(' '));
    match phrases.find(|phrase| phrase.split(' ').flat_map(str::chars).eq(squeezed.chars())) {
        Some(phrase) => (*phrase).into(),
        None if matches!(lexeme.token, Token::Number | Token::Label | Token::Thorn) => squeezed,
        None => words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "),
    }
}

fn wants_space(left: Token, right: Token) -> bool {
    use Token::{
        ArraySigil, Close, GroupUnary, Mesh, Mingle, Open, Percent, ScalarSigil, Select, Slat,
        Unary,
    };
    let binds_right = matches!(
        left,
        Percent
            | Mesh(_)
            | ScalarSigil(_)
            | ArraySigil(_)
            | Unary(_)
            | GroupUnary(_)
            | Open
            | Mingle
            | Select
            | Slat
    );
    !binds_right && !matches!(right, Close | Mingle | Select | Slat)
}
