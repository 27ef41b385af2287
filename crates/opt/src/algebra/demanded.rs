//! Drops work on bits that nothing looks at, such as the high steps of a 64-bit adder whose sum is
//! cut to 16 bits.
//!
//! A value may change in the bits that none of its users demands. Anything but a bitwise or
//! arithmetic operator demands all of them.
//!
//! ```text
//! v2 = shl v1, 32
//! v3 = xor v0, v2       =>    v4 = and v0, 0xffff
//! v4 = and v3, 0xffff
//! ```

use crate::builder::{Builder, Rewrite};
use cranelift_entity::EntityRef;
use schrodie_ir::BinaryOp::{Add, And, Mul, Or, Shl, Shr, Sub, Xor};
use schrodie_ir::analysis::bit_length;
use schrodie_ir::{Block, BlockId, Inst, Value};
use schrodie_runtime::bits::low_ones;

#[derive(Default)]
pub struct Demanded {
    /// For each instruction of the old block that is still to come, last first.
    bits: Vec<u64>,
}

impl Rewrite for Demanded {
    fn begin(&mut self, _: BlockId, block: &Block) -> bool {
        let bits = &mut self.bits;
        bits.clear();
        bits.resize(block.insts.len(), 0);
        if let Some(operand) = block.exit.operand() {
            bits[operand.index()] = u64::MAX;
        }
        for (value, &inst) in block.iter().rev() {
            let wanted = bits[value.index()];
            let Inst::Binary(op, a, b) = inst else {
                inst.for_each_operand(|operand| bits[operand.index()] = u64::MAX);
                continue;
            };
            let (of_a, of_b) = match (op, block.as_constant(b)) {
                (And, Some(mask)) => (wanted & mask, u64::MAX),
                (And | Or | Xor, _) => (wanted, wanted),
                (Add | Sub | Mul, _) => {
                    (low_ones(bit_length(wanted)), low_ones(bit_length(wanted)))
                }
                (Shl, Some(count)) => (Shr.apply(wanted, count), u64::MAX),
                (Shr, Some(count)) => (Shl.apply(wanted, count), u64::MAX),
                _ => (u64::MAX, u64::MAX),
            };
            bits[a.index()] |= of_a;
            bits[b.index()] |= of_b;
        }
        bits.reverse();
        block.iter().any(|(_, inst)| matches!(inst, Inst::Binary(And, ..)))
    }

    fn add(&mut self, builder: &mut Builder, inst: Inst) -> Value {
        let wanted = self.bits.pop().unwrap_or(u64::MAX);
        let Inst::Binary(op @ (And | Or | Xor), a, b) = inst else {
            return builder.add(inst);
        };
        let is_zero = |operand| builder.facts(operand).maybe & wanted == 0;
        let is_neutral = |operand| {
            if op == And { !builder.facts(operand).ones & wanted == 0 } else { is_zero(operand) }
        };
        if is_neutral(b) {
            a
        } else if is_neutral(a) {
            b
        } else if op == And && (is_zero(a) || is_zero(b)) {
            builder.constant(0)
        } else {
            builder.add(inst)
        }
    }
}
