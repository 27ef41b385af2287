//! The IR's operators on vectors, with a lane for each round of a group.
//!
//! These use only what every x86-64 processor has, so that they are as fast in a baseline build.

use super::float_lanes::Size;
use crate::vector_plan::{Relay, Shape, VECTOR_BITS, VectorPlan};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, Endianness, InstBuilder, MemFlagsData, Type};
use cranelift_entity::EntityRef;
use cranelift_frontend::FunctionBuilder;
use rustc_hash::FxHashMap;
use schrodie_ir::{BinaryOp, Block, Inst, Value};
use schrodie_runtime::bits::low_ones;

const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();

pub const LITTLE_ENDIAN: MemFlagsData = MemFlagsData::new().with_endianness(Endianness::Little);

/// An address, an offset to add to it, and the size of an element in bytes.
pub type Place = (clif::Value, i32, u32);

pub struct Lanes<'a> {
    pub plan: &'a VectorPlan,
    vectors: FxHashMap<Value, clif::Value>,
    /// For a comparison, also all ones in each lane where it holds.
    masks: FxHashMap<Value, clif::Value>,
    /// For a division, the factor that it multiplies by.
    factors: FxHashMap<Value, clif::Value>,
    /// What is known of each float's size.
    pub sizes: FxHashMap<Value, Size>,
    /// Not 0 in each lane whose round the block itself has to do.
    pub failures: Option<clif::Value>,
}

fn integer(bits: u32) -> Type {
    Type::int(bits as u16).expect("the width is that of an integer")
}

pub fn vector_of(lane_bits: u32) -> Type {
    integer(lane_bits).by(VECTOR_BITS / lane_bits).expect("a vector has this many lanes")
}

/// The same bits, in lanes of another width.
pub fn recut(b: &mut FunctionBuilder, vector: clif::Value, lane_bits: u32) -> clif::Value {
    b.ins().bitcast(vector_of(lane_bits), LITTLE_ENDIAN, vector)
}

/// The low half of each lane of two vectors, whose lanes have 32 bits.
fn low_halves(b: &mut FunctionBuilder, vectors: [clif::Value; 2]) -> clif::Value {
    // The machine narrows only with saturation, which leaves a small signed number as it is.
    let [first, second] = vectors.map(|vector| {
        let raised = b.ins().ishl_imm_u(vector, 16);
        b.ins().sshr_imm_u(raised, 16)
    });
    b.ins().snarrow(first, second)
}

impl<'a> Lanes<'a> {
    pub fn new(plan: &'a VectorPlan) -> Self {
        Self {
            plan,
            vectors: FxHashMap::default(),
            masks: FxHashMap::default(),
            factors: FxHashMap::default(),
            sizes: FxHashMap::default(),
            failures: None,
        }
    }

    /// Whether each group has to compute the value.
    pub fn computes(&self, value: Value) -> bool {
        self.plan.demand[value] != 0 && self.plan.shapes[value.index()] == Shape::Varying
    }

    pub fn vector(&self, value: Value) -> clif::Value {
        self.vectors[&value]
    }

    pub fn define(&mut self, value: Value, vector: clif::Value) {
        self.vectors.insert(value, vector);
    }

    /// The low bits of a word, in every lane.
    pub fn splat(&self, b: &mut FunctionBuilder, word: clif::Value) -> clif::Value {
        let bits = self.plan.lane_bits;
        let lane = if bits < 64 { b.ins().ireduce(integer(bits), word) } else { word };
        b.ins().splat(vector_of(bits), lane)
    }

    /// How far a value with this step is, in each lane, from where it is in the group's first round.
    pub fn ramp(&self, b: &mut FunctionBuilder, step: i64) -> clif::Value {
        let lanes = i64::from(self.plan.lanes());
        let mut bytes = Vec::new();
        for lane in 0..lanes {
            let round = if self.plan.direction > 0 { lane } else { lanes - 1 - lane };
            bytes.extend(
                &step.wrapping_mul(round).to_le_bytes()[..self.plan.lane_bits as usize / 8],
            );
        }
        let constant = b.func.dfg.constants.insert(bytes.into());
        b.ins().vconst(vector_of(self.plan.lane_bits), constant)
    }

