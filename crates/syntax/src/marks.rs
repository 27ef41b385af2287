//! Settles which sparks and ears open a group and which close one.
//!
//! Assumes the tokens of one statement's body. Guarantees that every `Open` has its `Close`, with
//! the same mark, so that the grammar needs no more than one token of lookahead.

use crate::ast::DefectKind;
use crate::{Dialect, Lexeme, Token, VariableKind};

struct Group {
    mark: Token,
    opened_at: Lexeme,
    /// Whether the enclosing level was in a list of subscripts.
    was_in_subscripts: bool,
}

pub(crate) fn resolve(
    body: &[Lexeme],
    dialect: Dialect,
) -> Result<Vec<Lexeme>, (Lexeme, DefectKind)> {
    let mut resolved: Vec<Lexeme> = Vec::with_capacity(body.len());
    let mut groups: Vec<Group> = Vec::new();
    let mut in_subscripts = false;
    for &lexeme in body {
        let previous = resolved.last().map(|previous| previous.token);
        let after_operand = matches!(previous, Some(Token::Number | Token::Void | Token::Close));
        let closes = after_operand && groups.last().is_some_and(|group| group.mark == lexeme.token);
        let token = match lexeme.token {
            Token::Text => return Err((lexeme, DefectKind::Unexpected)),
            Token::Spark | Token::Ears if closes => {
                in_subscripts = groups.pop().is_some_and(|group| group.was_in_subscripts);
                Token::Close
            }
            Token::Spark | Token::Ears if after_operand && !in_subscripts => {
                return Err((lexeme, DefectKind::StrayMark));
            }
            Token::Spark | Token::Ears | Token::Wow => {
                let mark = if lexeme.token == Token::Ears { Token::Ears } else { Token::Spark };
                groups.push(Group { mark, opened_at: lexeme, was_in_subscripts: in_subscripts });
                in_subscripts = false;
                if lexeme.token == Token::Wow {
                    resolved.push(Lexeme { token: Token::Open, ..lexeme });
                    Token::ScalarSigil(VariableKind::Spot)
                } else {
                    Token::Open
                }
            }
            Token::Unary(op) => match previous {
                Some(Token::Open) => Token::GroupUnary(op),
                Some(Token::GroupUnary(_)) if dialect.stacks_unary_operators() => {
                    Token::GroupUnary(op)
                }
                _ => lexeme.token,
            },
            token => {
                match token {
                    Token::Sub => in_subscripts = true,
                    Token::Mingle
                    | Token::Select
                    | Token::Slat
                    | Token::Plus
                    | Token::Gets
                    | Token::By => {
                        in_subscripts = false;
                    }
                    _ => {}
                }
                token
            }
        };
        resolved.push(Lexeme { token, ..lexeme });
    }
    match groups.pop() {
        Some(group) => Err((group.opened_at, DefectKind::UnclosedMark)),
        None => Ok(resolved),
    }
}
