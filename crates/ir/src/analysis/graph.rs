//! Walks over the control-flow graph.

use crate::{BlockId, Ir};
use cranelift_entity::{EntitySet, SecondaryMap};

impl Ir {
    /// The reachable blocks, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut seen = EntitySet::with_capacity(self.blocks.len());
        let mut path = vec![(Self::ENTRY, self.blocks[Self::ENTRY].exit.targets().iter())];
        seen.insert(Self::ENTRY);
        while let Some((block, targets)) = path.last_mut() {
            match targets.next_back() {
                Some(&target) if seen.insert(target) => {
                    path.push((target, self.blocks[target].exit.targets().iter()))
                }
                Some(_) => {}
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// For each block, the blocks that name it, once for each time that they do.
    pub fn predecessors(&self) -> SecondaryMap<BlockId, Vec<BlockId>> {
        let mut predecessors =
            SecondaryMap::<BlockId, Vec<BlockId>>::with_capacity(self.blocks.len());
        for (id, block) in &self.blocks {
            for &target in block.exit.targets() {
                predecessors[target].push(id);
            }
        }
        predecessors
    }
}
