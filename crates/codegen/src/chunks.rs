//! Cuts a program into chunks that Cranelift compiles in linear time.
//!
//! Guarantees that the blocks of a loop are adjacent, and cuts where the fewest loops pass.

use cranelift_entity::SecondaryMap;
use schrodie_ir::analysis::Loops;
use schrodie_ir::{BlockId, Ir};

/// A chunk is cut between the first two sizes, or let grow to the third to keep a loop whole.
const MIN_SIZE: usize = 1_000;
const USUAL_SIZE: usize = 2_500;
const MAX_SIZE: usize = 10_000;

pub struct Chunk {
    pub blocks: Vec<BlockId>,
    /// The blocks that other chunks jump to.
    pub entries: Vec<BlockId>,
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
    pub loops: Loops,
}

pub fn partition(ir: &mut Ir) -> Partition {
    crate::oversize::split(ir);
    let loops = Loops::new(ir);
    let order = loops.order().to_vec();
    let mut partition = Partition { chunks: Vec::new(), placements: SecondaryMap::new(), loops };
    let mut rest = &order[..];
    while !rest.is_empty() {
        let blocks;
        (blocks, rest) = rest.split_at(best_cut(ir, &partition.loops, rest));
        for &block in blocks {
            partition.placements[block].chunk = partition.chunks.len() as u32;
        }
        partition.chunks.push(Chunk { blocks: blocks.into(), entries: Vec::new() });
    }
    partition.add_entry(Ir::ENTRY);
    for block in order {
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

/// How many of the blocks go into the next chunk.
fn best_cut(ir: &Ir, loops: &Loops, blocks: &[BlockId]) -> usize {
    let mut size = 0;
    let mut best: Option<(u8, usize)> = None;
    for (position, &block) in blocks.iter().enumerate() {
        // The loops that a cut just before this block would go through.
        let cut_loops = loops.depth(block) - u8::from(loops.is_header(block));
        let is_better =
            |(depth, _)| cut_loops < depth || (cut_loops == depth && size <= USUAL_SIZE);
        if size >= MIN_SIZE && best.is_none_or(is_better) {
            best = Some((cut_loops, position));
        }
        match best {
            Some((depth, cut)) if size > MAX_SIZE || (size > USUAL_SIZE && depth == 0) => {
                return cut;
            }
            _ => size += ir.blocks[block].size() + ir.blocks[block].exit.targets().len(),
        }
    }
    blocks.len()
}
