//! One step of a monitored run, as the trace and the profile are told of it.

use schrodie_check::StatementId;

/// One step, once it is over.
pub(crate) struct Visit {
    pub statement: StatementId,
    pub thread: u64,
    /// The NEXT entries that there were before it.
    pub depth: usize,
    /// The statement that it took control from, as a `COME FROM` or `NEXT FROM`.
    pub taken_from: Option<StatementId>,
    /// Where it entered the bundled library.
    pub library_entry: Option<StatementId>,
}
