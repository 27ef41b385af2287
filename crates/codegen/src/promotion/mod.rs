//! Chooses, loop by loop, which cells are in registers.
//!
//! Cranelift's allocator does well while all that is live fits in the machine's registers. Once it
//! must split a long-lived value a few times, it reloads that value at every use. So it is never
//! given more than fits: each block *holds* a few cells in SSA variables, and finds the rest in the
//! state block.
//!
//! A *region* is the blocks that are directly in one loop. It promotes the cells that it uses most,
//! and cells that are never live together count as one. A block holds fewer than its region
//! promotes if it calls the runtime, or needs many registers for its own values.
//!
//! Assumes finished IR. Guarantees that a held cell that is not dirty equals its word in memory,
//! provided that each edge makes its [`Moves`]. Any choice of cells is then correct.
//!
//! ```text
//! b0: …                 holds nothing
//!     jump b1           load .1, .2
//! b1: …get .1, set .2…  holds .1, and .2 dirty
//!     branch v0, b1, b2 to b1 nothing; to b2 store .2, if it is live there
//! ```

pub mod loose;

use crate::cells::Cell;
use crate::layout::RARE_RUNTIME_CALLS;
use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_ir::analysis::{Liveness, LoopId, Loops};
use schrodie_ir::{BinaryOp, Block, BlockId, Inst, Ir, SlotId};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The budget: a region considers this many of its cells.
const MAX_CANDIDATES: usize = 48;
/// Even a block with no values of its own needs registers for addresses and moves.
const MIN_SCRATCH: usize = 4;

/// The machine's registers, apart from the one for the state block's address.
#[derive(Clone, Copy)]
pub struct Registers {
    pub allocatable: usize,
    pub callee_saved: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Held {
    pub cell: Cell,
    /// Whether its word in memory may be out of date.
    pub is_dirty: bool,
}

#[derive(Default)]
struct Holding {
    cells: Vec<Held>,
    /// The same for all the blocks of a region.
    loose: Vec<SlotId>,
    region: Option<LoopId>,
    /// Whether its own values leave no register for anything else.
    is_crowded: bool,
}

/// What an edge must do.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Moves {
    /// The loose slots that stay in their registers, and need their high bits cleared.
    pub masks: Vec<SlotId>,
    pub stores: Vec<Cell>,
    pub loads: Vec<Cell>,
    /// Whether to fetch the state block's address anew. That makes it a new value to the allocator,
    /// so that spilling it on one side of the edge costs nothing on the other.
    pub renews_state: bool,
}

/// The cells that each block of one chunk holds. Blocks of other chunks hold none.
pub struct Promotion<'a> {
    /// `None` if nothing is promoted.
    liveness: Option<&'a Liveness>,
    holdings: FxHashMap<BlockId, Holding>,
    outside: Holding,
}

impl<'a> Promotion<'a> {
    pub fn none() -> Self {
        Self { liveness: None, holdings: FxHashMap::default(), outside: Holding::default() }
    }

    pub fn new(
        ir: &Ir,
        loops: &Loops,
        liveness: &'a Liveness,
        chunk: &[BlockId],
        registers: Registers,
    ) -> Self {
        let mut promotion = Self { liveness: Some(liveness), ..Self::none() };
        let mut promoted = FxHashMap::<LoopId, Vec<Held>>::default();
        // An outer loop has the lower id, so it is settled before the loops inside it.
        for (id, region) in regions(ir, loops, chunk) {
            let outer = enclosing(loops, id).skip(1).find_map(|outer| promoted.get(&outer));
            let candidates = region.candidates(outer.map_or(&[], Vec::as_slice));
            promoted.insert(id, promotion.settle(ir, id, &region, &candidates, registers));
        }
        promotion
    }

