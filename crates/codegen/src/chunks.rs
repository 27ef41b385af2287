//! Cuts a program into chunks that Cranelift compiles in linear time, and picks each one's
//! registers.
//!
//! Guarantees that the blocks of a loop are adjacent, and cuts where the fewest loops pass.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use schrodie_ir::{BlockId, Inst, Ir, SlotId};
use std::cmp::Reverse;

/// A chunk is cut between the first two sizes, or let grow to the third to keep a loop whole.
const MIN_SIZE: usize = 1_000;
const USUAL_SIZE: usize = 2_500;
const MAX_SIZE: usize = 10_000;
const MAX_LOOP_DEPTH: u8 = 12;
/// More slots than this in SSA form cost the register allocator more than they gain.
const MAX_PROMOTED: usize = 24;

pub struct Chunk {
    pub blocks: Vec<BlockId>,
    /// The blocks that other chunks jump to.
    pub entries: Vec<BlockId>,
    /// The slots that are kept in registers while the chunk runs.
    pub promoted: Vec<SlotId>,
}

#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub chunk: u32,
    /// Its position among the chunk's entries.
    pub entry: Option<u32>,
}

pub struct Partition {
    pub chunks: Vec<Chunk>,
    pub placements: SecondaryMap<BlockId, Placement>,
}

/// A block in the order of the loop nest.
struct Ordered {
    block: BlockId,
    depth: u8,
    /// How many loops hold both it and the block before.
    shared_depth: u8,
}

pub fn partition(ir: &mut Ir, promotes: bool) -> Partition {
    crate::oversize::split(ir);
    let order = loop_order(ir);
    let mut partition = Partition { chunks: Vec::new(), placements: SecondaryMap::new() };
    let mut rest = &order[..];
    while !rest.is_empty() {
        let members;
        (members, rest) = rest.split_at(best_cut(ir, rest));
        let blocks: Vec<BlockId> = members.iter().map(|member| member.block).collect();
        blocks
            .iter()
            .for_each(|&block| partition.placements[block].chunk = partition.chunks.len() as u32);
        let promoted = if promotes { hottest_slots(ir, members) } else { Vec::new() };
        partition.chunks.push(Chunk { blocks, entries: Vec::new(), promoted });
    }
    partition.add_entry(Ir::ENTRY);
    for &Ordered { block, .. } in &order {
        for &target in ir.blocks[block].exit.targets() {
            if partition.placements[target].chunk != partition.placements[block].chunk {
                partition.add_entry(target);
            }
        }
    }
    partition
}

impl Partition {
    fn add_entry(&mut self, block: BlockId) {
        let Placement { chunk, entry } = &mut self.placements[block];
        let entries = &mut self.chunks[*chunk as usize].entries;
        entry.get_or_insert_with(|| {
            entries.push(block);
            entries.len() as u32 - 1
        });
    }
}

fn loop_order(ir: &Ir) -> Vec<Ordered> {
    let mut nest = Nest {
        predecessors: ir.predecessors(),
        region_of: SecondaryMap::new(),
        regions: 0,
        order: Vec::new(),
    };
    nest.arrange(&ir.reverse_postorder(), 0);
    nest.order
}

struct Nest {
    predecessors: SecondaryMap<BlockId, Vec<BlockId>>,
    region_of: SecondaryMap<BlockId, usize>,
    regions: usize,
    order: Vec<Ordered>,
}

impl Nest {
    /// Finds the strongly connected parts of `blocks`, which are in reverse postorder, by
    /// Kosaraju's method. Each part of several blocks is a loop, whose body is arranged in turn.
    fn arrange(&mut self, blocks: &[BlockId], depth: u8) {
        let whole = self.regions + 1;
        self.regions = whole;
        blocks.iter().for_each(|&block| self.region_of[block] = whole);
        let mut parts: Vec<Vec<BlockId>> = Vec::new();
        for &block in blocks {
            if self.region_of[block] == whole {
                self.flood(block, whole);
                parts.push(Vec::new());
            }
            parts[self.region_of[block] - whole - 1].push(block);
        }
        for part in parts {
            let head = part[0];
            let body = &part[1..];
            let is_loop = !body.is_empty() || self.predecessors[head].contains(&head);
            self.order.push(Ordered {
                block: head,
                depth: depth + u8::from(is_loop),
                shared_depth: depth,
            });
            if depth + 1 < MAX_LOOP_DEPTH {
                self.arrange(body, depth + 1);
            } else {
                self.order.extend(body.iter().map(|&block| Ordered {
                    block,
                    depth: depth + 1,
                    shared_depth: depth + 1,
                }));
            }
        }
    }

    /// Moves every block of `region` that can reach `start` to a new region.
    fn flood(&mut self, start: BlockId, region: usize) {
        self.regions += 1;
        let mut pending = vec![start];
        while let Some(block) = pending.pop() {
            if self.region_of[block] == region {
                self.region_of[block] = self.regions;
                pending.extend(&self.predecessors[block]);
            }
        }
    }
}

/// How many of the blocks go into the next chunk.
fn best_cut(ir: &Ir, blocks: &[Ordered]) -> usize {
    let mut size = 0;
    let mut best: Option<(u8, usize)> = None;
    for (position, Ordered { block, shared_depth, .. }) in blocks.iter().enumerate() {
        let is_better =
            |(depth, _)| *shared_depth < depth || (*shared_depth == depth && size <= USUAL_SIZE);
        if size >= MIN_SIZE && best.is_none_or(is_better) {
            best = Some((*shared_depth, position));
        }
        match best {
            Some((depth, cut)) if size > MAX_SIZE || (size > USUAL_SIZE && depth == 0) => {
                return cut;
            }
            _ => size += ir.blocks[*block].size() + ir.blocks[*block].exit.targets().len(),
        }
    }
    blocks.len()
}

fn hottest_slots(ir: &Ir, members: &[Ordered]) -> Vec<SlotId> {
    let mut heat = FxHashMap::<SlotId, u64>::default();
    for &Ordered { block, depth, .. } in members.iter().filter(|member| member.depth > 0) {
        for (inst, _) in &ir.blocks[block].insts {
            if let Inst::Get(slot) | Inst::Set(slot, _) = *inst {
                *heat.entry(slot).or_default() += 1 << (2 * depth);
            }
        }
    }
    let mut slots: Vec<SlotId> = heat.keys().copied().collect();
    slots.sort_by_key(|slot| (Reverse(heat[slot]), slot.index()));
    slots.truncate(MAX_PROMOTED);
    slots
}
