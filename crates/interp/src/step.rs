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
    Err(Interruption::trap(Trap::new(kind), value))
}

/// Why a statement failed. It is boxed so that a result fits in registers.
pub(crate) struct Interruption(pub Box<Cause>);

impl Interruption {
    #[cold]
    pub fn trap(trap: Trap, value: u64) -> Self {
        Self(Cause::Trap(trap, value).into())
    }
}

pub(crate) enum Cause {
    /// A check of the interpreter's own, with the value involved.
    Trap(Trap, u64),
    Stop(Stop),
}

impl From<Stop> for Interruption {
    #[cold]
    fn from(stop: Stop) -> Self {
        Self(Cause::Stop(stop).into())
    }
}
