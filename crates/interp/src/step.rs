//! What running one statement can come to.

use schrodie_check::StatementId;
use schrodie_runtime::{Stop, Trap, TrapKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NextEntry {
    /// The `NEXT`, or the statement that a `NEXT FROM` took control from.
    pub site: StatementId,
    /// A `NEXT` finishes when it is resumed to. The target of a `NEXT FROM` has finished already.
    pub(crate) has_finished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Moved,
    /// The new current statement is a `COME FROM` or `NEXT FROM` that took control from this one.
    Taken {
        from: StatementId,
    },
    Ended,
}

pub(crate) fn trap<T>(kind: TrapKind, value: u64) -> Result<T, Interruption> {
    Err(Interruption::Trap(Trap::new(kind), value))
}

/// Why a statement failed.
pub(crate) enum Interruption {
    /// A check of the interpreter's own, with the value involved.
    Trap(Trap, u64),
    Stop(Stop),
}

impl From<Stop> for Interruption {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}
