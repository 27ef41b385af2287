//! Demanded bits: which bits of each value in a block something looks at.
//!
//! ```text
//! v2 = add v0, v1       only the low 16 bits of v0, v1 and v2 are demanded
//! v3 = and v2, 0xffff
//! set .1, v3
//! ```

use super::bit_length;
use crate::BinaryOp::{Add, And, Mul, Or, Rotate32, Shl, Shr, Sub, Xor};
use crate::{Block, Element, Inst, Value};
use cranelift_entity::EntityRef;
use schrodie_runtime::bits::low_ones;
use std::ops::Index;

#[derive(Default)]
pub struct Demand(Vec<u64>);

impl Demand {
    /// For all that a block does. A `Store` or a `Set` demands the bits that `kept` gives for it.
    pub fn of(block: &Block, kept: impl Fn(Inst) -> u64) -> Self {
        let mut roots: Vec<_> =
            block.exit.operand().map(|operand| (operand, u64::MAX)).into_iter().collect();
        for (_, &inst) in block.iter() {
            match inst {
                Inst::Set(_, value) => roots.push((value, kept(inst))),
                Inst::Store(Element { base, index, .. }, value) => {
                    roots.extend([(base, u64::MAX), (index, u64::MAX), (value, kept(inst))])
                }
                _ if inst.is_pure() => {}
                _ => inst.for_each_operand(|operand| roots.push((operand, u64::MAX))),
            }
        }
        Self::from_roots(block, roots)
    }

    /// For just these bits of these values. It follows only pure instructions.
    pub fn from_roots(block: &Block, roots: Vec<(Value, u64)>) -> Self {
        let mut bits = vec![0; block.insts.len()];
        for (value, wanted) in roots {
            bits[value.index()] |= wanted;
        }
        for (value, &inst) in block.iter().rev() {
            let wanted = bits[value.index()];
            let mut demand = |operand: Value, wanted: u64| bits[operand.index()] |= wanted;
            match inst {
                _ if wanted == 0 || !inst.is_pure() => {}
                Inst::Binary(op, a, b) => {
                    // A carry moves only upward.
                    let up_to_highest = low_ones(bit_length(wanted));
                    let (of_a, of_b) = match (op, block.as_constant(b)) {
                        (And, Some(mask)) => (wanted & mask, wanted),
                        (And | Or | Xor, _) => (wanted, wanted),
                        (Add | Sub | Mul, _) => (up_to_highest, up_to_highest),
                        (Shl, Some(count)) => (Shr.apply(wanted, count), u64::MAX),
                        (Shr, Some(count)) => (Shl.apply(wanted, count), u64::MAX),
                        (Rotate32, _) => (u32::MAX.into(), u64::MAX),
                        _ if op.is_float() => (u32::MAX.into(), u32::MAX.into()),
                        _ => (u64::MAX, u64::MAX),
                    };
                    demand(a, of_a);
                    demand(b, of_b);
                }
                Inst::Choose(condition, a, b) => {
                    demand(condition, u64::MAX);
                    demand(a, wanted);
                    demand(b, wanted);
                }
                _ => inst.for_each_operand(|operand| demand(operand, u64::MAX)),
            }
        }
        Self(bits)
    }
}

impl Index<Value> for Demand {
    type Output = u64;

    fn index(&self, value: Value) -> &u64 {
        &self.0[value.index()]
    }
}
