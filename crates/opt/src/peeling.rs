//! Takes invariant checks out of inner loops, by giving the first round a copy of its own.
//!
//! A check cannot simply move in front of its loop, since what comes before it in the first round
//! may print, or fail in another way. But if every round makes it, and the loop changes nothing
//! that it reads, then it has passed once the second round begins. So later rounds go without it.
//!
//! Assumes that the NEXT stack has been resolved, and keeps the blocks tidy.
//!
//! ```text
//! b1: …check the row…                b1: …check the row…
//!     …check the column…                 …check the column…
//!     branch v0, b1, b2       =>         branch v0, b3, b2
//!                                    b3: …check the column…
//!                                        branch v0, b3, b2
//! ```

use crate::{dead_code, tidy};
use cranelift_entity::{EntityRef, EntitySet};
use rustc_hash::FxHashSet;
use schrodie_ir::analysis::{Dominators, LoopId, Loops};
use schrodie_ir::{Block, BlockId, Inst, Ir, SlotId};

/// In a longer loop a check or two are a small part of the work.
const MAX_LOOP_SIZE: usize = 100;
/// The copies together may have this size, plus a part of the program's.
const BASE_GROWTH: usize = 500;
const PROGRAM_SHARE: usize = 8;

pub fn run(ir: &mut Ir) {
    let loops = Loops::new(ir);
    let size_of =
        |ir: &Ir, id| loops.blocks(id).iter().map(|&block| ir.blocks[block].size()).sum::<usize>();
    let mut has_inner_loop = EntitySet::<LoopId>::new();
    has_inner_loop.extend(loops.all().filter_map(|id| loops.parent(id)));
    let is_candidate =
        |&id: &LoopId| !has_inner_loop.contains(id) && size_of(ir, id) <= MAX_LOOP_SIZE;
    let candidates: Vec<LoopId> = loops.all().filter(is_candidate).collect();
    if candidates.is_empty() {
        return;
    }
    let dominators = Dominators::new(ir);
    let mut growth = BASE_GROWTH + ir.size() / PROGRAM_SHARE;
    for id in candidates {
        if let Some(left) = growth.checked_sub(size_of(ir, id))
            && let Some(copies) = later_rounds(ir, loops.blocks(id), &dominators)
        {
            growth = left;
            install(ir, loops.blocks(id), copies);
        }
    }
    tidy::run(ir);
}

/// Copies of a loop's blocks without its invariant checks, if it has any.
fn later_rounds(ir: &Ir, blocks: &[BlockId], dominators: &Dominators) -> Option<Vec<Block>> {
    let header = blocks[0];
    // With another way in, a round might not have begun at the header.
    if !blocks.iter().all(|&block| dominators.dominates(header, block)) {
        return None;
    }
    let mut written = FxHashSet::default();
    let mut latches = Vec::new();
    for &id in blocks {
        for (_, &inst) in ir.blocks[id].iter() {
            if let Inst::Set(slot, _) = inst {
                written.insert(slot);
            }
        }
        if ir.blocks[id].exit.targets().contains(&header) {
            latches.push(id);
        }
    }
    let mut has_dropped_any = false;
    let mut copies = Vec::new();
    for &id in blocks {
        let mut copy = ir.blocks[id].clone();
        if latches.iter().all(|&latch| dominators.dominates(id, latch)) {
            has_dropped_any |= drop_invariant_checks(&mut copy, &written);
            dead_code::sweep_locally(&mut copy, ir.is_reentered());
        }
        copies.push(copy);
    }
    has_dropped_any.then_some(copies)
}

fn drop_invariant_checks(block: &mut Block, written: &FxHashSet<SlotId>) -> bool {
    let mut is_invariant: Vec<bool> = Vec::new();
    let mut has_dropped_any = false;
    for (inst, _) in &mut block.insts {
        let mut holds = match *inst {
            Inst::Get(slot) => !written.contains(&slot),
            _ => inst.is_pure(),
        };
        inst.for_each_operand(|operand| holds &= is_invariant[operand.index()]);
        is_invariant.push(holds);
        if let Inst::FailIf(condition, ..) = *inst
            && is_invariant[condition.index()]
        {
            *inst = Inst::Const(0);
            has_dropped_any = true;
        }
    }
    has_dropped_any
}

/// Makes the copies the loop. The old blocks are then its first round.
fn install(ir: &mut Ir, blocks: &[BlockId], copies: Vec<Block>) {
    let first_copy = ir.blocks.next_key();
    for mut copy in copies {
        for target in copy.exit.targets_mut() {
            if let Some(position) = blocks.iter().position(|block| block == target) {
                *target = BlockId::new(first_copy.index() + position);
            }
        }
        ir.blocks.push(copy);
    }
    for &id in blocks {
        for target in ir.blocks[id].exit.targets_mut() {
            if *target == blocks[0] {
                *target = first_copy;
            }
        }
    }
}