    /// Gives the region's blocks their cells, and returns all that it promoted.
    fn settle(
        &mut self,
        ir: &Ir,
        id: LoopId,
        region: &Region,
        candidates: &[Held],
        registers: Registers,
    ) -> Vec<Held> {
        let blocks = &region.blocks;
        let uses: Vec<FxHashSet<Cell>> =
            blocks.iter().map(|&block| cells_in(&ir.blocks[block]).collect()).collect();
        let mut held = vec![Vec::new(); blocks.len()];
        let mut promoted = Vec::new();
        for &candidate in candidates {
            let cell = candidate.cell;
            let occupied: Vec<usize> = (0..blocks.len())
                .filter(|&n| uses[n].contains(&cell) || self.is_live_into(blocks[n], cell))
                .collect();
            if occupied.iter().all(|&n| held[n].len() + MIN_SCRATCH < registers.allocatable) {
                promoted.push(candidate);
                for n in occupied {
                    held[n].push(candidate);
                }
            }
        }
        let written = promoted.iter().filter_map(|held| match held.cell {
            Cell::Slot(slot) if region.written.contains(&held.cell) => Some(slot),
            _ => None,
        });
        let loose =
            if region.is_innermost { loose::loose_slots(ir, blocks, written) } else { Vec::new() };
        for ((&block, mut cells), uses) in blocks.iter().zip(held).zip(uses) {
            let own_values = peak_values(&ir.blocks[block]);
            let mut room = registers.allocatable.saturating_sub(own_values);
            if calls_runtime(&ir.blocks[block]) {
                // Every call keeps the same few, and leaves a register for a value of its block.
                let kept = &promoted[..promoted.len().min(registers.callee_saved - 1)];
                cells.retain(|held| kept.contains(held));
                room = room.min(kept.len());
            }
            cells.sort_by_key(|held| !uses.contains(&held.cell));
            cells.truncate(room);
            self.holdings.insert(
                block,
                Holding { cells, loose: loose.clone(), region: Some(id), is_crowded: room == 0 },
            );
        }
        promoted
    }

    fn is_live_into(&self, block: BlockId, cell: Cell) -> bool {
        match (cell, self.liveness) {
            (Cell::Slot(slot), Some(liveness)) => liveness.is_live_into(block, slot),
            _ => true,
        }
    }

    fn holding(&self, block: Option<BlockId>) -> &Holding {
        block.and_then(|block| self.holdings.get(&block)).unwrap_or(&self.outside)
    }

    pub fn held_in(&self, block: BlockId) -> &[Held] {
        &self.holding(Some(block)).cells
    }

    pub fn loose_in(&self, block: BlockId) -> &[SlotId] {
        &self.holding(Some(block)).loose
    }

    /// `from` is `None` for the way into the chunk.
    pub fn moves(&self, from: Option<BlockId>, to: BlockId) -> Moves {
        let before = self.holding(from);
        let after = self.holding(Some(to));
        let renews_state = before.region != after.region || before.is_crowded != after.is_crowded;
        let mut moves = Moves { renews_state, ..Moves::default() };
        for held in &before.cells {
            if held.is_dirty && !after.cells.contains(held) && self.is_live_into(to, held.cell) {
                moves.stores.push(held.cell);
            }
        }
        for &slot in before.loose.iter().filter(|slot| !after.loose.contains(slot)) {
            let holds =
                |holding: &Holding| holding.cells.iter().any(|held| held.cell == Cell::Slot(slot));
            if holds(before) && holds(after) {
                moves.masks.push(slot);
            }
        }
        for &Held { cell, .. } in &after.cells {
            if before.cells.iter().all(|held| held.cell != cell) && self.is_live_into(to, cell) {
                moves.loads.push(cell);
            }
        }
        moves
    }
}

#[derive(Default)]
struct Region {
    blocks: Vec<BlockId>,
    /// How much each cell is used here, and in the loops inside.
    heat: FxHashMap<Cell, usize>,
    written: FxHashSet<Cell>,
    is_innermost: bool,
}

