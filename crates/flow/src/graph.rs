//! The nodes and edges of a routine's graph.

use crate::RoutineId;
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use schrodie_check::StatementId;
use std::iter;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);
entity_impl!(NodeId, "node");

/// A point of a routine, under one state of that routine's own NEXT entries. So a trampoline that
/// ten tests share has ten nodes.
pub struct Node {
    pub routine: RoutineId,
    pub point: Point,
    pub(crate) stack: Stack,
    /// A node with none ends the program, or is a [`Point::Leave`].
    pub edges: Vec<Edge>,
    /// Whether a path with no guess on it leads here.
    pub is_likely: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Point {
    /// Tests the abstention, chance and thorn of a statement that may be skipped.
    Guard(StatementId),
    /// Does a statement. A call of the bundled library or of C is one such step.
    Run(StatementId),
    /// Offers a finished statement to the `COME FROM`s.
    Finish(StatementId),
    Call(Entry, RoutineId),
    /// The routine's own entry has left the stack.
    Leave(Exit),
    /// E621 or E632.
    BadResume,
    /// E633, after this statement.
    FallOff(StatementId),
    /// The program ends, because its last `TRY AGAIN` was skipped.
    End,
}

/// An entry of the NEXT stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The `NEXT`, or the statement that a `NEXT FROM` took control from.
    pub site: StatementId,
    pub(crate) has_finished: bool,
}

/// A way out of a routine. The count includes the routine's own entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Exit {
    pub pop: Pop,
    pub count: Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Pop {
    /// If `strict`, a count of 0 or of more than the stack holds is an error.
    Resume { strict: bool },
    /// Control goes on after this `FORGET`, which from there on is its caller's code.
    Forget(StatementId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Count {
    Exactly(u64),
    AtLeast(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub to: NodeId,
    pub when: When,
    /// The analysis could not rule it out, but nothing shows that the author meant it.
    pub is_guess: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum When {
    /// No other edge of the node is taken.
    Otherwise,
    Skipped,
    /// A `RESUME` or `FORGET` has this count.
    Counted(Count),
    /// The callee has left by this exit, and with this count, which is one that the exit allows.
    Left(Exit, Count),
    /// This `COME FROM` or `NEXT FROM` takes control.
    Taken(StatementId),
}

impl Exit {
    /// Whether it is the ordinary return, to the statement after the call.
    pub fn is_return(self) -> bool {
        matches!(self, Self { pop: Pop::Resume { .. }, count: Count::Exactly(1) })
    }
}

impl Point {
    pub fn statement(self) -> Option<StatementId> {
        match self {
            Self::Guard(id) | Self::Run(id) | Self::Finish(id) | Self::FallOff(id) => Some(id),
            Self::Call(entry, _) => Some(entry.site),
            Self::Leave(_) | Self::BadResume | Self::End => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Link(u32);
entity_impl!(Link);

/// A list of entries, by its newest. Equal lists are the same link.
pub(crate) type Stack = Option<Link>;

#[derive(Default)]
pub(crate) struct Stacks {
    links: PrimaryMap<Link, (Entry, Stack)>,
    ids: FxHashMap<(Entry, Stack), Link>,
}

impl Stacks {
    pub fn push(&mut self, stack: Stack, entry: Entry) -> Stack {
        Some(*self.ids.entry((entry, stack)).or_insert_with(|| self.links.push((entry, stack))))
    }

    /// Each entry, newest first, with the stack beneath it.
    pub fn levels(&self, stack: Stack) -> impl Iterator<Item = (Entry, Stack)> {
        let level = |stack: Stack| stack.map(|link| self.links[link]);
        iter::successors(level(stack), move |&(_, beneath)| level(beneath))
    }

    pub fn entries(&self, stack: Stack) -> impl Iterator<Item = Entry> {
        self.levels(stack).map(|(entry, _)| entry)
    }
}
