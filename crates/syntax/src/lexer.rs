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
    let mut lexemes = Scanner { text, syntax, position: 0, previous: None }.peekable();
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
    /// The last token of the current statement. `None` once that has turned out to be prose.
    previous: Option<Token>,
}

impl Iterator for Scanner<'_> {
    type Item = Lexeme;

    fn next(&mut self) -> Option<Lexeme> {
        let rest = self.text[self.position..].trim_start_matches(is_blank);
        let (token, length) = self.note(rest).or_else(|| self.token(rest))?;
        let start = self.text.len() - rest.len();
        self.position = start + length;
        self.previous = match token {
            Token::Text | Token::Note => None,
            Token::Remark => self.previous,
            _ if token.starts_statement() => Some(token),
            _ => self.previous.and(Some(token)),
        };
        Some(Lexeme { token, start: start as u32, end: self.position as u32 })
    }
}

impl Scanner<'_> {
    /// The `NOTE` that `rest` starts with, if it takes the rest of its line, and its length.
    fn note(&self, rest: &str) -> Option<(Token, usize)> {
        if !rest.starts_with("NOTE") || !self.syntax.dialect.notes_run_to_line_end() {
            return None;
        }
        let token = match self.previous? {
            previous if previous.starts_statement() => Token::Note,
            previous if previous.can_end_statement() => Token::Remark,
            _ => return None,
        };
        let line = &rest[..rest.find(['\r', '\n']).unwrap_or(rest.len())];
        Some((token, line.trim_end_matches(is_blank).len()))
    }

    /// Any other token that `rest` starts with, and its length.
    fn token(&self, rest: &str) -> Option<(Token, usize)> {
        let first = rest.chars().next()?;
        let mut lexer = Token::lexer(rest);
        let Some(token) = lexer.next()?.ok().and_then(|token| self.syntax.reading_of(token)) else {
            // Giving up only one character finds the `DO` in `(DONE)`.
            return Some((Token::Text, first.len_utf8()));
        };
        let length = lexer.span().end;
        if token == Token::Do
            && self.syntax.dialect.has_do_please()
            && lexer.next() == Some(Ok(Token::Please))
        {
            return Some((Token::Please, lexer.span().end));
        }
        Some((token, length))
    }
}