    pub fn give_up_if(&mut self, b: &mut FunctionBuilder, failing: clif::Value) {
        self.failures = Some(self.failures.map_or(failing, |others| b.ins().bor(others, failing)));
    }

    /// Moves what this group sends along by a lane, and fills the gap from the group before.
    pub fn receive(&mut self, b: &mut FunctionBuilder, relay: Relay, sent_before: clif::Value) {
        let bits = self.plan.lane_bits;
        let sent = self.vector(relay.sent);
        let goes_up = self.plan.direction > 0;
        let [low, high] = if goes_up { [sent_before, sent] } else { [sent, sent_before] }
            .map(|vector| recut(b, vector, 8));
        let middle_bytes = b.func.dfg.immediates.push((8..24).collect());
        let middle = b.ins().shuffle(low, high, middle_bytes);
        let mut received = recut(b, middle, 64);
        if bits < 64 {
            let sent = recut(b, sent, 64);
            let [raised, lowered] = if goes_up { [sent, received] } else { [received, sent] };
            let distance = i64::from(if goes_up { bits } else { 64 - bits });
            let raised = b.ins().ishl_imm_u(raised, distance);
            let lowered = b.ins().ushr_imm_u(lowered, 64 - distance);
            received = b.ins().bor(raised, lowered);
        }
        self.define(relay.received, recut(b, received, bits));
    }

    /// Does what is the same for every group.
    pub fn prepare(&mut self, b: &mut FunctionBuilder, block: &Block) {
        for (value, &inst) in block.iter() {
            if matches!(inst, Inst::Binary(op, ..) if op.is_float()) && self.computes(value) {
                inst.for_each_operand(|operand| {
                    if self.plan.shapes[operand.index()] == Shape::Stepping(0) {
                        self.test_exponent(b, operand);
                    }
                });
            }
            if let Some(&(factor, _)) = self.plan.reciprocals.get(&value) {
                let factor = b.ins().iconst(integer(64), factor.cast_signed());
                self.factors.insert(value, self.splat(b, factor));
            }
        }
    }

    pub fn load(&mut self, b: &mut FunctionBuilder, value: Value, (address, offset, bytes): Place) {
        let mut bits = 8 * bytes;
        let total_bits = bits * self.plan.lanes();
        let mut vector = if total_bits == VECTOR_BITS {
            b.ins().load(vector_of(bits), UNALIGNED, address, offset)
        } else {
            let part = b.ins().load(integer(total_bits), UNALIGNED, address, offset);
            let vector = b.ins().scalar_to_vector(vector_of(total_bits), part);
            recut(b, vector, bits)
        };
        while bits < self.plan.lane_bits {
            vector = b.ins().uwiden_low(vector);
            bits *= 2;
        }
        self.define(value, vector);
    }

    pub fn store(
        &mut self,
        b: &mut FunctionBuilder,
        value: Value,
        (address, offset, bytes): Place,
    ) {
        let mut stored = self.vector(value);
        if bytes * 8 < self.plan.lane_bits {
            if self.plan.lane_bits == 32 {
                stored = low_halves(b, [stored; 2]);
            }
            if bytes == 1 {
                let raised = b.ins().ishl_imm_u(stored, 8);
                let low_bytes = b.ins().ushr_imm_u(raised, 8);
                stored = b.ins().unarrow(low_bytes, low_bytes);
            }
            let parts = recut(b, stored, 8 * bytes * self.plan.lanes());
            stored = b.ins().extractlane(parts, 0);
        }
        b.ins().store(UNALIGNED, stored, address, offset);
    }

    /// The operator of a reduction, on two vectors or two words.
    pub fn combine(
        &self,
        b: &mut FunctionBuilder,
        op: BinaryOp,
        x: clif::Value,
        y: clif::Value,
    ) -> clif::Value {
        match op {
            BinaryOp::Add => b.ins().iadd(x, y),
            BinaryOp::Or => b.ins().bor(x, y),
            BinaryOp::Xor => b.ins().bxor(x, y),
            BinaryOp::Min => b.ins().umin(x, y),
            BinaryOp::Max => b.ins().umax(x, y),
            _ => unreachable!("the plan has only these operators"),
        }
    }

