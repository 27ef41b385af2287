//! Replaces the bundled library's kernels with machine arithmetic, or with a call of the runtime.
//!
//! Assumes freshly lowered IR. It is safe because the library is sealed: a kernel works only in
//! variables that no program can see, fails only where a stream does, and its NEXT entries count toward nothing. The
//! routines around the kernels stay as their source has them, so ignored results, flags and
//! overflow errors need no second definition.
//!
//! The adder's 30 statements, for example, become:
//!
//! ```text
//! v0 = get lib::10
//! v1 = get lib::11
//! v2 = add v0, v1
//! v3 = lt v2, v0
//! set lib::12, v2
//! set lib::13, v3
//! resume 1
//! ```

use schrodie_ir::BinaryOp::{self, Add, And, Div, Lt, Mul, Rem, Shl, Shr, Sub};
use schrodie_ir::{Block, Exit, Inst, Ir, Kernel, KernelCode, UnaryOp, Value};
use schrodie_runtime::RuntimeCall;
use std::mem;

pub fn run(ir: &mut Ir) {
    for KernelCode { kernel, entry, operands, results } in mem::take(&mut ir.kernels) {
        let block = &mut ir.blocks[entry];
        block.insts.clear();
        let [a, b] = operands.map(|slot| block.push(Inst::Get(slot)));
        for (slot, value) in results.into_iter().zip(compute(kernel, block, a, b)) {
            block.push(Inst::Set(slot, value));
        }
        block.exit = Exit::Resume { count: block.constant(1), strict: false, on_zero: None };
    }
}

/// The kernel's results, of which some have fewer than two.
fn compute(kernel: Kernel, block: &mut Block, a: Value, b: Value) -> Vec<Value> {
    match kernel {
        Kernel::Sum => {
            let sum = block.binary(Add, a, b);
            vec![sum, block.binary(Lt, sum, a)]
        }
        Kernel::Difference => vec![block.binary(Sub, a, b), block.binary(Lt, a, b)],
        Kernel::Product => vec![block.binary(Mul, a, b)],
        Kernel::Quotient => vec![block.binary(Div, a, b), block.binary(Rem, a, b)],
        Kernel::Ones => vec![block.push(Inst::Unary(UnaryOp::Popcount, a))],
        Kernel::ShiftLeft => vec![shift(block, Shl, a, b)],
        Kernel::ShiftRight => vec![shift(block, Shr, a, b)],
        Kernel::Emit => {
            block.push(Inst::call(RuntimeCall::WriteByte, &[a]));
            Vec::new()
        }
        Kernel::Take => vec![block.push(Inst::call(RuntimeCall::ReadByte, &[]))],
        Kernel::Peek => vec![block.push(Inst::call(RuntimeCall::PeekByte, &[]))],
        Kernel::HighProduct => vec![high_product(block, a, b)],
        Kernel::LeadingZeros => vec![block.push(Inst::Unary(UnaryOp::LeadingZeros, a))],
        Kernel::FloatSum => float(block, Inst::Binary(BinaryOp::FloatAdd, a, b)),
        Kernel::FloatDifference => float(block, Inst::Binary(BinaryOp::FloatSub, a, b)),
        Kernel::FloatProduct => float(block, Inst::Binary(BinaryOp::FloatMul, a, b)),
        Kernel::FloatQuotient => float(block, Inst::Binary(BinaryOp::FloatDiv, a, b)),
        Kernel::FloatRoot => float(block, Inst::Unary(UnaryOp::FloatRoot, a)),
        Kernel::FloatOfInteger => vec![block.push(Inst::Unary(UnaryOp::ToFloat, a))],
    }
}

/// The float and its flag, which the operator gives in one word.
fn float(block: &mut Block, operator: Inst) -> Vec<Value> {
    let both = block.push(operator);
    let (flag_less_one, float) = halves(block, both);
    vec![float, block.binary_with(Add, flag_less_one, 1)]
}

/// The high 64 bits of a product, by long multiplication on halves. No sum here can overflow.
fn high_product(block: &mut Block, a: Value, b: Value) -> Value {
    let (a_high, a_low) = halves(block, a);
    let (b_high, b_low) = halves(block, b);
    let lowest = block.binary(Mul, a_low, b_low);
    let carry = block.binary_with(Shr, lowest, 32);
    let first = multiply_add(block, a_high, b_low, carry);
    let (first_high, first_low) = halves(block, first);
    let second = multiply_add(block, a_low, b_high, first_low);
    let second_high = block.binary_with(Shr, second, 32);
    let carries = block.binary(Add, first_high, second_high);
    multiply_add(block, a_high, b_high, carries)
}

fn halves(block: &mut Block, value: Value) -> (Value, Value) {
    (block.binary_with(Shr, value, 32), block.binary_with(And, value, u32::MAX.into()))
}

fn multiply_add(block: &mut Block, a: Value, b: Value, addend: Value) -> Value {
    let product = block.binary(Mul, a, b);
    block.binary(Add, product, addend)
}

/// The library's shifts give 0 from 64 bits up, where the IR's wrap round.
fn shift(block: &mut Block, op: BinaryOp, value: Value, count: Value) -> Value {
    let is_short = block.binary_with(Lt, count, 64);
    let shifted = block.binary(op, value, count);
    let zero = block.constant(0);
    block.push(Inst::Choose(is_short, shifted, zero))
}
