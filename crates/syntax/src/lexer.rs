//! Text to tokens, left to right and longest first, in comments too.
//!
//! Every character that is not blank ends up in exactly one token.

use crate::{Syntax, Token};
use logos::Logos;
use std::iter;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lexeme {
    pub token: Token,
    pub start: u32,
    pub end: u32,
}

impl Lexeme {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// White space, and the invisible characters that editors leave behind.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1A' | '\u{200B}' | '\u{FEFF}')
}

/// A number as people give one to a tool: in decimal, or after `0x` or `0b`.
pub fn plain_number(text: &str) -> Option<u128> {
    if let Some(digits) = text.strip_prefix("0x") {
        u128::from_str_radix(digits, 16).ok()
    } else if let Some(digits) = text.strip_prefix("0b") {
        u128::from_str_radix(digits, 2).ok()
    } else {
        text.parse().ok()
    }
}

pub fn lex(text: &str, syntax: impl Into<Syntax>) -> impl Iterator<Item = Lexeme> {
    let syntax = syntax.into();
    let mut lexemes = Scanner { text, syntax, position: 0, after_identifier: false }.peekable();
    iter::from_fn(move || {
        let mut lexeme = lexemes.next()?;
        while lexeme.token == Token::Text
            && let Some(more) = lexemes.next_if(|l| l.token == Token::Text && l.start == lexeme.end)
        {
            lexeme.end = more.end;
        }
        Some(lexeme)
    })
}

struct Scanner<'a> {
    text: &'a str,
    syntax: Syntax,
    position: usize,
    after_identifier: bool,
}

impl Iterator for Scanner<'_> {
    type Item = Lexeme;

    fn next(&mut self) -> Option<Lexeme> {
        let rest = self.text[self.position..].trim_start_matches(is_blank);
        let first = rest.chars().next()?;
        let is_note = self.after_identifier && rest.starts_with("NOTE");
        let (token, length) = if is_note && self.syntax.dialect.notes_run_to_line_end() {
            let line = &rest[..rest.find(['\r', '\n']).unwrap_or(rest.len())];
            (Token::Note, line.trim_end_matches(is_blank).len())
        } else {
            let mut lexer = Token::lexer(rest);
            match lexer.next()?.ok().and_then(|token| self.syntax.reading_of(token)) {
                Some(token) => (token, lexer.span().end),
                // Giving up only one character finds the `DO` in `(DONE)`.
                None => (Token::Text, first.len_utf8()),
            }
        };
        let start = self.text.len() - rest.len();
        self.position = start + length;
        self.after_identifier = token.starts_statement();
        Some(Lexeme { token, start: start as u32, end: self.position as u32 })
    }
}
