//! The limits on the size of a program, which bound the compiler's time and memory.

use schrodie_syntax::ast::{DefectKind, Statement};
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode, Syntax, code_tokens};

pub const MAX_SOURCE_BYTES: u64 = 64 << 20;
pub const MAX_STATEMENTS: usize = 1_000_000;
/// The statements that one `WHILE` is desugared to. Each counts toward the limit.
pub const STEPS_OF_WHILE: usize = 13;
/// Comments do not count, since they get no tree.
const MAX_TOKENS: usize = 20_000_000;

fn too_large(limit: &str) -> Diagnostic {
    Diagnostic::error(ErrorCode::TooLarge)
        .note(format!("the source files together are over the limit of {limit}"))
}

/// The error for whoever reads the files, when they add up to more than [`MAX_SOURCE_BYTES`].
pub fn source_too_large() -> Diagnostic {
    too_large("64 MiB")
}

/// The error, if the trees of these texts would take too much memory. It needs no dialect, since
/// choosing one is slow on such a text.
pub fn too_many_tokens<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> Option<Diagnostic> {
    // A token has at least one byte.
    if texts.clone().map(str::len).sum::<usize>() <= MAX_TOKENS {
        return None;
    }
    let with_every_extension = Syntax { dialect: Dialect::Classic, threads: true, base: 7 };
    for syntax in [with_every_extension, Dialect::Schrodie.into()] {
        let mut total = 0;
        for count in texts.clone().flat_map(|text| code_tokens(text, syntax)) {
            total += count;
            if total > MAX_TOKENS {
                return Some(too_large("20,000,000 tokens, not counting comments"));
            }
        }
    }
    None
}

/// How many statements the program will have once it is desugared.
#[derive(Default)]
pub(crate) struct Size(usize);

impl Size {
    /// Counts a statement. Gives the error, if that takes the program over a limit.
    pub fn add(&mut self, tree: &Statement) -> Option<Diagnostic> {
        if self.0 >= MAX_STATEMENTS {
            return Some(too_large("1,000,000 statements"));
        }
        self.0 += if tree.alongside.is_some() { STEPS_OF_WHILE } else { 1 };
        if tree.defect()?.kind == DefectKind::TooLong {
            let error = Diagnostic::error(ErrorCode::TooLarge)
                .at(tree.span, "this statement is over the limit of 2,000,000 tokens");
            return Some(error.advise("split it into several"));
        }
        None
    }
}
