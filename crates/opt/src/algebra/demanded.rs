//! Drops work on bits that nothing looks at, such as the high steps of a 64-bit adder whose sum is
//! cut to 16 bits.
//!
//! A value may change in the bits that none of its users demands. This is also where shifts that
//! amount to a rotation become one, since often only the demanded bits do.
//!
//! ```text
//! v2 = shl v1, 32
//! v3 = xor v0, v2       =>    v4 = and v0, 0xffff
//! v4 = and v3, 0xffff
//! ```

use super::rotations::as_rotation;
use crate::builder::{Builder, Rewrite};
use cranelift_entity::EntityRef;
use schrodie_ir::BinaryOp::{And, Or, Xor};
use schrodie_ir::analysis::Demand;
use schrodie_ir::{Block, BlockId, Inst, Value};

#[derive(Default)]
pub struct Demanded {
    demand: Demand,
    /// How many instructions of the old block have been added.
    position: usize,
}

impl Rewrite for Demanded {
    fn begin(&mut self, _: BlockId, block: &Block) -> bool {
        // The builder may hand a stored value to a load, so all of it counts.
        self.demand = Demand::of(block, |_| u64::MAX);
        self.position = 0;
        true
    }

    fn add(&mut self, builder: &mut Builder, inst: Inst) -> Value {
        let wanted = self.demand[Value::new(self.position)];
        self.position += 1;
        if let Some(rotation) = as_rotation(builder, inst, wanted) {
            return rotation;
        }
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
