//! Finds the shifts and masks that rotate a word of 32 or 64 bits, however they are spelled.
//!
//! ```text
//! v1 = shl v0, 32
//! v2 = or v0, v1        =>    v4 = rotate32 v0, 7
//! v3 = shr v2, 7
//! v4 = and v3, 0xffffffff
//! ```

use super::form::Form;
use super::wires::form_of;
use crate::builder::Builder;
use schrodie_ir::BinaryOp::{Add, And, Or, Rotate32, Rotate64, Shl, Shr, Xor};
use schrodie_ir::{Inst, Value};

/// How many operators may lie between a rotation and its source.
const MAX_DEPTH: u32 = 4;

/// A rotation that has the instruction's `wanted` bits, if some of those have wrapped round.
pub fn as_rotation(builder: &mut Builder, inst: Inst, wanted: u64) -> Option<Value> {
    if !matches!(inst, Inst::Binary(Or | Xor | Add | Shr, ..)) || wanted == 0 {
        return None;
    }
    let mut sources = Vec::new();
    shifted_left(builder, inst, MAX_DEPTH, &mut sources);
    for source in sources {
        let Some(Form::Word(wires)) = trace(builder, inst, source, MAX_DEPTH) else { continue };
        let positions = || (0..64).filter(|position| wanted >> position & 1 == 1);
        let lowest = wanted.trailing_zeros();
        let Some((_, bit)) = wires[lowest as usize].source() else { continue };
        let source_facts = builder.facts(source);
        for (op, width) in [(Rotate32, 32), (Rotate64, 64)] {
            let count = bit.wrapping_sub(lowest) % width;
            let is_rotated = |position: u32| {
                let wire = wires[position as usize];
                let from = (position + count) % width;
                let is_zero = position >= width || source_facts.maybe >> from & 1 == 0;
                !wire.is_inverted() && wire.source() == (!is_zero).then_some((source, from))
            };
            let wraps = |position: u32| position < width && position + count >= width;
            if positions().all(is_rotated) && positions().any(wraps) && !wraps(lowest) {
                return Some(builder.binary_with(op, source, count.into()));
            }
        }
    }
    None
}

/// Lists the values that are shifted left on the way to an instruction. A rotation's source is one.
fn shifted_left(builder: &Builder, inst: Inst, depth: u32, sources: &mut Vec<Value>) {
    let Inst::Binary(op @ (And | Or | Xor | Add | Shl | Shr), a, b) = inst else { return };
    if op == Shl {
        sources.push(a);
        // Only the bits that wrap round may have been picked out first.
        if let Inst::Binary(And, whole, _) = builder.block[a] {
            sources.push(whole);
        }
    } else if depth > 1 {
        shifted_left(builder, builder.block[a], depth - 1, sources);
        shifted_left(builder, builder.block[b], depth - 1, sources);
    }
}

fn trace(builder: &Builder, mut inst: Inst, source: Value, depth: u32) -> Option<Form> {
    if let Inst::Binary(Add, a, b) = inst
        && builder.facts(a).maybe & builder.facts(b).maybe == 0
    {
        inst = Inst::Binary(Or, a, b);
    }
    form_of(builder, inst, &|operand| {
        let is_inside = operand != source && depth > 1;
        let traced = is_inside.then(|| trace(builder, builder.block[operand], source, depth - 1));
        traced.flatten().unwrap_or_else(|| Form::opaque(operand, builder.facts(operand)))
    })
}
