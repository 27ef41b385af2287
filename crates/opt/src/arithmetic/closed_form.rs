//! Writes what a loop has been proved to compute, in its place.

use super::guess::{Ending, Guess, Kind, Operation, Output};
use schrodie_ir::{BinaryOp, Block, BlockId, Exit, Inst, Ir, Origin, SlotId, Value};
use schrodie_runtime::bits::low_ones;

/// Keeps the loop for results that do not fit, and gives an empty block for those that do.
pub fn guard(ir: &mut Ir, blocks: &[BlockId], slots: &[SlotId], operation: Operation) -> BlockId {
    super::guard_loop(ir, blocks, |ir, block| match operation.kind {
        Kind::Sum | Kind::Difference => {
            let (_, carry) = compute(ir, block, slots, operation);
            block.binary_with(BinaryOp::Eq, carry, 0)
        }
        Kind::Product { .. } | Kind::MaskedProduct { .. } => {
            let whole = whole_result(ir, block, slots, operation);
            block.binary_with(BinaryOp::Le, whole, low_ones(operation.width))
        }
    })
}

/// Writes the closed form over a block, such as the loop's header.
pub fn replace(ir: &mut Ir, header: BlockId, slots: &[SlotId], guess: &Guess) {
    let origin = ir.blocks[header].exit_origin;
    let [plain, carried] = &guess.endings;
    if plain.exit == carried.exit {
        ir.blocks[header] = ending_block(ir, slots, guess.operation, [plain, carried], origin);
        return;
    }
    let endings = [carried, plain]
        .map(|ending| ending_block(ir, slots, guess.operation, [ending; 2], origin));
    let targets = endings.map(|block| ir.blocks.push(block));
    let mut block = Block::jumping_to(header, origin);
    let (_, carry) = compute(ir, &mut block, slots, guess.operation);
    block.exit = Exit::Branch(carry, targets);
    ir.blocks[header] = block;
}

/// Stores the outputs of one ending or the other, as the carry decides. Both have the same exit.
fn ending_block(
    ir: &Ir,
    slots: &[SlotId],
    operation: Operation,
    [plain, carried]: [&Ending; 2],
    origin: Origin,
) -> Block {
    let mut block = Block::jumping_to(plain.exit, origin);
    let (result, carry) = compute(ir, &mut block, slots, operation);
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
fn compute(ir: &Ir, block: &mut Block, slots: &[SlotId], operation: Operation) -> (Value, Value) {
    let mask = low_ones(operation.width);
    let whole = whole_result(ir, block, slots, operation);
    let result = block.binary_with(BinaryOp::And, whole, mask);
    let [total, rest] =
        [operation.total, operation.rest].map(|position| masked(block, slots[position], mask));
    let carry = match operation.kind {
        // Written so, the facts can often tell that there is none.
        Kind::Sum if operation.width < 64 => {
            let max = block.constant(mask);
            block.binary(BinaryOp::Lt, max, whole)
        }
        Kind::Sum => block.binary(BinaryOp::Lt, result, total),
        Kind::Difference => block.binary(BinaryOp::Lt, total, rest),
        Kind::Product { .. } | Kind::MaskedProduct { .. } => block.constant(0),
    };
    (result, carry)
}

/// The result before it is cut to its width.
fn whole_result(ir: &Ir, block: &mut Block, slots: &[SlotId], operation: Operation) -> Value {
    let mask = low_ones(operation.width);
    let rest = slots[operation.rest];
    let total = masked(block, slots[operation.total], mask);
    let (multiplicand, multiplier) = match operation.kind {
        Kind::Sum | Kind::Difference => {
            let op = if operation.kind == Kind::Sum { BinaryOp::Add } else { BinaryOp::Sub };
            let rest = masked(block, rest, mask);
            return block.binary(op, total, rest);
        }
        Kind::Product { multiplicand } => (multiplicand, block.push(Inst::Get(rest))),
        Kind::MaskedProduct { multiplicand, multiplier } => {
            (multiplicand, masked(block, slots[multiplier], low_ones(ir.slots[rest].width)))
        }
    };
    let multiplicand = block.push(Inst::Get(slots[multiplicand]));
    let product = block.binary(BinaryOp::Mul, multiplicand, multiplier);
    block.binary(BinaryOp::Add, total, product)
}

fn masked(block: &mut Block, slot: SlotId, mask: u64) -> Value {
    let whole = block.push(Inst::Get(slot));
    block.binary_with(BinaryOp::And, whole, mask)
}
