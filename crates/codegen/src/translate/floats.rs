//! The floating-point operators.
//!
//! The library's floats are IEEE singles, except at the lowest and the highest exponent. So each
//! operator is the machine's own, with a test that sends the rare other cases to a cold block:
//!
//! ```text
//! r = fmul a, b
//! if the exponent of r is not from 28 to 254:
//!     r = the same in doubles, as in `schrodie_ir::floats`
//! ```
//!
//! The result is kept both as a word and in a floating-point register, and so is a slot that a loop
//! holds. The next operator uses the register, so a chain of them waits neither for the tests nor for
//! moves between the two. Such a register is *screened*: in place of a float that is tiny but not 0,
//! it has a NaN. Any result of that fails the test, and the cold block works from the words.
//!
//! A result that only feeds other operators is *deferred*, with no test and no word, if it cannot
//! be tiny. If it is too large it is an infinity, and makes a later test fail. That test's cold block
//! then does the deferred operators too.

use super::Translator;
use crate::cells::Cell;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use cranelift_entity::EntityRef;
use cranelift_frontend::{FunctionBuilder, Variable};
use schrodie_ir::{BinaryOp, Block, Inst, UnaryOp, Value};

/// The machine takes this exponent for an infinity. Any result of one has it too, or else has 0.
const HIGHEST_EXPONENT: u32 = 255;
/// A float with a lower exponent is tiny. The machine misreads only those with the exponent 0. But a
/// sum that is not tiny has an operand next to which those are under a quarter of the last place, so
/// the operands of a tested sum need no screening.
const LOWEST_EXPONENT: u32 = 28;

/// A float's *grain* is a power of two of which it is a multiple. This is that of any screened one.
const SCREENED_GRAIN: i32 = LOWEST_EXPONENT as i32 - 127 - 23;
/// A result with at least this grain is 0, or has an exponent that the machine gets right.
const LOWEST_GRAIN: i32 = 2 - 127;
/// A deferred operator is written again in the cold block of each test that depends on it.
const MAX_DEFERRED: u32 = 8;

/// A float in a floating-point register.
#[derive(Clone, Copy)]
pub struct Single {
    value: clif::Value,
    grain: i32,
    /// How many operators a cold block has to do to get its word.
    deferred: u32,
}

impl Single {
    pub fn screened(value: clif::Value) -> Self {
        Self { value, grain: SCREENED_GRAIN, deferred: 0 }
    }
}

/// For each value of a block, whether anything but a floating-point operator uses it.
pub fn used_as_words(block: &Block) -> Vec<bool> {
    let mut is_word = vec![false; block.insts.len()];
    for (_, &inst) in block.iter() {
        if !matches!(inst, Inst::Binary(op, ..) if op.is_float()) {
            inst.for_each_operand(|operand| is_word[operand.index()] = true);
        }
    }
    if let Some(operand) = block.exit.operand() {
        is_word[operand.index()] = true;
    }
    is_word
}

