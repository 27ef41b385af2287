//! From bytes to statements: decoding, tokens, the tree, and the diagnostics that point into it.
//!
//! Parsing never fails. A body that does not parse becomes [`ast::Body::Unparsable`], because in
//! INTERCAL that is an error only when it is executed.

pub mod ast;
mod bodies;
mod build;
mod diagnostic;
mod encoding;
pub mod format;
mod highlight;
mod label;
mod lexer;
mod marks;
pub mod notes;
mod source;
mod source_names;
mod statements;
mod template;
mod token;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar
);

pub use bodies::parse_expression;
pub use diagnostic::{Code, Diagnostic, Edit, Fix, Mark, Severity, Warning};
pub use encoding::Encoding;
pub use highlight::{Class, highlight};
pub use label::Label;
pub use lexer::{Lexeme, is_blank, lex, plain_number};
pub use schrodie_runtime::{ErrorCode, Variable, VariableKind};
pub use source::{FileId, SourceFile, Sources, Span};
pub use source_names::{SOURCE_EXTENSIONS, SourceKind};
pub use statements::{code_tokens, parse};
pub use template::as_created;
pub use token::{Gerund, KEYWORDS, THREAD_KEYWORDS, Token, UnaryOp};

/// The deepest that one expression may nest.
pub const MAX_EXPRESSION_DEPTH: u32 = 1000;
/// The most tokens in one statement that is not a comment. A tree takes some 50 bytes a token.
pub const MAX_STATEMENT_TOKENS: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Classic,
    Schrodie,
}

/// A dialect, with those of C-INTERCAL's extensions that are switched on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Syntax {
    pub dialect: Dialect,
    pub threads: bool,
    /// From 2 to 7.
    pub base: u8,
}

impl From<Dialect> for Syntax {
    fn from(dialect: Dialect) -> Self {
        Self { dialect, threads: false, base: 2 }
    }
}

impl Syntax {
    /// What a token is here. `None` if it does not exist, and so is plain text.
    fn reading_of(self, token: Token) -> Option<Token> {
        let is_classic = self.dialect == Dialect::Classic;
        let exists = match token {
            Token::Unary(UnaryOp::Mirror) if self.base > 2 => {
                return Some(Token::Unary(UnaryOp::Sum));
            }
            Token::Unary(UnaryOp::Sum | UnaryOp::Whirlpool(_)) => self.base > 2,
            Token::Slat | Token::Create => is_classic,
            _ if token.needs_threads() => is_classic && self.threads,
            _ => !is_classic || !token.is_schrodie_only(),
        };
        exists.then_some(token)
    }
}

/// How a dialect is written. What it means is in `schrodie_check::Rules`.
impl Dialect {
    /// Whether the rest of the line after `NOTE` is text, whatever words it holds.
    pub fn notes_run_to_line_end(self) -> bool {
        self == Self::Schrodie
    }

    /// Whether `DO PLEASE` starts one statement, as `PLEASE DO` does.
    fn has_do_please(self) -> bool {
        self == Self::Schrodie
    }

    /// Whether several unary operators may follow a sigil or an opening mark.
    fn stacks_unary_operators(self) -> bool {
        self == Self::Schrodie
    }

    fn reads_out_expressions(self) -> bool {
        self == Self::Schrodie
    }

    fn has_assignment_chains(self) -> bool {
        self == Self::Schrodie
    }
}
