//! Turns a branch to a block that only fails into a check, so that the code round it is one block.
//!
//! The library tests for overflow that way, and so do programs that stop with a message. Assumes
//! that the NEXT stack has been resolved, and leaves the blocks tidy. It is sound because the check
//! keeps the failure's trap, origin and value, and computing that value has no effect.
//!
//! ```text
//! b0: branch v0, b1, b2                b0: v1 = get lib::12
//! b1: v0 = get lib::12           =>        fail_if v0, library_overflow, v1
//!     fail library_overflow, v0            jump b2
//! ```

use crate::tidy;
use schrodie_ir::{BinaryOp, Block, Exit, Inst, Ir, TrapId};

pub fn run(ir: &mut Ir) {
    for id in ir.blocks.keys() {
        let Exit::Branch(mut condition, targets) = ir.blocks[id].exit else { continue };
        let failing =
            [0, 1].into_iter().find_map(|side| Some((side, failure(&ir.blocks[targets[side]])?)));
        let Some((side, (trap, value))) = failing else { continue };
        let origin = ir.blocks[targets[side]].exit_origin;
        let block = &mut ir.blocks[id];
        block.exit_origin = origin;
        if side == 1 {
            condition = block.binary_with(BinaryOp::Eq, condition, 0);
        }
        let value = block.push(value);
        block.push(Inst::FailIf(condition, trap, value));
        block.exit = Exit::Jump(targets[1 - side]);
    }
    tidy::run(ir);
}

/// The trap of a block that does nothing but fail, and the instruction that gives its value.
fn failure(block: &Block) -> Option<(TrapId, Inst)> {
    let Exit::Fail(trap, value) = block.exit else { return None };
    let is_plain = |(_, inst): (_, &Inst)| matches!(inst, Inst::Const(_) | Inst::Get(_));
    block.iter().all(is_plain).then_some((trap, block[value]))
}
