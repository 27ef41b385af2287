//! What a front end is told when the program stops running.

use crate::breakpoints::BreakpointId;
use crate::console::InputKind;
use crate::debugger::Explanation;
use crate::error::Error;
use crate::upcoming::Upcoming;
use crate::watchpoints::Change;
use schrodie_runtime::{Failure, Location};
use schrodie_syntax::Span;
use std::fmt;

#[derive(Debug, PartialEq)]
pub enum Event {
    /// The program is about to run a statement, and can be resumed.
    Stopped(Box<Stop>),
    /// The answer to a `why`. The program is as it was.
    Explained(Box<Explanation>),
    /// A run-time error. The program cannot go on, but it can be inspected, and can go back.
    Failed(Box<Failure>),
    /// The program ended without an error.
    Ended,
}

#[derive(Debug, PartialEq)]
pub struct Stop {
    pub reason: Reason,
    /// Present if control came here by a `COME FROM` or `NEXT FROM`.
    pub takeover: Option<Takeover>,
    pub upcoming: Option<Upcoming>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    FutureDropped,
    OldestHistoryDropped,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::FutureDropped => {
                "That changes the past, so what came after is dropped. From here the program runs, and prints, anew."
            }
            Self::OldestHistoryDropped => {
                "The history has reached its limit of memory. From now on its oldest part is dropped."
            }
        })
    }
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
        /// The statement that has just run, or going back, the one that is about to.
        by: Box<Location>,
    },
    /// The statement would read more input than there is so far.
    Input(InputKind),
    /// Going back has come to the first statement, or to the oldest that is kept.
    Beginning {
        is_cut: bool,
    },
}

impl Reason {
    /// What to tell the user of a [`Self::Beginning`].
    pub fn remark(&self) -> Option<&'static str> {
        match self {
            Self::Beginning { is_cut: false } => Some("This is the start of the run."),
            Self::Beginning { is_cut: true } => Some("This is as far back as the history is kept."),
            _ => None,
        }
    }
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
