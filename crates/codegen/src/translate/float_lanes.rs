//! The floating-point operators on vectors.
//!
//! A lane has no cold block to fall back on. So a group gives up unless its operands are 0 or of a
//! modest size, from 2^-36 up to 2^36. A sum of those is a multiple of 2^-59, so not even a product of
//! two such sums comes near the exponents at which the machine's floats are not the library's.

use super::floats::{machine_float, used_as_words};
use super::lanes::{LITTLE_ENDIAN, Lanes, recut, vector_of};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::F32X4;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use cranelift_entity::EntityRef;
use cranelift_frontend::FunctionBuilder;
use schrodie_ir::{BinaryOp, Block, Value};
use std::ops::Range;

const MODEST_EXPONENTS: Range<u32> = 127 - 36..127 + 36;
/// With more terms than this, a sum is tested again before it can grow too large.
const MAX_TERMS: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    /// A sum of this many modest floats.
    Sum(u32),
    /// A sum of this many products, quotients or modest floats.
    Products(u32),
}

const MODEST: Size = Size::Sum(1);

fn constant(b: &mut FunctionBuilder, lane: u32) -> clif::Value {
    let constant = b.func.dfg.constants.insert(lane.to_le_bytes().repeat(4).into());
    b.ins().vconst(vector_of(32), constant)
}

impl Lanes<'_> {
    pub fn float(
        &mut self,
        b: &mut FunctionBuilder,
        block: &Block,
        value: Value,
        op: BinaryOp,
        operands: [Value; 2],
    ) -> clif::Value {
        let largest = match op {
            BinaryOp::FloatDiv => MODEST,
            BinaryOp::FloatMul => Size::Sum(MAX_TERMS),
            _ => Size::Products(MAX_TERMS),
        };
        let [x, y] = operands.map(|operand| {
            if self.sizes.get(&operand).is_none_or(|&size| size > largest) {
                self.test_exponent(b, operand);
            }
            b.ins().bitcast(F32X4, LITTLE_ENDIAN, self.vector(operand))
        });
        let zero = constant(b, 0);
        if op == BinaryOp::FloatDiv {
            let doubled = b.ins().ishl_imm_u(self.vector(operands[1]), 1);
            let is_refused = b.ins().icmp(IntCC::Equal, doubled, zero);
            self.give_up_if(b, is_refused);
        }
        let size = match (op, operands.map(|operand| self.sizes[&operand])) {
            (BinaryOp::FloatMul | BinaryOp::FloatDiv, _) => Size::Products(1),
            (_, [Size::Sum(x), Size::Sum(y)]) if x + y <= MAX_TERMS => Size::Sum(x + y),
            (_, [Size::Sum(x) | Size::Products(x), Size::Sum(y) | Size::Products(y)]) => {
                Size::Products(x + y)
            }
        };
        self.sizes.insert(value, size);

        let mut result = machine_float(b, op, x, y);
        if used_as_words(block)[value.index()] {
            // The library has no negative zero, and adding 0 turns one into 0.
            let zero = b.ins().bitcast(F32X4, LITTLE_ENDIAN, zero);
            result = b.ins().fadd(result, zero);
        }
        recut(b, result, 32)
    }

    /// Gives up on a lane whose float is neither 0 nor modest.
    pub fn test_exponent(&mut self, b: &mut FunctionBuilder, float: Value) {
        if self.sizes.insert(float, MODEST) == Some(MODEST) {
            return;
        }
        // Doubling drops the sign. The offset moves the modest ones to the top of the signed range.
        let doubled = b.ins().iadd(self.vector(float), self.vector(float));
        let offset = (1u32 << 31).wrapping_sub(MODEST_EXPONENTS.end << 24);
        let lowest = (MODEST_EXPONENTS.start << 24).wrapping_add(offset);
        let [zero, offset, lowest] = [0, offset, lowest].map(|lane| constant(b, lane));
        let moved = b.ins().iadd(doubled, offset);
        let is_outside = b.ins().icmp(IntCC::SignedGreaterThan, lowest, moved);
        let is_zero = b.ins().icmp(IntCC::Equal, doubled, zero);
        let failing = b.ins().bxor(is_outside, is_zero);
        self.give_up_if(b, failing);
    }
}
