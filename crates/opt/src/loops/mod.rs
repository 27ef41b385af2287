//! The passes on innermost loops, and what they share.
//!
//! They run in this order: [`rotation`] puts a loop's test at its bottom, [`versions`] makes a copy
//! with no checks, [`forwarding`] and [`hoisting`] take work out of each round.
//!
//! Each assumes that the NEXT stack has been resolved, and keeps the blocks tidy. The budget is the
//! size of a loop: in a longer one, what these passes save is a small part of the work.

pub mod forwarding;
pub mod hoisting;
mod induction;
mod linear;
pub mod rotation;
pub mod versions;

use cranelift_entity::EntitySet;
use schrodie_ir::analysis::{LoopId, Loops};
use schrodie_ir::{Block, BlockId, Inst, Ir};
use std::mem;

const MAX_SIZE: usize = 600;
const MAX_BLOCKS: usize = u128::BITS as usize;

/// An innermost loop with one way in. A *round* runs from its header until control comes back there
/// or leaves.
struct InnerLoop {
    /// A block that runs once before the loop, and jumps to the header. It starts out empty.
    preheader: BlockId,
    /// The header is first, and every edge to another of them goes forward.
    blocks: Vec<BlockId>,
    /// The blocks with an edge back to the header.
    latches: Vec<BlockId>,
    /// For each block, those that a round must pass to reach it, as a set of positions.
    dominators: Vec<u128>,
}

/// Lets `change` work on each inner loop, and tidies up.
fn for_each_loop(ir: &mut Ir, mut change: impl FnMut(&mut Ir, &InnerLoop)) {
    let loops = Loops::new(ir);
    let mut is_outer = EntitySet::<LoopId>::new();
    is_outer.extend(loops.all().filter_map(|id| loops.parent(id)));
    let predecessors = ir.predecessors();
    let has_one_way_in = |id| {
        let mut sources = loops.blocks(id)[1..].iter().flat_map(|&block| &predecessors[block]);
        sources.all(|&source| loops.contains(id, source))
    };
    let block_count = ir.blocks.len();
    for id in loops.all().filter(|&id| !is_outer.contains(id) && has_one_way_in(id)) {
        if let Some(inner) = InnerLoop::isolate(ir, loops.blocks(id)) {
            change(ir, &inner);
        }
    }
    if ir.blocks.len() > block_count {
        crate::tidy::run(ir);
    }
}

impl InnerLoop {
    /// Gives a loop its preheader, unless it is too large or is a recursion.
    fn isolate(ir: &mut Ir, blocks: &[BlockId]) -> Option<Self> {
        let size: usize = blocks.iter().map(|&id| ir.blocks[id].size()).sum();
        if blocks.len() > MAX_BLOCKS || size > MAX_SIZE {
            return None;
        }
        let mut dominators = vec![u128::MAX; blocks.len()];
        dominators[0] = 1;
        for (position, &id) in blocks.iter().enumerate() {
            let block = &ir.blocks[id];
            if block.iter().any(|(_, inst)| matches!(inst, Inst::PushFrame(_) | Inst::PopFrame)) {
                return None;
            }
            for target in block.exit.targets() {
                match blocks.iter().position(|other| other == target) {
                    None | Some(0) => {}
                    // The nest is too deep here for this cycle to have been told apart.
                    Some(earlier) if earlier <= position => return None,
                    Some(later) => dominators[later] &= dominators[position] | 1 << later,
                }
            }
        }

        // The header moves, so that every edge from outside leads to the preheader.
        let preheader = blocks[0];
        let old = mem::take(&mut ir.blocks[preheader]);
        let origin = old.exit_origin;
        let header = ir.blocks.push(old);
        ir.blocks[preheader] = Block::jumping_to(header, origin);
        let mut blocks = blocks.to_vec();
        blocks[0] = header;
        let mut latches = blocks.clone();
        latches.retain(|&id| ir.blocks[id].exit.targets().contains(&preheader));
        for &latch in &latches {
            ir.blocks[latch].exit.retarget(preheader, header);
        }
        Some(Self { preheader, blocks, latches, dominators })
    }

    fn header(&self) -> BlockId {
        self.blocks[0]
    }

    fn position(&self, block: BlockId) -> Option<usize> {
        self.blocks.iter().position(|&other| other == block)
    }

    fn contains(&self, block: BlockId) -> bool {
        self.position(block).is_some()
    }

    /// Whether a round must pass one block to reach another. A block dominates itself.
    fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let positions = self.position(above).zip(self.position(below));
        positions.is_some_and(|(above, below)| self.dominators[below] >> above & 1 == 1)
    }

    /// Whether every round that comes back to the header has passed the block.
    fn is_in_every_round(&self, block: BlockId) -> bool {
        self.latches.iter().all(|&latch| self.dominates(block, latch))
    }

    fn can_leave_from(&self, ir: &Ir, block: BlockId) -> bool {
        ir.blocks[block].exit.targets().iter().any(|&target| !self.contains(target))
    }

    fn has(&self, ir: &Ir, is_wanted: impl Fn(&Inst) -> bool) -> bool {
        self.blocks.iter().flat_map(|&id| ir.blocks[id].iter()).any(|(_, inst)| is_wanted(inst))
    }

    fn size(&self, ir: &Ir) -> usize {
        self.blocks.iter().map(|&id| ir.blocks[id].size()).sum()
    }
}