impl Region {
    /// The cells that are worth holding, best first, given what the loop around it promoted.
    fn candidates(&self, outer: &[Held]) -> Vec<Held> {
        let mut cells: Vec<Cell> = self.heat.keys().copied().collect();
        cells.sort_by_key(|cell| (Reverse(self.heat[cell]), *cell));
        // The outer loop's cells may as well stay where they are, and as dirty as they are.
        cells.extend(
            outer.iter().map(|held| held.cell).filter(|cell| !self.heat.contains_key(cell)),
        );
        cells.truncate(MAX_CANDIDATES);
        let is_dirty =
            |cell| self.written.contains(&cell) || outer.contains(&Held { cell, is_dirty: true });
        cells.into_iter().map(|cell| Held { cell, is_dirty: is_dirty(cell) }).collect()
    }
}

/// Calls and returns make cycles that nest in no meaningful way, and that control leaves as often
/// as it goes round. So a loop that holds a return belongs to the region of the outermost loop. So
/// does one among them that pops a stash, which is what a return looks like once it is inlined.
fn regions(ir: &Ir, loops: &Loops, chunk: &[BlockId]) -> BTreeMap<LoopId, Region> {
    let around = |block| loops.innermost(block).into_iter().flat_map(|id| enclosing(loops, id));
    let has = |block: BlockId, is_wanted: fn(&Inst) -> bool| {
        ir.blocks[block].iter().any(|(_, inst)| is_wanted(inst))
    };
    let mut with_returns = FxHashSet::default();
    for &block in chunk {
        if has(block, |inst| *inst == Inst::PopFrame) {
            with_returns.extend(around(block).last());
        }
    }
    let mut merged = FxHashSet::default();
    for &block in chunk {
        let is_among_calls = around(block).last().is_some_and(|id| with_returns.contains(&id));
        if is_among_calls
            && has(block, |inst| matches!(inst, Inst::PopFrame | Inst::Pop(_) | Inst::GetLocal(_)))
        {
            merged.extend(around(block).filter(|&id| loops.parent(id).is_some()));
        }
    }
    let mut regions = BTreeMap::<LoopId, Region>::new();
    for &block in chunk {
        for (level, id) in around(block).filter(|id| !merged.contains(id)).enumerate() {
            let region = regions.entry(id).or_default();
            if level == 0 {
                region.blocks.push(block);
                region.is_innermost = region.blocks.len() == loops.blocks(id).len();
            }
            for (_, &inst) in ir.blocks[block].iter() {
                let Some((cell, dirties)) = Cell::used_by(inst) else { continue };
                *region.heat.entry(cell).or_default() += 1;
                if dirties {
                    region.written.insert(cell);
                }
            }
        }
    }
    regions
}

/// A loop, and then those around it.
fn enclosing(loops: &Loops, id: LoopId) -> impl Iterator<Item = LoopId> {
    std::iter::successors(Some(id), |&id| loops.parent(id))
}

fn cells_in(block: &Block) -> impl Iterator<Item = Cell> {
    block.iter().filter_map(|(_, &inst)| Some(Cell::used_by(inst)?.0))
}

/// Whether it makes a call that destroys the caller-saved registers.
fn calls_runtime(block: &Block) -> bool {
    block.iter().any(|(_, inst)| match *inst {
        Inst::Call(runtime_call, _) => !RARE_RUNTIME_CALLS.contains(&runtime_call),
        Inst::Binary(BinaryOp::Gather, _, mask) => block.as_constant(mask).is_none(),
        _ => false,
    })
}

/// The most computed values that are live at once. Constants and the values of slots do not count.
fn peak_values(block: &Block) -> usize {
    let mut is_live = vec![false; block.insts.len()];
    let mut live = 0;
    let mut peak = 0;
    for (value, inst) in block.iter().rev() {
        live -= usize::from(is_live[value.index()]);
        inst.for_each_operand(|operand| {
            let counts = !matches!(block[operand], Inst::Const(_) | Inst::Get(_));
            if counts && !is_live[operand.index()] {
                is_live[operand.index()] = true;
                live += 1;
            }
        });
        peak = peak.max(live);
    }
    peak
}

#[cfg(test)]
mod tests;