impl Translator<'_> {
    pub fn declare_float_registers(&mut self) {
        for block in self.chunk.blocks.iter().map(|&id| &self.layout.ir.blocks[id]) {
            for (_, &inst) in block.iter() {
                let Inst::Binary(op, a, b) = inst else { continue };
                for operand in [a, b].into_iter().filter(|_| op.is_float()) {
                    if let Inst::Get(slot) = block[operand] {
                        self.float_registers.entry(slot).or_insert_with(|| self.b.declare_var(F32));
                    }
                }
            }
        }
    }

    pub fn float_register(&self, cell: Cell) -> Option<Variable> {
        let Cell::Slot(slot) = cell else { return None };
        self.float_registers.get(&slot).copied()
    }

    /// The instruction that is being translated. The value of a deferred one is its register.
    pub fn float(&mut self, block: &Block, op: BinaryOp, operands: [Value; 2]) -> clif::Value {
        let words = operands.map(|operand| self.values[operand.index()]);
        let known = words.map(|word| self.known_single(word));
        let is_sum = matches!(op, BinaryOp::FloatAdd | BinaryOp::FloatSub);
        let [a, b] = [0, 1].map(|side| match known[side] {
            Some(single) => single.value,
            None if is_sum => self.unscreened(words[side]),
            None => self.screened(words[side]),
        });
        let value = machine_float(&mut self.b, op, a, b);
        if let [Some(a), Some(b)] = known
            && op != BinaryOp::FloatDiv
        {
            let grain = if is_sum { a.grain.min(b.grain) } else { a.grain + b.grain };
            let single = Single { value, grain, deferred: 1 + a.deferred + b.deferred };
            if self.can_defer(single) {
                self.singles.insert(value, single);
                return value;
            }
        }
        self.tested(block, value, op, operands)
    }

    fn can_defer(&self, single: Single) -> bool {
        !self.is_used_as_word[self.values.len()]
            && single.grain >= LOWEST_GRAIN
            && single.deferred <= MAX_DEFERRED
    }

    fn tested(
        &mut self,
        block: &Block,
        single: clif::Value,
        op: BinaryOp,
        operands: [Value; 2],
    ) -> clif::Value {
        let unusual = self.b.create_block();
        let done = self.b.create_block();
        // Doubling drops the sign, and leaves the exponent in the top byte.
        let bits = self.bitcast(I32, single);
        let doubled = self.b.ins().iadd(bits, bits);
        let above_lowest = self.b.ins().iadd_imm_s(doubled, -i64::from(LOWEST_EXPONENT << 24));
        let range = i64::from((HIGHEST_EXPONENT - LOWEST_EXPONENT) << 24);
        let is_usual = self.b.ins().icmp_imm_u(IntCC::UnsignedLessThan, above_lowest, range);
        // Few programs look at the flag, which is in the high half.
        let has_flag = self.demanded() > u32::MAX.into();
        let word = if has_flag { self.widened(bits) } else { bits };
        self.b.ins().brif(is_usual, done, &[word.into(), single.into()], unusual, &[]);

        self.start_cold_block(unusual);
        let words = operands.map(|operand| self.exact_word(block, operand));
        let word = self.through_doubles(op, words);
        let word = if has_flag { word } else { self.low_half(word) };
        let single = self.screened(word);
        self.b.ins().jump(done, &[word.into(), single.into()]);

        let word = self.b.append_block_param(done, if has_flag { I64 } else { I32 });
        let single = self.b.append_block_param(done, F32);
        self.b.switch_to_block(done);
        self.b.seal_block(done);
        self.singles.insert(word, Single::screened(single));
        word
    }

    /// An operand's word, for a cold block. One that was deferred is computed now.
    fn exact_word(&mut self, block: &Block, operand: Value) -> clif::Value {
        let value = self.values[operand.index()];
        let is_deferred = self.b.func.dfg.value_type(value) == F32;
        match block[operand] {
            Inst::Binary(op, a, b) if is_deferred => {
                let words = [a, b].map(|operand| self.exact_word(block, operand));
                self.through_doubles(op, words)
            }
            Inst::Unary(UnaryOp::ToFloat, integer) if is_deferred => {
                let integer = self.sized(integer, 32);
                let single = self.b.ins().fcvt_from_sint(F32, integer);
                let bits = self.bitcast(I32, single);
                self.widened(bits)
            }
            _ => self.sized(operand, 64),
        }
    }

    /// Every result has an ordinary exponent, so this needs no test.
    pub fn float_of_integer(&mut self, integer: Value) -> clif::Value {
        let integer = self.sized(integer, 32);
        let value = self.b.ins().fcvt_from_sint(F32, integer);
        let single = Single { value, grain: 0, deferred: 0 };
        let word = if self.can_defer(single) { value } else { self.bitcast(I32, value) };
        self.singles.insert(word, single);
        word
    }

    /// The register that has a word already, or that takes only a constant.
    fn known_single(&mut self, word: clif::Value) -> Option<Single> {
        if let Some(&single) = self.singles.get(&word) {
            return Some(single);
        }
        let dfg = &self.b.func.dfg;
        let clif::InstructionData::UnaryImm { imm, .. } = dfg.insts[dfg.value_def(word).inst()?]
        else {
            return None;
        };
        let bits = imm.bits() as u32;
        let exponent = bits << 1 >> 24;
        if exponent < LOWEST_EXPONENT {
            let single = if bits << 1 == 0 { 0.0 } else { f32::NAN };
            return Some(Single::screened(self.b.ins().f32const(single)));
        }
        let lowest_one = (bits | 1 << 23).trailing_zeros();
        let grain = (exponent + lowest_one) as i32 - 127 - 23;
        Some(Single { value: self.b.ins().f32const(f32::from_bits(bits)), grain, deferred: 0 })
    }

    pub fn screened(&mut self, word: clif::Value) -> clif::Value {
        if let Some(single) = self.known_single(word) {
            return single.value;
        }
        // Doubling drops the sign. A zero is not tiny, so that wraps out of the range.
        let low = self.low_half(word);
        let doubled = self.b.ins().iadd(low, low);
        let above_zero = self.b.ins().iadd_imm_s(doubled, -1);
        let limit = i64::from(LOWEST_EXPONENT << 24) - 1;
        let is_tiny = self.b.ins().icmp_imm_u(IntCC::UnsignedLessThan, above_zero, limit);
        let nan = self.b.ins().iconst(I32, i64::from(f32::NAN.to_bits()));
        let bits = self.b.ins().select(is_tiny, nan, low);
        self.bitcast(F32, bits)
    }

    fn unscreened(&mut self, word: clif::Value) -> clif::Value {
        let low = self.low_half(word);
        self.bitcast(F32, low)
    }

    fn low_half(&mut self, value: clif::Value) -> clif::Value {
        if self.b.func.dfg.value_type(value) == I32 {
            return value;
        }
        let word = self.widened(value);
        self.b.ins().ireduce(I32, word)
    }

    pub fn bitcast(&mut self, to: clif::Type, value: clif::Value) -> clif::Value {
        self.b.ins().bitcast(to, MemFlagsData::new(), value)
    }
}

pub fn machine_float(
    b: &mut FunctionBuilder,
    op: BinaryOp,
    x: clif::Value,
    y: clif::Value,
) -> clif::Value {
    match op {
        BinaryOp::FloatAdd => b.ins().fadd(x, y),
        BinaryOp::FloatSub => b.ins().fsub(x, y),
        BinaryOp::FloatMul => b.ins().fmul(x, y),
        _ => b.ins().fdiv(x, y),
    }
}
