//! What checking gives.

use crate::{Labels, Notes, Program, StatementId, Trees};
use schrodie_syntax::{Code, Diagnostic, ErrorCode};

pub struct Analysis {
    pub trees: Trees,
    pub labels: Labels,
    pub notes: Notes,
    /// Fit to run only if there are no errors: what is at fault has become a statement that does
    /// nothing, or the constant 0.
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    /// The error that each call of a missing label would be, had it not been forgiven as dead.
    pub dead_calls: Vec<Diagnostic>,
    /// The routines that are exported, or that a test calls.
    pub called_from_outside: Vec<StatementId>,
}

impl Analysis {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Puts the diagnostics in the order of the source, but for repeated labels. Those come first,
    /// since other errors follow from them.
    pub fn sort_diagnostics(&mut self) {
        self.diagnostics.sort_by_key(|diagnostic| {
            let is_cause = diagnostic.code == Code::Error(ErrorCode::RepeatedLabel);
            (!is_cause, diagnostic.span().map(|span| span.at_start()))
        });
    }
}
