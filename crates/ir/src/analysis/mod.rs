//! What passes need to know about the IR. Each analysis is a type that is computed once, and holds
//! until the blocks change.

mod demand;
mod dominators;
mod facts;
mod graph;
mod liveness;
mod loops;
mod numbering;
mod slot_facts;
mod solver;

pub use demand::Demand;
pub use dominators::Dominators;
pub use facts::{Facts, assume, bit_length, operand_facts, possible_cases};
pub use liveness::Liveness;
pub use loops::{LoopId, Loops};
pub use numbering::{Numbering, Term};
pub use slot_facts::{Inflow, SlotFacts, State};
pub use solver::{Forward, Worklist, solve};
