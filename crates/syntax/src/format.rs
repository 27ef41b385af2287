//! Lays source out: one statement a line, labels in the margin, even spacing.
//!
//! Only the blanks between tokens change. Comments stay as they are, except that every line ends as
//! the first one does.
//!
//! A file's dialect can depend on the files that it is joined with, so the result must have the same
//! tokens in every dialect. A line for which it would not is left alone. This one is three statements
//! in classic INTERCAL, but one comment in SCHRODIE, which a line break would end:
//!
//! ```text
//! DO NOTE was: DO .2 <- #2 DO .1 <- #99
//! ```

use crate::ast::Statement;
use crate::{Dialect, FileId, Lexeme, Syntax, Token, is_blank, lex, marks, parse};

/// The column at which a statement starts, counting from 0.
pub const MARGIN: usize = 8;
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
    let mut statements = parse(FileId::default(), text, syntax).peekable();
    while let Some(first) = statements.next() {
        // Takes all the statements up to the next that starts a line.
        let start = first.span.start as usize;
        let is_indented = first.label.is_none() && !first.is_title();
        let mut new = margin(&first, text) + &body(&first, text, syntax);
        let mut last = first;
        while let Some(next) = statements.next_if(|next| !gap(&last, next, text).contains('\n')) {
            if last.defect().is_some() || next.defect().is_some() {
                // A comment beside a statement, or a `DO` inside a word: moving it would garble prose.
                new.extend([gap(&last, &next, text), head(&next, text)]);
            } else {
                new.extend(["\n", &margin(&next, text)]);
            }
            new += &body(&next, text, syntax);
            last = next;
        }

        let next_start = statements.peek().map_or(text.len(), |next| next.span.start as usize);
        let old = text[start..next_start].trim_end_matches(is_blank);
        let remarks = &old[last.span.end as usize - start..];
        new += remarks;
        if has_same_tokens(old, &new, syntax.base) {
            out += &new;
        } else {
            out += &" ".repeat(if is_indented { MARGIN } else { 0 });
            out += old;
        }
        let line_breaks = text[start + old.len()..next_start].matches('\n').count();
        out += if line_breaks > 1 && statements.peek().is_some() { "\n\n" } else { "\n" };
    }
    out
}

fn gap<'a>(earlier: &Statement, later: &Statement, text: &'a str) -> &'a str {
    &text[earlier.span.end as usize..later.span.start as usize]
}

/// What comes before the `DO` or `PLEASE`.
fn head<'a>(statement: &Statement, text: &'a str) -> &'a str {
    &text[statement.span.start as usize
        ..statement.identifier.unwrap_or(statement.span).start as usize]
}

/// The start of a statement's line: its label if it has one, and blanks up to the margin.
fn margin(statement: &Statement, text: &str) -> String {
    let head = head(statement, text);
    let label = statement.label.map_or("", |label| &text[label.span.range()]);
    let has_remark = !head[label.len()..].chars().all(is_blank);
    if statement.is_title() || has_remark {
        return head.into();
    }
    format!("{:width$} ", label.replace(is_blank, ""), width = MARGIN - 1)
}

/// A statement from its `DO` or `PLEASE` on.
fn body(statement: &Statement, text: &str, syntax: Syntax) -> String {
    let written = &text[statement.span.range()][head(statement, text).len()..];
    if statement.defect().is_some() { written.into() } else { respace(written, syntax) }
}

/// Whether two texts read alike in both dialects, with threads and without.
fn has_same_tokens(old: &str, new: &str, base: u8) -> bool {
    let classic = |threads| Syntax { dialect: Dialect::Classic, threads, base };
    let readings = [classic(false), classic(true), Dialect::Schrodie.into()];
    old == new.trim_start()
        || readings.into_iter().all(|syntax| characters(old, syntax).eq(characters(new, syntax)))
}

/// Each character that is not blank, with its token, and whether it starts that. Plain text has no
/// such starts, since it means the same however it is spaced.
fn characters(text: &str, syntax: Syntax) -> impl Iterator<Item = (char, Token, bool)> {
    lex(text, syntax).flat_map(|Lexeme { token, start, end }| {
        let visible =
            text[start as usize..end as usize].char_indices().filter(|it| !is_blank(it.1));
        visible.map(move |(at, character)| (character, token, at == 0 && token != Token::Text))
    })
}

/// The line end that the text uses, judging by its first.
pub fn line_end_of(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// Respaces a well-formed statement from its `DO` or `PLEASE` on.
fn respace(text: &str, syntax: Syntax) -> String {
    let lexemes: Vec<Lexeme> = lex(text, syntax).collect();
    let has_remark = lexemes.iter().any(|lexeme| lexeme.token == Token::Remark);
    let (Ok(mut lexemes), false) = (marks::resolve(&lexemes, syntax.dialect), has_remark) else {
        return text.into();
    };
    // A wow is two tokens in one character.
    lexemes.dedup_by_key(|lexeme| lexeme.start);
    let join = |keep_breaks: bool| {
        let mut out = spelling(text, lexemes[0]);
        for pair in lexemes.windows(2) {
            let gap = &text[pair[0].end as usize..pair[1].start as usize];
            let contracts = gap.is_empty() && text[pair[1].range()] == *"N'T";
            if keep_breaks && gap.contains('\n') {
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
        .chain(&["PLEASE DO", "DO PLEASE"])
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