    pub fn compute(&mut self, b: &mut FunctionBuilder, block: &Block, value: Value) {
        let vector = match block[value] {
            Inst::Binary(op, left, right) if op.is_float() => {
                self.float(b, block, value, op, [left, right])
            }
            Inst::Binary(op, left, right) => self.binary(b, block, value, op, [left, right]),
            Inst::Choose(condition, if_so, if_not) => {
                let mask = self.masks.get(&condition).copied().unwrap_or_else(|| {
                    let condition = self.vector(condition);
                    let zero = b.ins().bxor(condition, condition);
                    b.ins().icmp(IntCC::NotEqual, condition, zero)
                });
                b.ins().bitselect(mask, self.vector(if_so), self.vector(if_not))
            }
            _ => unreachable!("the plan has no other instructions"),
        };
        self.define(value, vector);
    }

    fn binary(
        &mut self,
        b: &mut FunctionBuilder,
        block: &Block,
        value: Value,
        op: BinaryOp,
        operands: [Value; 2],
    ) -> clif::Value {
        // An operand of which no bit is demanded has not been computed, and anything will do for it.
        let any = self.vectors.get(&operands[1]).or(self.vectors.get(&operands[0])).copied();
        let [x, y] = operands.map(|operand| {
            self.vectors.get(&operand).copied().or(any).expect("an operand is demanded")
        });
        let count = block.as_constant(operands[1]).unwrap_or(0).cast_signed();
        // The machine has more signed comparisons than unsigned ones.
        let largest_signed = low_ones(self.plan.lane_bits - 1);
        let are_small =
            operands.iter().all(|operand| self.plan.facts[operand.index()].max <= largest_signed);
        let condition = match op {
            BinaryOp::And => return b.ins().band(x, y),
            BinaryOp::Sub => return b.ins().isub(x, y),
            BinaryOp::Mul => return b.ins().imul(x, y),
            BinaryOp::Shl => return b.ins().ishl_imm_u(x, count),
            BinaryOp::Shr => return b.ins().ushr_imm_u(x, count),
            BinaryOp::Div => return self.quotient(b, value, x),
            BinaryOp::Rem => {
                let quotient = self.quotient(b, value, x);
                let whole = b.ins().imul(quotient, y);
                return b.ins().isub(x, whole);
            }
            BinaryOp::Min if are_small => return b.ins().smin(x, y),
            BinaryOp::Max if are_small => return b.ins().smax(x, y),
            BinaryOp::Eq => IntCC::Equal,
            BinaryOp::Ne => IntCC::NotEqual,
            BinaryOp::Lt if are_small => IntCC::SignedLessThan,
            BinaryOp::Le if are_small => IntCC::SignedLessThanOrEqual,
            BinaryOp::Lt => IntCC::UnsignedLessThan,
            BinaryOp::Le => IntCC::UnsignedLessThanOrEqual,
            _ => return self.combine(b, op, x, y),
        };
        let mask = b.ins().icmp(condition, x, y);
        self.masks.insert(value, mask);
        b.ins().ineg(mask)
    }

    fn quotient(
        &self,
        b: &mut FunctionBuilder,
        division: Value,
        dividend: clif::Value,
    ) -> clif::Value {
        let factor = self.factors[&division];
        let shift = i64::from(self.plan.reciprocals[&division].1);
        if self.plan.lane_bits == 32 {
            let product = b.ins().imul(dividend, factor);
            return b.ins().ushr_imm_u(product, shift);
        }
        let [low, high] = [true, false].map(|is_low| {
            let [x, y] = [dividend, factor].map(|vector| {
                if is_low { b.ins().uwiden_low(vector) } else { b.ins().uwiden_high(vector) }
            });
            let product = b.ins().imul(x, y);
            b.ins().ushr_imm_u(product, shift)
        });
        // A quotient is below 2^15, so nothing saturates.
        b.ins().snarrow(low, high)
    }
}
