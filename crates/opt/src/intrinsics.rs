//! Replaces the bundled library's arithmetic kernels with machine arithmetic.
//!
//! Assumes freshly lowered IR. It is safe because the library is sealed: a kernel works only in
//! variables that no program can see, cannot fail, and its NEXT entries count toward nothing. The
//! routines around the kernels stay as their source has them, so ignored results, flags and
//! overflow errors need no second definition.

use schrodie_ir::BinaryOp::{self, Add, Div, Lt, Mul, Rem, Shl, Shr, Sub};
use schrodie_ir::{Block, Exit, Inst, Ir, UnaryOp, Value};

/// Computes `::12`, and perhaps `::13`, from `::10` and `::11`.
type Kernel = fn(&mut Block, Value, Value) -> Vec<Value>;

const KERNELS: &[(&str, Kernel)] = &[
    ("SUM", |block, a, b| {
        let sum = block.binary(Add, a, b);
        vec![sum, block.binary(Lt, sum, a)]
    }),
    ("DIFF", |block, a, b| vec![block.binary(Sub, a, b), block.binary(Lt, a, b)]),
    ("PRODUCT", |block, a, b| vec![block.binary(Mul, a, b)]),
    ("QUOTIENT", |block, a, b| vec![block.binary(Div, a, b), block.binary(Rem, a, b)]),
    ("ONES", |block, a, _| vec![block.push(Inst::Unary(UnaryOp::Popcount, a))]),
    ("LEFT", |block, a, b| vec![shift(block, Shl, a, b)]),
    ("RIGHT", |block, a, b| vec![shift(block, Shr, a, b)]),
];

fn shift(block: &mut Block, op: BinaryOp, value: Value, count: Value) -> Value {
    let (is_short, shifted, zero) =
        (block.binary_with(Lt, count, 64), block.binary(op, value, count), block.constant(0));
    block.push(Inst::Choose(is_short, shifted, zero))
}

pub fn run(ir: &mut Ir) {
    let [left, right, results @ ..] = ["lib::10", "lib::11", "lib::12", "lib::13"]
        .map(|name| ir.find_slot(name).unwrap_or_else(|| ir.add_slot(name, 64)));
    for (name, entry) in std::mem::take(&mut ir.routines) {
        let Some((_, kernel)) = KERNELS.iter().find(|kernel| kernel.0 == name) else {
            continue;
        };
        let block = &mut ir.blocks[entry];
        block.insts.clear();
        let (a, b) = (block.push(Inst::Get(left)), block.push(Inst::Get(right)));
        for (slot, value) in results.into_iter().zip(kernel(block, a, b)) {
            block.push(Inst::Set(slot, value));
        }
        block.exit = Exit::Resume { count: block.constant(1), strict: false, on_zero: None };
    }
}
