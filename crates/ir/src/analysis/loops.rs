//! The nest of loops.
//!
//! A loop is a strongly connected set of blocks, and its inner loops are those that remain without
//! its header. So a cycle with several ways in, which `COME FROM` makes easily, is a loop too.

use crate::{BlockId, Ir};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Each level costs a pass over its blocks, so deeper than this only small loops are told apart.
/// A program soon gets that deep, since each return from a shared routine closes a cycle.
const MAX_DEPTH: u8 = 12;
const MAX_SMALL_LOOP: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopId(u32);
entity_impl!(LoopId, "loop");

struct Loop {
    parent: Option<LoopId>,
    depth: u8,
    /// Its positions in the order.
    blocks: Range<usize>,
}

pub struct Loops {
    order: Vec<BlockId>,
    positions: SecondaryMap<BlockId, usize>,
    loops: PrimaryMap<LoopId, Loop>,
    innermost: SecondaryMap<BlockId, Option<LoopId>>,
}

impl Loops {
    pub fn new(ir: &Ir) -> Self {
        let mut loops = Self {
            order: Vec::new(),
            positions: SecondaryMap::with_default(usize::MAX),
            loops: PrimaryMap::new(),
            innermost: SecondaryMap::new(),
        };
        let mut regions =
            Regions { predecessors: ir.predecessors(), region_of: SecondaryMap::new(), count: 0 };
        loops.arrange(&ir.reverse_postorder(), None, &mut regions);
        loops
    }

    /// Places the blocks that are directly in `parent`, and the loops among them.
    fn arrange(&mut self, blocks: &[BlockId], parent: Option<LoopId>, regions: &mut Regions) {
        let depth = parent.map_or(0, |parent| self.loops[parent].depth);
        let parts = if depth == MAX_DEPTH {
            regions.small_loops(blocks)
        } else {
            regions.strongly_connected_parts(blocks)
        };
        for part in parts {
            let header = part[0];
            if part.len() == 1 && !regions.predecessors[header].contains(&header) {
                self.place(header, parent);
                continue;
            }
            let blocks = self.order.len()..self.order.len() + part.len();
            let inner = self.loops.push(Loop { parent, depth: depth + 1, blocks });
            self.place(header, Some(inner));
            self.arrange(&part[1..], Some(inner), regions);
        }
    }

    fn place(&mut self, block: BlockId, innermost: Option<LoopId>) {
        self.positions[block] = self.order.len();
        self.order.push(block);
        self.innermost[block] = innermost;
    }

    /// The reachable blocks. Those of a loop are adjacent, and only an edge to a header goes back.
    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// Each loop, before those inside it.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = LoopId> + use<> {
        self.loops.keys()
    }

    /// The blocks of a loop and of those inside it, with its header first.
    pub fn blocks(&self, id: LoopId) -> &[BlockId] {
        &self.order[self.loops[id].blocks.clone()]
    }

    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.loops[id].blocks.contains(&self.positions[block])
    }

    pub fn parent(&self, id: LoopId) -> Option<LoopId> {
        self.loops[id].parent
    }

    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block]
    }

    /// How many loops hold the block.
    pub fn depth(&self, block: BlockId) -> u8 {
        self.innermost[block].map_or(0, |id| self.loops[id].depth)
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.innermost[block].is_some_and(|id| self.blocks(id)[0] == block)
    }
}

/// Sets of blocks, numbered so that making a new one forgets the old without clearing anything.
struct Regions {
    predecessors: SecondaryMap<BlockId, Vec<BlockId>>,
    region_of: SecondaryMap<BlockId, usize>,
    count: usize,
}

impl Regions {
    /// Kosaraju's method. `blocks` are in reverse postorder, and so is each part.
    fn strongly_connected_parts(&mut self, blocks: &[BlockId]) -> Vec<Vec<BlockId>> {
        self.count += 1;
        let whole = self.count;
        for &block in blocks {
            self.region_of[block] = whole;
        }
        let mut parts: Vec<Vec<BlockId>> = Vec::new();
        for &block in blocks {
            if self.region_of[block] == whole {
                self.flood(block, whole);
                parts.push(Vec::new());
            }
            parts[self.region_of[block] - whole - 1].push(block);
        }
        parts
    }

    /// Parts that are each a small loop with one way in, or else a single block. `blocks` are in
    /// reverse postorder, and so is each part.
    fn small_loops(&self, blocks: &[BlockId]) -> Vec<Vec<BlockId>> {
        let mut unplaced: FxHashMap<BlockId, usize> = blocks.iter().copied().zip(0..).collect();
        let mut parts = Vec::new();
        for &header in blocks {
            if unplaced.contains_key(&header) {
                let mut part = self.natural_loop(header, &unplaced).unwrap_or(vec![header]);
                part.sort_by_key(|block| unplaced[block]);
                for block in &part {
                    unplaced.remove(block);
                }
                parts.push(part);
            }
        }
        parts
    }

    /// The header and the blocks that lead back to it, if they are few and are entered only by it.
    fn natural_loop(
        &self,
        header: BlockId,
        unplaced: &FxHashMap<BlockId, usize>,
    ) -> Option<Vec<BlockId>> {
        let latches = self.predecessors[header].iter().filter(|block| unplaced.contains_key(block));
        let mut pending: Vec<BlockId> = latches.copied().collect();
        let mut body = vec![header];
        while let Some(block) = pending.pop() {
            if body.contains(&block) {
                continue;
            }
            let sources = &self.predecessors[block];
            if !unplaced.contains_key(&block) || body.len() + sources.len() > MAX_SMALL_LOOP {
                return None;
            }
            body.push(block);
            pending.extend(sources);
        }
        Some(body)
    }

    /// Moves every block of `region` that can reach `start` to a new region.
    fn flood(&mut self, start: BlockId, region: usize) {
        self.count += 1;
        let mut pending = vec![start];
        while let Some(block) = pending.pop() {
            if self.region_of[block] == region {
                self.region_of[block] = self.count;
                pending.extend(&self.predecessors[block]);
            }
        }
    }
}
