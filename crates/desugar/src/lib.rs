//! Expands C-INTERCAL's larger extensions into plainer operations, so that the interpreter and the
//! compiler need to know only those.
//!
//! Assumes a checked program without errors. Guarantees that no `WHILE`, created statement or slat is
//! left, and that every store in another base has its check. A program that has none of these stays as
//! it is. Each pass has an example at its top.

mod created;
mod overloading;
mod verify;
mod whiles;

pub use overloading::{MAX_MEANING_DEPTH, Meaning};

use schrodie_check::Program;
use std::ops::Deref;

/// A program that is ready to run. A `WHILE` becomes several statements, so the ids of statements may
/// differ from those of the checked program and its trees.
pub struct Desugared {
    program: Program,
    /// What each overloaded scalar can stand for. A meaning's number is its position plus 1.
    pub meanings: Vec<Vec<Meaning>>,
}

pub fn desugar(mut program: Program) -> Desugared {
    whiles::expand(&mut program);
    // This writes slats, so it comes before the pass that removes them.
    created::expand(&mut program);
    let meanings = overloading::expand(&mut program);
    debug_assert_eq!(verify::leftover(&program), None);
    Desugared { program, meanings }
}

impl Desugared {
    /// The most entries that the NEXT stack can have, with the bundled library's own. Compiled code
    /// also has one for each meaning that it is following.
    pub fn stack_capacity(&self) -> u32 {
        let following = if self.meanings.is_empty() { 0 } else { MAX_MEANING_DEPTH + 1 };
        self.next_limit + schrodie_syslib::MAX_INNER_DEPTH + following
    }
}

impl Deref for Desugared {
    type Target = Program;

    #[inline]
    fn deref(&self) -> &Program {
        &self.program
    }
}
