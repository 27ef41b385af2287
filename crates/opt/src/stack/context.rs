//! What is known about the NEXT stack, and the nodes of the graph of copies.
//!
//! A stack is some frames, which exist at run time, and above them some *inlined calls*: entries
//! that are known at compile time, and take no room at run time.

use schrodie_ir::{BlockId, CallId, StatementId};

/// What is known about the NEXT stack in a copy.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Context {
    /// The callee of the newest frame. `None` if there are no frames.
    pub base: Option<BlockId>,
    /// The newest of the entries above that frame.
    pub top: Option<CallId>,
    /// Whether the frames are known to leave room for [`ROOM`] more entries.
    pub has_room: bool,
}

/// One test where a recursion pushes a frame stands in for the checks of this many nested calls.
pub const ROOM: u32 = 12;

/// An entry of the NEXT stack that is known at compile time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct InlinedCall {
    pub statement: StatementId,
    pub callee: BlockId,
    /// Where a `RESUME` of this entry goes.
    pub back: BlockId,
    pub older: Option<CallId>,
    /// Its position above the base, from 1.
    pub height: u32,
}

/// What a new block stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    /// A block of the program, on this stack.
    Copy(BlockId, Context),
    /// Pops a frame of this callee, and goes to the `Unwind` for the context that it stood for.
    Return(BlockId, Unwinding),
    /// Goes on popping, among the inlined calls of a caller.
    Unwind(Unwinding, Context),
}

/// What is left of a `RESUME` or `FORGET` when it reaches a frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Unwinding {
    /// `None` if it is in the slot `remaining`.
    pub count: Option<u64>,
    /// Where a `FORGET` goes on.
    pub then: Option<BlockId>,
}
