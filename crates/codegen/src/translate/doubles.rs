//! Floats by way of doubles, which is exact for every operand. `schrodie_ir::floats` says why.

use super::Translator;
use super::floats::machine_float;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use schrodie_ir::BinaryOp;
use schrodie_ir::floats::{EXTRA_BIAS, EXTRA_BITS, SIGN, TOO_LARGE, TOO_SMALL};

impl Translator<'_> {
    /// A root takes long enough that it always goes through doubles.
    pub fn float_root(&mut self, word: clif::Value) -> clif::Value {
        let operand = self.widen(word);
        let root = self.b.ins().sqrt(operand);
        let result = self.narrow(root);
        let low = self.masked(word, u32::MAX.into());
        // The sign alone is a zero, and no negative.
        let is_negative =
            self.b.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, low, SIGN.cast_signed());
        let refusal = self.constant(TOO_LARGE);
        self.b.ins().select(is_negative, refusal, result)
    }

    pub fn through_doubles(&mut self, op: BinaryOp, words: [clif::Value; 2]) -> clif::Value {
        let [a, b] = words.map(|word| self.widen(word));
        let double = machine_float(&mut self.b, op, a, b);
        let result = self.narrow(double);
        if op != BinaryOp::FloatDiv {
            return result;
        }
        let divisor = self.masked(words[1], SIGN - 1);
        let refusal = self.constant(TOO_LARGE);
        self.b.ins().select(divisor, result, refusal)
    }

    fn widen(&mut self, word: clif::Value) -> clif::Value {
        let magnitude = self.masked(word, SIGN - 1);
        let biased = self.b.ins().iadd_imm_s(magnitude, EXTRA_BIAS.cast_signed());
        let wide = self.b.ins().ishl_imm_u(biased, i64::from(EXTRA_BITS));
        let wide = self.b.ins().select(magnitude, wide, magnitude);
        let sign = self.masked(word, SIGN);
        let sign = self.b.ins().ishl_imm_u(sign, 32);
        let bits = self.b.ins().bor(sign, wide);
        self.bitcast(F64, bits)
    }

    fn narrow(&mut self, double: clif::Value) -> clif::Value {
        let bits = self.bitcast(I64, double);
        let wide = self.masked(bits, u64::MAX >> 1);
        let truncated = self.b.ins().ushr_imm_u(wide, i64::from(EXTRA_BITS));
        let is_odd = self.masked(truncated, 1);
        let raised = self.b.ins().iadd_imm_s(wide, (1 << (EXTRA_BITS - 1)) - 1);
        let raised = self.b.ins().iadd(raised, is_odd);
        let rounded = self.b.ins().ushr_imm_u(raised, i64::from(EXTRA_BITS));
        let unwrapped = self.b.ins().iadd_imm_s(rounded, -EXTRA_BIAS.cast_signed());

        let magnitude = self.masked(unwrapped, SIGN - 1);
        let high = self.b.ins().ushr_imm_u(bits, 32);
        let sign = self.masked(high, SIGN);
        let signed = self.b.ins().bor(sign, magnitude);
        let float = self.b.ins().select(magnitude, signed, magnitude);

        let [fits, too_small, too_large] =
            [0, TOO_SMALL, TOO_LARGE].map(|flag| self.constant(flag));
        let is_negative = self.b.ins().icmp_imm_s(IntCC::SignedLessThan, unwrapped, 0);
        let misfit = self.b.ins().select(is_negative, too_small, too_large);
        let excess = self.b.ins().ushr_imm_u(unwrapped, 31);
        let flag = self.b.ins().select(excess, misfit, fits);
        let result = self.b.ins().bor(flag, float);
        self.b.ins().select(wide, result, wide)
    }
}
