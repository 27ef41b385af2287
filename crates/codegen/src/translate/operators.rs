//! The binary operators.

use super::Translator;
use crate::shuffles::gather_steps;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use schrodie_ir::BinaryOp;
use schrodie_runtime::bits::low_ones;

impl Translator<'_> {
    /// `constant` is the right operand, if that is one.
    pub fn binary(
        &mut self,
        op: BinaryOp,
        (a, b): (clif::Value, clif::Value),
        constant: Option<u64>,
    ) -> clif::Value {
        let ins = self.b.ins();
        match (op, constant) {
            (BinaryOp::And, _) => ins.band(a, b),
            (BinaryOp::Or, _) => ins.bor(a, b),
            (BinaryOp::Xor, _) => ins.bxor(a, b),
            (BinaryOp::Add, _) => ins.iadd(a, b),
            (BinaryOp::Sub, _) => ins.isub(a, b),
            (BinaryOp::Mul, _) => ins.imul(a, b),
            (BinaryOp::Shl, _) => ins.ishl(a, b),
            (BinaryOp::Shr, _) => ins.ushr(a, b),
            (BinaryOp::Eq, _) => ins.icmp(IntCC::Equal, a, b),
            (BinaryOp::Ne, _) => ins.icmp(IntCC::NotEqual, a, b),
            (BinaryOp::Lt, _) => ins.icmp(IntCC::UnsignedLessThan, a, b),
            (BinaryOp::Le, _) => ins.icmp(IntCC::UnsignedLessThanOrEqual, a, b),
            (BinaryOp::Div | BinaryOp::Rem, _) => {
                // A remainder is taken from the quotient, which is often needed as well.
                let quotient = self.quotient(a, b, constant.is_some_and(|divisor| divisor != 0));
                if op == BinaryOp::Div {
                    return quotient;
                }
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
            (BinaryOp::Scatter, None) => unreachable!("the mask of a scatter is a constant"),
        }
    }

    fn quotient(
        &mut self,
        dividend: clif::Value,
        divisor: clif::Value,
        is_nonzero: bool,
    ) -> clif::Value {
        if is_nonzero {
            return self.b.ins().udiv(dividend, divisor);
        }
        let one = self.constant(1);
        let safe_divisor = self.b.ins().umax(divisor, one);
        let quotient = self.b.ins().udiv(dividend, safe_divisor);
        self.b.ins().select(divisor, quotient, divisor)
    }

    fn masked(&mut self, value: clif::Value, mask: u64) -> clif::Value {
        let mask = self.constant(mask);
        self.b.ins().band(value, mask)
    }
}
