//! The binary operators.

use super::Translator;
use crate::reciprocal::Reciprocal;
use crate::shuffles::gather_steps;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use cranelift_entity::EntityRef;
use schrodie_ir::analysis::bit_length;
use schrodie_ir::{BinaryOp, Block, Value};
use schrodie_runtime::bits::low_ones;

impl Translator<'_> {
    pub fn binary(
        &mut self,
        block: &Block,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> clif::Value {
        if let Some(half) = self.in_32_bits(block, op, left, right) {
            return half;
        }
        let [a, b] = [left, right].map(|value| self.values[value.index()]);
        if op.is_float() {
            return self.float(block, op, [left, right]);
        }
        let is_logical = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        // Two comparisons are combined as they are.
        let [a, b] = if is_logical && self.b.func.dfg.value_type(a) == self.b.func.dfg.value_type(b)
        {
            [a, b]
        } else {
            [self.widened(a), self.widened(b)]
        };
        let ins = self.b.ins();
        match (op, block.as_constant(right)) {
            // Unlike a mask, an extension can leave its operand where it is.
            (BinaryOp::And, Some(mask @ (0xFF | 0xFFFF | 0xFFFF_FFFF))) => {
                let low = self.sized(left, mask.count_ones());
                let masked = self.widened(low);
                // This is how a float is parted from its flag.
                if let Some(&single) = self.singles.get(&a).filter(|_| mask == 0xFFFF_FFFF) {
                    self.singles.insert(masked, single);
                }
                masked
            }
            (BinaryOp::Xor, Some(u64::MAX)) => ins.bnot(a),
            // And so can an addition.
            (BinaryOp::Sub, Some(term)) => ins.iadd_imm_s(a, term.cast_signed().wrapping_neg()),
            (BinaryOp::Sub, _) if block.as_constant(left) == Some(0) => ins.ineg(b),
            (BinaryOp::And, _) => ins.band(a, b),
            (BinaryOp::Or, _) => ins.bor(a, b),
            (BinaryOp::Xor, _) => ins.bxor(a, b),
            (BinaryOp::Add, _) => ins.iadd(a, b),
            (BinaryOp::Sub, _) => ins.isub(a, b),
            (BinaryOp::Mul, factor) => self.product(a, b, factor),
            (BinaryOp::Shl, _) => ins.ishl(a, b),
            (BinaryOp::Shr, _) => ins.ushr(a, b),
            (BinaryOp::Rotate32, _) => {
                let low = self.sized(left, 32);
                self.b.ins().rotr(low, b)
            }
            (BinaryOp::Rotate64, _) => ins.rotr(a, b),
            (BinaryOp::Min, _) => ins.umin(a, b),
            (BinaryOp::Max, _) => ins.umax(a, b),
            (BinaryOp::Eq, _) => ins.icmp(IntCC::Equal, a, b),
            (BinaryOp::Ne, _) => ins.icmp(IntCC::NotEqual, a, b),
            (BinaryOp::Lt, _) => ins.icmp(IntCC::UnsignedLessThan, a, b),
            (BinaryOp::Le, _) => ins.icmp(IntCC::UnsignedLessThanOrEqual, a, b),
            (BinaryOp::Div, _) => self.quotient(left, right),
            (BinaryOp::Rem, _) if !self.has_cheap_quotient(left, right) => {
                self.divide(op, left, right)
            }
            (BinaryOp::Rem, _) => {
                let quotient = self.quotient(left, right);
                let whole = self.b.ins().imul(quotient, b);
                self.b.ins().isub(a, whole)
            }
            (BinaryOp::Gather, Some(mask)) => {
                gather_steps(mask).fold(self.masked(a, mask), |bits, (moved, distance)| {
                    let moving = self.masked(bits, moved);
                    let staying = self.b.ins().bxor(bits, moving);
                    let arrived = self.b.ins().ushr_imm_u(moving, i64::from(distance));
                    self.b.ins().bor(staying, arrived)
                })
            }
            (BinaryOp::Scatter, Some(mask)) => gather_steps(mask).rfold(
                self.masked(a, low_ones(mask.count_ones())),
                |bits, (moved, distance)| {
                    let moving = self.masked(bits, moved >> distance);
                    let staying = self.b.ins().bxor(bits, moving);
                    let arrived = self.b.ins().ishl_imm_u(moving, i64::from(distance));
                    self.b.ins().bor(staying, arrived)
                },
            ),
            (BinaryOp::Gather, None) => {
                let select = self.import(self.layout.select);
                let call = self.b.ins().call(select, &[a, b]);
                self.b.inst_results(call)[0]
            }
            _ => unreachable!("floats are done, and the mask of a scatter is a constant"),
        }
    }

    /// The operator on the low halves, if no more of its result is demanded. The machine clears the
    /// high half for nothing, so a mask of 32 bits that follows costs no instruction.
    fn in_32_bits(
        &mut self,
        block: &Block,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Option<clif::Value> {
        use BinaryOp::{Add, And, Mul, Or, Shl, Shr, Sub, Xor};
        let wanted = self.demanded();
        let constant = block.as_constant(right);
        if op == And && constant.is_some_and(|mask| wanted & !mask == 0) {
            return Some(self.values[left.index()]);
        }
        let suits = match (op, constant) {
            (And, Some(0xFF | 0xFFFF | 0xFFFF_FFFF)) => false,
            (Add | Sub | Mul | And | Or | Xor, _) | (Shl, Some(..32)) => wanted <= u32::MAX.into(),
            (Shr, Some(count @ ..32)) => wanted <= u64::from(u32::MAX) >> count,
            _ => false,
        };
        if !suits {
            return None;
        }
        let a = self.sized(left, 32);
        let b = self.sized(right, 32);
        let ins = self.b.ins();
        Some(match (op, constant) {
            (Add, _) => ins.iadd(a, b),
            (Sub, Some(term)) => ins.iadd_imm_s(a, i64::from((term as i32).wrapping_neg())),
            (Sub, _) => ins.isub(a, b),
            (Mul, _) => self.product(a, b, constant.map(|factor| factor & low_ones(32))),
            (And, _) => ins.band(a, b),
            (Or, _) => ins.bor(a, b),
            (Xor, Some(0xFFFF_FFFF)) => ins.bnot(a),
            (Xor, _) => ins.bxor(a, b),
            (Shl, _) => ins.ishl(a, b),
            _ => ins.ushr(a, b),
        })
    }

    /// `factor` is `b`, if that is a constant.
    fn product(&mut self, a: clif::Value, b: clif::Value, factor: Option<u64>) -> clif::Value {
        match factor {
            Some(factor) if factor.is_power_of_two() => {
                self.b.ins().ishl_imm_u(a, i64::from(factor.ilog2()))
            }
            // The machine shifts and adds in one instruction, which is faster than a multiplication.
            Some(factor @ (3 | 5 | 9)) => self.indexed(a, a, factor as u32 - 1),
            _ => self.b.ins().imul(a, b),
        }
    }

    /// Whether it is known already, or takes only a multiplication.
    fn has_cheap_quotient(&self, dividend: Value, divisor: Value) -> bool {
        self.quotients.contains_key(&(dividend, divisor))
            || self.facts[divisor.index()].constant().is_some()
    }

    fn quotient(&mut self, dividend: Value, divisor: Value) -> clif::Value {
        if let Some(&known) = self.quotients.get(&(dividend, divisor)) {
            return known;
        }
        let a = self.word(dividend);
        let quotient = match self.facts[divisor.index()].constant() {
            Some(0) => self.constant(0),
            Some(divisor) => {
                let bits = bit_length(self.facts[dividend.index()].max);
                self.multiply(a, Reciprocal::of(divisor, bits))
            }
            None => self.divide(BinaryOp::Div, dividend, divisor),
        };
        self.quotients.insert((dividend, divisor), quotient);
        quotient
    }

    fn multiply(&mut self, a: clif::Value, reciprocal: Reciprocal) -> clif::Value {
        let (Reciprocal::Low { factor, shift }
        | Reciprocal::High { factor, shift }
        | Reciprocal::Wide { factor, shift }) = reciprocal;
        let factor = self.constant(factor);
        let product = match reciprocal {
            Reciprocal::Low { factor: 1, .. } => a,
            Reciprocal::Low { .. } => self.b.ins().imul(a, factor),
            Reciprocal::High { .. } => self.b.ins().umulhi(a, factor),
            Reciprocal::Wide { .. } => {
                let high = self.b.ins().umulhi(a, factor);
                let rest = self.b.ins().isub(a, high);
                let half = self.b.ins().ushr_imm_u(rest, 1);
                self.b.ins().iadd(half, high)
            }
        };
        self.b.ins().ushr_imm_u(product, i64::from(shift))
    }

    /// The quotient or the remainder, by the machine's division.
    fn divide(&mut self, op: BinaryOp, dividend: Value, divisor: Value) -> clif::Value {
        let mut a = self.word(dividend);
        let mut b = self.word(divisor);
        // Many processors divide 32 bits several times as fast as 64.
        if self.fits_32_bits(dividend) && self.fits_32_bits(divisor) {
            a = self.b.ins().ireduce(I32, a);
            b = self.b.ins().ireduce(I32, b);
        }
        let by_machine = |this: &mut Self| match op {
            BinaryOp::Div => this.b.ins().udiv(a, b),
            _ => this.b.ins().urem(a, b),
        };
        if self.facts[divisor.index()].min > 0 {
            let result = by_machine(self);
            return self.widened(result);
        }
        // A branch round the division is predicted, where a choice of divisor would delay it.
        let by_zero = if op == BinaryOp::Div { b } else { a };
        let done = self.b.create_block();
        let result = self.b.append_block_param(done, self.b.func.dfg.value_type(a));
        let is_zero = self.b.ins().icmp_imm_u(IntCC::Equal, b, 0);
        self.rarely(is_zero, |this| {
            this.b.ins().jump(done, &[by_zero.into()]);
        });
        let usual = by_machine(self);
        self.b.ins().jump(done, &[usual.into()]);
        self.b.switch_to_block(done);
        self.b.seal_block(done);
        self.widened(result)
    }

    pub fn masked(&mut self, value: clif::Value, mask: u64) -> clif::Value {
        let mask = self.constant(mask);
        self.b.ins().band(value, mask)
    }
}
