//! Replaces a loop that adds, subtracts or multiplies bit by bit with the operation itself.
//!
//! INTERCAL has no arithmetic, so programs pass carries on until none is left. There are many ways
//! to write that, and this pass knows none of them. It tries the loop on a few numbers to [`guess`]
//! what it computes, and then makes a [`proof`] for all numbers. Only the proof is relied on. It
//! covers the exit taken, every slot that is read afterwards, and that the loop ends.
//!
//! Assumes that the NEXT stack has been resolved. Keeps the blocks tidy.
//!
//! ```text
//! b1: v0 = get .1
//!     v1 = get .2
//!     v2 = xor v0, v1               b1: v0 = get .1
//!     set .1, v2                        v1 = get .2
//!     v3 = and v0, v1        =>         v2 = add v0, v1
//!     v4 = shl v3, 1                    v3 = and v2, 0xffff
//!     v5 = and v4, 0xffff               set .1, v3
//!     set .2, v5                        jump b2
//!     branch v5, b1, b2
//! ```

mod body;
mod closed_form;
mod division;
mod guess;
mod proof;
mod scaling;
mod shortcut;

use crate::bdd::Diagrams;
use body::Body;
use cranelift_entity::SecondaryMap;
use proof::Verdict;
use schrodie_ir::analysis::{Liveness, LoopId, Loops};
use schrodie_ir::{Block, BlockId, Exit, Inst, Ir, SlotId, Value};

/// The budgets, in steps on decision diagrams. A sum of 64 bits takes some tens of thousands,
/// and a division several times that.
const STEPS_PER_LOOP: usize = 400_000;
const MAX_GUESSES: usize = 6;
const BASE_STEPS: usize = 1_000_000;
const STEPS_PER_INST: usize = 200;

/// The steps that a program's proofs may still take.
struct Budget(usize);

impl Budget {
    fn new(ir: &Ir) -> Self {
        Self(BASE_STEPS + STEPS_PER_INST * ir.size())
    }

    /// The result of a proof, unless it ran out of steps.
    fn spend<T>(&mut self, prove: impl FnOnce(&mut Diagrams) -> Option<T>) -> Option<T> {
        let mut diagrams = Diagrams::new(STEPS_PER_LOOP.min(self.0));
        let result = prove(&mut diagrams);
        self.0 = self.0.saturating_sub(diagrams.steps());
        result.filter(|_| !diagrams.is_exhausted())
    }
}

fn candidates(ir: &Ir, loops: &Loops) -> Vec<LoopId> {
    loops.all().filter(|&id| Body::is_candidate(ir, loops.blocks(id))).collect()
}

/// Puts a test in front of a loop. Returns the block that runs if the test holds, which so far only
/// goes on to the loop.
fn guard_loop(
    ir: &mut Ir,
    blocks: &[BlockId],
    condition: impl FnOnce(&Ir, &mut Block) -> Value,
) -> BlockId {
    // The loop gets a copy of its header, so that the original is reached only from outside.
    let entry = blocks[0];
    let header = ir.blocks.push(ir.blocks[entry].clone());
    for &id in blocks[1..].iter().chain([&header]) {
        ir.blocks[id].exit.retarget(entry, header);
    }
    let mut guard = Block::jumping_to(header, ir.blocks[entry].exit_origin);
    let guarded = ir.blocks.push(guard.clone());
    guard.exit = Exit::Branch(condition(ir, &mut guard), [guarded, header]);
    ir.blocks[entry] = guard;
    guarded
}

/// Only innermost loops are replaced. One that multiplies shows in a later run, once the loop within
/// it has become a sum.
pub fn run(ir: &mut Ir) {
    let loops = Loops::new(ir);
    let candidates = candidates(ir, &loops);
    if candidates.is_empty() {
        return;
    }
    let liveness = Liveness::new(ir);
    let predecessors = ir.predecessors();
    let mut budget = Budget::new(ir);
    let mut proved = Vec::new();
    for id in candidates {
        let Some(body) = Body::new(ir, loops.blocks(id), &liveness) else { continue };
        // A loop that walks one bit up the word increments only because it starts with one bit.
        let with_its_bit = |&slot: &usize| {
            Some((slot, bit_on_entry(ir, &loops, id, &predecessors, body.slots[slot])?))
        };
        let single_bits = body.inputs.iter().filter_map(with_its_bit).map(Some);
        'guesses: for single_bit in [None].into_iter().chain(single_bits) {
            for guess in guess::guess(&body, &liveness, single_bit).into_iter().take(MAX_GUESSES) {
                let verdict = budget
                    .spend(|diagrams| proof::prove(&body, &guess, single_bit.is_some(), diagrams));
                if let Some(verdict) = verdict {
                    proved.push((id, body.slots.clone(), guess, verdict));
                    break 'guesses;
                }
            }
        }
    }
    for (id, slots, guess, verdict) in &proved {
        let blocks = loops.blocks(*id);
        let mut place = blocks[0];
        if *verdict == Verdict::HoldsIfItFits {
            place = closed_form::guard(ir, blocks, slots, guess.operation);
        }
        closed_form::replace(ir, place, slots, guess);
    }
    if !proved.is_empty() {
        crate::tidy::run(ir);
    }
}

pub fn shorten_divisions(ir: &mut Ir) {
    shortcut::add::<division::Division>(ir);
}

pub fn shorten_scalings(ir: &mut Ir) {
    shortcut::add::<scaling::Scaling>(ir);
}

/// The one bit that a slot has just been given, wherever the loop is entered. That must be only at
/// its header.
fn bit_on_entry(
    ir: &Ir,
    loops: &Loops,
    id: LoopId,
    predecessors: &SecondaryMap<BlockId, Vec<BlockId>>,
    slot: SlotId,
) -> Option<u64> {
    let mut bit = None;
    for (position, &block) in loops.blocks(id).iter().enumerate() {
        for &source in predecessors[block].iter().filter(|&&source| !loops.contains(id, source)) {
            let source = &ir.blocks[source];
            let last_store = source.iter().rev().find_map(|(_, &inst)| match inst {
                Inst::Set(stored, value) if stored == slot => Some(value),
                _ => None,
            });
            let stored = source.as_constant(last_store?)?;
            if position > 0 || *bit.get_or_insert(stored) != stored {
                return None;
            }
        }
    }
    bit.filter(|bit| bit.is_power_of_two())
}
