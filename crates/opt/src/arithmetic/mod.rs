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

mod bdd;
mod body;
mod guess;
mod proof;

use bdd::Diagrams;
use body::Body;
use cranelift_entity::SecondaryMap;
use guess::{Ending, Guess, Kind, Operation, Output};
use schrodie_ir::analysis::{Liveness, LoopId, Loops};
use schrodie_ir::{BinaryOp, Block, BlockId, Exit, Inst, Ir, Origin, SlotId, Value};
use schrodie_runtime::bits::low_ones;

/// The budgets, in steps on decision diagrams. A sum of 64 bits takes some tens of thousands.
const STEPS_PER_LOOP: usize = 200_000;
const MAX_GUESSES: usize = 6;
const BASE_STEPS: usize = 1_000_000;
const STEPS_PER_INST: usize = 200;

pub fn run(ir: &mut Ir) {
    // A loop that multiplies shows only once the loop within it has become a sum.
    if replace_innermost_loops(ir) {
        replace_innermost_loops(ir);
    }
}

/// Says whether there were any.
fn replace_innermost_loops(ir: &mut Ir) -> bool {
    let loops = Loops::new(ir);
    let candidates: Vec<LoopId> =
        loops.all().filter(|&id| Body::is_candidate(ir, loops.blocks(id))).collect();
    if candidates.is_empty() {
        return false;
    }
    let liveness = Liveness::new(ir);
    let predecessors = ir.predecessors();
    let mut steps_left = BASE_STEPS + STEPS_PER_INST * ir.size();
    let mut proved = Vec::new();
    for id in candidates {
        let Some(body) = Body::new(ir, loops.blocks(id), &liveness) else { continue };
        // A loop that walks one bit up the word increments only because it starts with one bit.
        let starts_with_one_bit =
            |&slot: &usize| enters_with_one_bit(ir, &loops, id, &predecessors, body.slots[slot]);
        let single_bits = body.inputs.iter().copied().filter(starts_with_one_bit).map(Some);
        'guesses: for single_bit in [None].into_iter().chain(single_bits) {
            for guess in guess::guess(&body, &liveness, single_bit).into_iter().take(MAX_GUESSES) {
                let mut diagrams = Diagrams::new(STEPS_PER_LOOP.min(steps_left));
                let is_right = proof::prove(&body, &guess, single_bit.is_some(), &mut diagrams);
                steps_left = steps_left.saturating_sub(diagrams.steps());
                if is_right {
                    proved.push((body.header(), body.slots.clone(), guess));
                    break 'guesses;
                }
            }
        }
    }
    for (header, slots, guess) in &proved {
        replace(ir, *header, slots, guess);
    }
    if !proved.is_empty() {
        crate::tidy::run(ir);
    }
    !proved.is_empty()
}

/// Whether the loop is entered only at its header, and just after a store of one bit to the slot.
fn enters_with_one_bit(
    ir: &Ir,
    loops: &Loops,
    id: LoopId,
    predecessors: &SecondaryMap<BlockId, Vec<BlockId>>,
    slot: SlotId,
) -> bool {
    let stores_one_bit = |block: &Block| {
        let last_store = block.iter().rev().find_map(|(_, &inst)| match inst {
            Inst::Set(stored, value) if stored == slot => Some(value),
            _ => None,
        });
        last_store.and_then(|value| block.as_constant(value)).is_some_and(u64::is_power_of_two)
    };
    let blocks = loops.blocks(id);
    blocks.iter().all(|&block| {
        let mut from_outside =
            predecessors[block].iter().filter(|&&source| !loops.contains(id, source));
        from_outside.all(|&source| block == blocks[0] && stores_one_bit(&ir.blocks[source]))
    })
}

/// Writes the closed form in place of the loop's header.
fn replace(ir: &mut Ir, header: BlockId, slots: &[SlotId], guess: &Guess) {
    let origin = ir.blocks[header].exit_origin;
    let [plain, carried] = &guess.endings;
    if plain.exit == carried.exit {
        ir.blocks[header] = ending_block(slots, guess.operation, [plain, carried], origin);
        return;
    }
    let targets = [carried, plain]
        .map(|ending| ir.blocks.push(ending_block(slots, guess.operation, [ending; 2], origin)));
    let mut block = Block::jumping_to(header, origin);
    let (_, carry) = compute(&mut block, slots, guess.operation);
    block.exit = Exit::Branch(carry, targets);
    ir.blocks[header] = block;
}

/// Stores the outputs of one ending or the other, as the carry decides. Both have the same exit.
fn ending_block(
    slots: &[SlotId],
    operation: Operation,
    [plain, carried]: [&Ending; 2],
    origin: Origin,
) -> Block {
    let mut block = Block::jumping_to(plain.exit, origin);
    let (result, carry) = compute(&mut block, slots, operation);
    for (position, &slot) in slots.iter().enumerate() {
        let outputs = [plain.outputs[position], carried.outputs[position]];
        if outputs.iter().all(|output| matches!(output, Output::Dead | Output::Unchanged)) {
            continue;
        }
        let [if_not, if_so] = outputs.map(|output| match output {
            Output::Dead | Output::Unchanged => block.push(Inst::Get(slot)),
            Output::Result => result,
            Output::Constant(constant) => block.constant(constant),
            Output::Marked(op, bits) => {
                let old = block.push(Inst::Get(slot));
                block.binary_with(op, old, bits)
            }
        });
        let value = if outputs[0] == outputs[1] {
            if_not
        } else {
            block.push(Inst::Choose(carry, if_so, if_not))
        };
        block.push(Inst::Set(slot, value));
    }
    block
}

/// The operation's result, and its carry.
fn compute(block: &mut Block, slots: &[SlotId], operation: Operation) -> (Value, Value) {
    let mask = low_ones(operation.width);
    let [total, rest] = [operation.total, operation.rest].map(|position| {
        let whole = block.push(Inst::Get(slots[position]));
        block.binary_with(BinaryOp::And, whole, mask)
    });
    let whole = match operation.kind {
        Kind::Sum => block.binary(BinaryOp::Add, total, rest),
        Kind::Difference => block.binary(BinaryOp::Sub, total, rest),
        Kind::Product { multiplicand } => {
            let multiplicand = block.push(Inst::Get(slots[multiplicand]));
            let product = block.binary(BinaryOp::Mul, multiplicand, rest);
            block.binary(BinaryOp::Add, total, product)
        }
    };
    let result = block.binary_with(BinaryOp::And, whole, mask);
    let carry = match operation.kind {
        // Written so, the facts can often tell that there is none.
        Kind::Sum if operation.width < 64 => {
            let max = block.constant(mask);
            block.binary(BinaryOp::Lt, max, whole)
        }
        Kind::Sum => block.binary(BinaryOp::Lt, result, total),
        Kind::Difference => block.binary(BinaryOp::Lt, total, rest),
        Kind::Product { .. } => block.constant(0),
    };
    (result, carry)
}
