//! Sorts the pieces of a text into the classes that an editor colours.

use crate::{FileId, Span, Syntax, Token, is_blank, lex, parse};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Comment,
    Keyword,
    Label,
    Variable,
    Number,
    Operator,
}

impl Class {
    pub fn name(self) -> &'static str {
        ["comment", "keyword", "label", "variable", "number", "operator"][self as usize]
    }
}

/// Ranges of bytes, in order. Text that is neither a token nor a comment is in none.
pub fn highlight(text: &str, syntax: impl Into<Syntax>) -> Vec<(Range<usize>, Class)> {
    let syntax = syntax.into();
    let mut pieces = Vec::new();
    let mut statements = parse(FileId::default(), text, syntax).peekable();
    while let Some(statement) = statements.next() {
        pieces.extend(statement.label.map(|label| (label.span.range(), Class::Label)));
        // Remarks lie between one statement and the next.
        let next_start = statements.peek().map_or(text.len(), |next| next.span.start as usize);
        let end = text[..next_start].trim_end_matches(is_blank).len() as u32;
        let rest = Span { end, ..statement.identifier.unwrap_or(statement.span) };
        if statement.is_comment() {
            pieces.push((rest.range(), Class::Comment));
            continue;
        }
        // Digits belong to the sigil before them.
        let mut digits = Class::Number;
        for lexeme in lex(&text[rest.range()], syntax) {
            let class = match lexeme.token {
                Token::Text => continue,
                Token::Remark => Class::Comment,
                Token::Number => digits,
                Token::Mesh(_) | Token::Percent | Token::Void => Class::Number,
                Token::ScalarSigil(_) | Token::ArraySigil(_) | Token::Wow | Token::Thorn => {
                    Class::Variable
                }
                Token::Label | Token::NamedLabel => Class::Label,
                Token::Gets | Token::Plus | Token::Mingle | Token::Select => Class::Operator,
                Token::Unary(_) | Token::Slat | Token::Spark | Token::Ears => Class::Operator,
                _ => Class::Keyword,
            };
            if matches!(class, Class::Number | Class::Variable) {
                digits = class;
            }
            pieces.push((rest.part(lexeme.range()).range(), class));
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dialect;

    #[test]
    fn a_comment_ends_where_its_dialect_says() {
        let text = "(1) DO NOTE a DO .?1 <- #2";
        let classes = |dialect| {
            let pieces = highlight(text, dialect).into_iter();
            pieces.map(|(_, class)| &class.name()[..1]).collect::<String>()
        };
        assert_eq!(classes(Dialect::Classic), "lckvovonn");
        assert_eq!(classes(Dialect::Schrodie), "lc");
    }

    #[test]
    fn a_remark_is_a_comment() {
        let pieces = highlight("DO GIVE UP NOTE DO .1\n", Dialect::Schrodie);
        assert_eq!(pieces.last(), Some(&(11..21, Class::Comment)));
    }
}
