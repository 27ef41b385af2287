//! What a front end is told when the program stops running.

use crate::breakpoints::BreakpointId;
use crate::console::InputKind;
use crate::error::Error;
use crate::watchpoints::Change;
use schrodie_runtime::{Failure, Location};
use schrodie_syntax::Span;
use std::fmt;

#[derive(Debug, PartialEq)]
pub enum Event {
    /// The program is about to run a statement, and can be resumed.
    Stopped(Stop),
    /// A run-time error. The program cannot go on, but its state can still be inspected.
    Failed(Box<Failure>),
    /// The program ended without an error.
    Ended,
}

#[derive(Debug, PartialEq)]
pub struct Stop {
    pub reason: Reason,
    /// Present if control came here by a `COME FROM` or `NEXT FROM`.
    pub takeover: Option<Takeover>,
}

#[derive(Debug, PartialEq)]
pub enum Reason {
    Entry,
    Step,
    Pause,
    Breakpoint {
        hit: Vec<BreakpointId>,
        /// A condition that has no value counts as true, so that its mistake is noticed.
        broken_condition: Option<Error>,
    },
    Watchpoint {
        changes: Vec<Change>,
        /// The statement that has just run.
        by: Box<Location>,
    },
    /// The statement would read more input than there is so far.
    Input(InputKind),
}

/// A `COME FROM` or `NEXT FROM` has just taken control.
#[derive(Debug, PartialEq)]
pub struct Takeover {
    /// The statement that had finished.
    pub from: Location,
    pub span: Span,
    pub is_next_from: bool,
}

impl fmt::Display for Takeover {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = if self.is_next_from { "NEXT FROM" } else { "COME FROM" };
        write!(f, "{verb} took control from {}: {}", self.from.file_and_line(), self.from.text)
    }
}
