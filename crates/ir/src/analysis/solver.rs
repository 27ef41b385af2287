//! The solver that dataflow problems share.

use crate::{BlockId, Ir};
use cranelift_entity::{EntitySet, SecondaryMap};
use std::collections::BinaryHeap;
use std::mem;

/// Blocks that must be visited again, given out in sweeps over the whole graph.
///
/// A block that the sweep has passed waits for the next one. Going back at once to each loop's head
/// would settle an inner loop again for every change in an outer one.
pub struct Worklist {
    is_forward: bool,
    /// Both heaps give the greatest rank first.
    this_sweep: BinaryHeap<u32>,
    next_sweep: BinaryHeap<u32>,
    last_rank: Option<u32>,
    pending: EntitySet<BlockId>,
}

impl Worklist {
    /// Sweeps from the first block to the last.
    pub fn forward() -> Self {
        Self::new(true)
    }

    pub fn backward() -> Self {
        Self::new(false)
    }

    fn new(is_forward: bool) -> Self {
        Self {
            is_forward,
            this_sweep: BinaryHeap::new(),
            next_sweep: BinaryHeap::new(),
            last_rank: None,
            pending: EntitySet::new(),
        }
    }

    /// Turns a block's number into its rank, and back.
    fn flip(&self, number: u32) -> u32 {
        if self.is_forward { !number } else { number }
    }

    pub fn push(&mut self, block: BlockId) {
        if !self.pending.insert(block) {
            return;
        }
        let rank = self.flip(block.as_u32());
        if self.last_rank.is_none_or(|last| rank < last) {
            self.this_sweep.push(rank);
        } else {
            self.next_sweep.push(rank);
        }
    }

    pub fn pop(&mut self) -> Option<BlockId> {
        if self.this_sweep.is_empty() {
            mem::swap(&mut self.this_sweep, &mut self.next_sweep);
        }
        let rank = self.this_sweep.pop()?;
        self.last_rank = Some(rank);
        let block = BlockId::from_u32(self.flip(rank));
        self.pending.remove(block);
        Some(block)
    }

    pub fn is_empty(&self) -> bool {
        self.this_sweep.is_empty() && self.next_sweep.is_empty()
    }
}

/// A problem whose states flow the way that control does.
pub trait Forward {
    /// What holds on one edge.
    type State;
    /// What holds at the start of a block. The default is for one that nothing has reached.
    type Inflow: Clone + Default;

    fn initial(&self) -> Self::State;

    /// Gives the state on each edge out of a block that can be taken. The edges of a branch may get
    /// different states, since taking one says something about its condition.
    fn transfer(&mut self, block: BlockId, inflow: &Self::Inflow) -> Vec<(BlockId, Self::State)>;

    /// Adds a state to an inflow, and says whether that changed. Every cycle has an edge that
    /// `goes_back`, so that is where a problem must make sure of settling.
    fn join(&self, inflow: &mut Self::Inflow, state: &Self::State, goes_back: bool) -> bool;
}

/// Finds each block's inflow. Gives up after this many visits a block, on average.
pub fn solve<P: Forward>(
    ir: &Ir,
    problem: &mut P,
    max_visits: usize,
) -> Option<SecondaryMap<BlockId, P::Inflow>> {
    let mut inflows = SecondaryMap::<BlockId, P::Inflow>::new();
    problem.join(&mut inflows[Ir::ENTRY], &problem.initial(), false);
    let mut worklist = Worklist::forward();
    worklist.push(Ir::ENTRY);
    let mut visits_left = max_visits.saturating_mul(ir.blocks.len());
    while let Some(block) = worklist.pop() {
        visits_left = visits_left.checked_sub(1)?;
        for (target, state) in problem.transfer(block, &inflows[block]) {
            if problem.join(&mut inflows[target], &state, target <= block) {
                worklist.push(target);
            }
        }
    }
    Some(inflows)
}
