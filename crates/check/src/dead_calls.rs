//! Calls of a label that does not exist. SCHRODIE forgives one in a statement that is *dead*: one to
//! which no path leads from the start or from an export.
//!
//! ```text
//! DO GIVE UP
//! DO (7400) NEXT        forgiven; before the GIVE UP it would be E129
//! ```
//!
//! Assumes that each such call goes to the bundled library's exit for E129, so that one which is
//! reached after all still fails. So the search can afford to take every `RESUME` before a label for
//! the end of a routine.

use crate::reachability::{Resumes, live_statements};
use crate::{Program, StatementId};
use schrodie_syntax::Diagnostic;

/// Takes each call with its error. Adds the errors of the live ones to `errors`, and gives the rest.
pub(crate) fn forgive(
    program: &Program,
    calls: Vec<(StatementId, Diagnostic)>,
    errors: &mut Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let mut forgiven = Vec::new();
    if calls.is_empty() {
        return forgiven;
    }
    let live = live_statements(program, Resumes::StopBeforeLabels);
    for (id, error) in calls {
        if live.contains(id) {
            errors.push(error);
        } else {
            forgiven.push(error);
        }
    }
    forgiven
}
