//! The floating-point operators.
//!
//! The library's floats are IEEE singles, except at the lowest and the highest exponent. So each
//! operator is the machine's own, with tests that send the rare other cases to a cold block:
//!
//! ```text
//! r = fmul a, b
//! if a or b has the exponent 0, or that of r is not from 2 to 254:
//!     r = the same in doubles, as in `schrodie_ir::floats`
//! ```
//!
//! The result is kept both as a word and in a floating-point register. The next operator in the block
//! uses the register, so a chain of them waits neither for the tests nor for moves between the two.

use super::Translator;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use schrodie_ir::BinaryOp;
use schrodie_ir::floats::{EXTRA_BIAS, EXTRA_BITS, SIGN, TOO_LARGE, TOO_SMALL};

const EXPONENT: i64 = 0xFF << 23;
/// The machine takes this exponent for an infinity. Any result of one has it too, or else has 0.
const HIGHEST_EXPONENT: i64 = 255;
/// A result with the exponent 1 may have been rounded up from where the machine has fewer digits.
const LOWEST_FOR_PRODUCT: i64 = 2;
/// The machine misreads an operand with the exponent 0. But a sum this large has another operand
/// with an exponent of at least 27, and next to that the small one is under a quarter of the last place.
const LOWEST_FOR_SUM: i64 = 28;

impl Translator<'_> {
    pub fn float(&mut self, op: BinaryOp, words: [clif::Value; 2]) -> clif::Value {
        let [a, b] = words.map(|word| self.as_single(word));
        let single = self.machine_float(op, a, b);
        let bits = self.bitcast(I32, single);
        let unusual = self.b.create_block();
        let done = self.b.create_block();

        let is_sum = matches!(op, BinaryOp::FloatAdd | BinaryOp::FloatSub);
        if !is_sum {
            for word in words {
                let low = self.b.ins().ireduce(I32, word);
                let exponent = self.b.ins().band_imm_u(low, EXPONENT);
                let usual = self.b.create_block();
                self.b.ins().brif(exponent, usual, &[], unusual, &[]);
                self.b.switch_to_block(usual);
                self.b.seal_block(usual);
            }
        }
        // Doubling drops the sign, and leaves the exponent in the top byte.
        let lowest = if is_sum { LOWEST_FOR_SUM } else { LOWEST_FOR_PRODUCT };
        let doubled = self.b.ins().iadd(bits, bits);
        let above_lowest = self.b.ins().iadd_imm_s(doubled, -(lowest << 24));
        let range = (HIGHEST_EXPONENT - lowest) << 24;
        let is_usual = self.b.ins().icmp_imm_u(IntCC::UnsignedLessThan, above_lowest, range);
        let word = self.b.ins().uextend(I64, bits);
        self.b.ins().brif(is_usual, done, &[word.into(), single.into()], unusual, &[]);

        self.start_cold_block(unusual);
        let word = self.through_doubles(op, words);
        let single = self.as_single(word);
        self.b.ins().jump(done, &[word.into(), single.into()]);

        let word = self.b.append_block_param(done, I64);
        let single = self.b.append_block_param(done, F32);
        self.b.switch_to_block(done);
        self.b.seal_block(done);
        self.singles.insert(word, single);
        word
    }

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

    /// Every result has an ordinary exponent, so this needs no test.
    pub fn float_of_integer(&mut self, word: clif::Value) -> clif::Value {
        let integer = self.b.ins().ireduce(I32, word);
        let single = self.b.ins().fcvt_from_sint(F32, integer);
        let bits = self.bitcast(I32, single);
        let word = self.b.ins().uextend(I64, bits);
        self.singles.insert(word, single);
        word
    }

    fn as_single(&mut self, word: clif::Value) -> clif::Value {
        if let Some(&single) = self.singles.get(&word) {
            return single;
        }
        let low = self.b.ins().ireduce(I32, word);
        self.bitcast(F32, low)
    }

    fn bitcast(&mut self, to: clif::Type, value: clif::Value) -> clif::Value {
        self.b.ins().bitcast(to, MemFlagsData::new(), value)
    }

    fn machine_float(&mut self, op: BinaryOp, a: clif::Value, b: clif::Value) -> clif::Value {
        match op {
            BinaryOp::FloatAdd => self.b.ins().fadd(a, b),
            BinaryOp::FloatSub => self.b.ins().fsub(a, b),
            BinaryOp::FloatMul => self.b.ins().fmul(a, b),
            _ => self.b.ins().fdiv(a, b),
        }
    }

    fn through_doubles(&mut self, op: BinaryOp, words: [clif::Value; 2]) -> clif::Value {
        let [a, b] = words.map(|word| self.widen(word));
        let double = self.machine_float(op, a, b);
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
