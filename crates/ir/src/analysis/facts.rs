//! What is known about a value: its bits and its range.

use crate::{BinaryOp, Block, Element, Inst, Local, UnaryOp, Value, VariableId};
use cranelift_entity::{EntityRef, PrimaryMap};
use schrodie_runtime::RuntimeCall;
use schrodie_runtime::bits::{self, low_ones};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    /// The bits that are surely 1.
    pub ones: u64,
    /// The bits that may be 1.
    pub maybe: u64,
    pub min: u64,
    pub max: u64,
}

pub fn bit_length(value: u64) -> u32 {
    64 - value.leading_zeros()
}

impl Facts {
    pub const ANY: Self = Self { ones: 0, maybe: u64::MAX, min: 0, max: u64::MAX };

    /// Lets the bits and the range sharpen each other.
    fn new(ones: u64, maybe: u64, min: u64, max: u64) -> Self {
        let min = min.max(ones);
        let max = max.min(maybe);
        // Only code that cannot run has an empty range, and anything is true of that.
        let min = min.min(max);
        let varying = low_ones(bit_length(min ^ max));
        let maybe = maybe & (max | varying);
        Self { ones: (ones | min & !varying) & maybe, maybe, min, max }
    }

    pub fn exactly(value: u64) -> Self {
        Self { ones: value, maybe: value, min: value, max: value }
    }

    pub fn of_width(width: u32) -> Self {
        Self::bits(0, low_ones(width))
    }

    pub fn range(min: u64, max: u64) -> Self {
        Self::new(0, u64::MAX, min, max)
    }

    fn bits(ones: u64, maybe: u64) -> Self {
        Self::new(ones, maybe, 0, u64::MAX)
    }

    pub fn constant(self) -> Option<u64> {
        (self.min == self.max).then_some(self.min)
    }

    /// Whether the value holds as a condition, if that is known.
    pub fn truth(self) -> Option<bool> {
        (self.min > 0 || self.max == 0).then_some(self.min > 0)
    }

    pub fn allows(self, value: u64) -> bool {
        (self.min..=self.max).contains(&value)
            && value & !self.maybe == 0
            && value & self.ones == self.ones
    }

    /// Whether no value has both sets of facts.
    pub fn excludes(self, other: Self) -> bool {
        let clashing_bits = (self.ones & !other.maybe) | (other.ones & !self.maybe);
        self.max < other.min || other.max < self.min || clashing_bits != 0
    }

    /// What is true of a value that has one set of facts or the other.
    pub fn join(self, other: Self) -> Self {
        Self {
            ones: self.ones & other.ones,
            maybe: self.maybe | other.maybe,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// What is true of a value that has both.
    pub fn meet(self, other: Self) -> Self {
        Self::new(
            self.ones | other.ones,
            self.maybe & other.maybe,
            self.min.max(other.min),
            self.max.min(other.max),
        )
    }

    /// Facts no stronger than `grown` that cannot go on growing for long: whatever has changed since
    /// `self` goes straight to its `limit`.
    pub fn widen(self, grown: Self, limit: Self) -> Self {
        let pick =
            |field: fn(Self) -> u64| field(if field(self) == field(grown) { self } else { limit });
        Self::new(pick(|f| f.ones), pick(|f| f.maybe), pick(|f| f.min), pick(|f| f.max))
    }

    /// These facts, of a value that is not `excluded`. Only the ends of the range can show it.
    fn without(self, excluded: u64) -> Self {
        if self.constant().is_some() {
            return self;
        }
        let min = self.min + u64::from(self.min == excluded);
        let max = self.max - u64::from(self.max == excluded);
        self.meet(Self::range(min, max))
    }

    /// The facts of an instruction's value. Those of a `Get` are for the caller to supply, and
    /// `contents` is [`crate::Ir::contents`].
    pub fn of(
        inst: Inst,
        contents: &PrimaryMap<VariableId, Self>,
        operand: impl Fn(Value) -> Self,
    ) -> Self {
        match inst {
            Inst::Const(value) => Self::exactly(value),
            Inst::Unary(op, a) => Self::unary(op, operand(a)),
            Inst::Binary(op, a, b) => Self::binary(op, operand(a), operand(b)),
            Inst::Choose(condition, a, b) => match operand(condition).truth() {
                Some(holds) => operand(if holds { a } else { b }),
                None => operand(a).join(operand(b)),
            },
            Inst::Load(Element { array: variable, .. })
            | Inst::Pop(variable)
            | Inst::GetLocal(Local { variable, .. }) => contents[variable],
            Inst::Call(RuntimeCall::Chance | RuntimeCall::CatRemains, _) => Self::of_width(1),
            Inst::Call(RuntimeCall::ReadNumber, [width, ..]) => {
                Self::of_width(operand(width).max.min(64) as u32)
            }
            Inst::Call(
                RuntimeCall::ReadByte | RuntimeCall::PeekByte | RuntimeCall::ReadElement,
                _,
            ) => Self::range(0, 256),
            Inst::FrameCount | Inst::PopFrame => Self::of_width(32),
            _ => Self::ANY,
        }
    }

    fn float_and_flag() -> Self {
        Self::range(0, crate::floats::TOO_LARGE | low_ones(32))
    }

    pub fn unary(op: UnaryOp, a: Self) -> Self {
        if let Some(a) = a.constant() {
            return Self::exactly(op.apply(a));
        }
        match op {
            UnaryOp::Reverse => Self::bits(a.ones.reverse_bits(), a.maybe.reverse_bits()),
            UnaryOp::Popcount => {
                Self::range(a.ones.count_ones().into(), a.maybe.count_ones().into())
            }
            UnaryOp::LeadingZeros => Self::range(op.apply(a.max), op.apply(a.min)),
            UnaryOp::TrailingZeros if a.min > 0 => Self::range(0, a.max.ilog2().into()),
            UnaryOp::TrailingZeros => Self::range(0, 64),
            UnaryOp::FloatRoot => Self::float_and_flag(),
            UnaryOp::ToFloat => Self::of_width(32),
        }
    }

    pub fn binary(op: BinaryOp, a: Self, b: Self) -> Self {
        if let Some((a, b)) = a.constant().zip(b.constant()) {
            return Self::exactly(op.apply(a, b));
        }
        let decided = |holds: bool, fails: bool| Self::range(holds.into(), (!fails).into());
        let differ = a.excludes(b);
        // A sum or difference keeps its range if both ends wrap or neither does.
        let between = |(min, wrapped): (u64, bool), (max, also_wrapped): (u64, bool)| {
            let low_zeros = low_ones((a.maybe | b.maybe).trailing_zeros());
            let (min, max) = if wrapped == also_wrapped { (min, max) } else { (0, u64::MAX) };
            Self::new(0, !low_zeros, min, max)
        };
        match (op, b.constant()) {
            (BinaryOp::And, _) => {
                Self::new(a.ones & b.ones, a.maybe & b.maybe, 0, a.max.min(b.max))
            }
            (BinaryOp::Or, _) => {
                Self::new(a.ones | b.ones, a.maybe | b.maybe, a.min.max(b.min), u64::MAX)
            }
            (BinaryOp::Xor, _) => Self::bits(
                a.ones & !b.maybe | b.ones & !a.maybe,
                (a.maybe | b.maybe) & !(a.ones & b.ones),
            ),
            (BinaryOp::Add, _) => {
                between(a.min.overflowing_add(b.min), a.max.overflowing_add(b.max))
            }
            (BinaryOp::Sub, _) => {
                between(a.min.overflowing_sub(b.max), a.max.overflowing_sub(b.min))
            }
            (BinaryOp::Mul, _) => {
                a.max.checked_mul(b.max).map_or(Self::ANY, |max| Self::range(a.min * b.min, max))
            }
            (BinaryOp::Div, _) => Self::range(0, a.max / b.min.max(1)),
            (BinaryOp::Rem, _) => {
                Self::range(0, if b.min > 0 { a.max.min(b.max - 1) } else { a.max })
            }
            (BinaryOp::Min, _) => a.join(b).meet(Self::range(0, a.max.min(b.max))),
            (BinaryOp::Max, _) => a.join(b).meet(Self::range(a.min.max(b.min), u64::MAX)),
            (BinaryOp::Shl, Some(count)) if u64::from(a.max.leading_zeros()) >= count % 64 => {
                let [ones, maybe, min, max] =
                    [a.ones, a.maybe, a.min, a.max].map(|word| op.apply(word, count));
                Self::new(ones, maybe, min, max)
            }
            (BinaryOp::Shl | BinaryOp::Rotate32 | BinaryOp::Rotate64, Some(count)) => {
                Self::bits(op.apply(a.ones, count), op.apply(a.maybe, count))
            }
            (BinaryOp::Rotate32, None) => Self::of_width(32),
            (BinaryOp::Shr, Some(count)) => {
                let [ones, maybe, min, max] =
                    [a.ones, a.maybe, a.min, a.max].map(|word| op.apply(word, count));
                Self::new(ones, maybe, min, max)
            }
            (BinaryOp::Shr, None) => Self::range(0, a.max),
            (BinaryOp::Gather, Some(mask)) => {
                Self::bits(bits::select(a.ones, mask), bits::select(a.maybe, mask))
            }
            (BinaryOp::Gather, None) => Self::range(0, a.max.min(low_ones(b.maybe.count_ones()))),
            (BinaryOp::Scatter, Some(mask)) => {
                Self::bits(bits::deposit(a.ones, mask), bits::deposit(a.maybe, mask))
            }
            (BinaryOp::Shl | BinaryOp::Rotate64 | BinaryOp::Scatter, None) => {
                Self::range(0, if a.max == 0 { 0 } else { u64::MAX })
            }
            (
                BinaryOp::FloatAdd | BinaryOp::FloatSub | BinaryOp::FloatMul | BinaryOp::FloatDiv,
                _,
            ) => Self::float_and_flag(),
            (BinaryOp::Eq, _) => decided(false, differ),
            (BinaryOp::Ne, _) => decided(differ, false),
            (BinaryOp::Lt, _) => decided(a.max < b.min, a.min >= b.max),
            (BinaryOp::Le, _) => decided(a.max <= b.min, a.min > b.max),
        }
    }
}

/// Narrows the facts of a block's values, given whether a condition holds. Returns the earliest
/// value that may have changed.
pub fn assume(block: &Block, facts: &mut [Facts], condition: Value, holds: bool) -> Value {
    /// How many operators back from the condition its consequences are followed.
    const MAX_DEPTH: u32 = 5;
    let known = if holds { Facts::range(1, u64::MAX) } else { Facts::exactly(0) };
    let mut narrowing = Narrowing { block, facts, earliest: condition };
    narrowing.narrow(condition, known, MAX_DEPTH);
    narrowing.earliest
}

struct Narrowing<'a> {
    block: &'a Block,
    facts: &'a mut [Facts],
    earliest: Value,
}

impl Narrowing<'_> {
    /// Adds to what is known of a value, and then to what is known of its operands.
    fn narrow(&mut self, value: Value, known: Facts, depth: u32) {
        let result = self.facts[value.index()].meet(known);
        if result == self.facts[value.index()] || matches!(self.block[value], Inst::Const(_)) {
            return;
        }
        self.facts[value.index()] = result;
        self.earliest = self.earliest.min(value);
        let Some(depth) = depth.checked_sub(1) else { return };
        match self.block[value] {
            Inst::Binary(op, a, b) => {
                let [of_a, of_b] =
                    operand_facts(op, result, self.facts[a.index()], self.facts[b.index()]);
                self.narrow(a, of_a, depth);
                self.narrow(b, of_b, depth);
            }
            Inst::Choose(condition, a, b) => {
                if result.excludes(self.facts[a.index()]) {
                    self.narrow(condition, Facts::exactly(0), depth);
                } else if result.excludes(self.facts[b.index()]) {
                    self.narrow(condition, Facts::range(1, u64::MAX), depth);
                }
            }
            _ => {}
        }
    }
}

/// What an operator's result says about its operands, of which `a` and `b` are known already.
pub fn operand_facts(op: BinaryOp, result: Facts, a: Facts, b: Facts) -> [Facts; 2] {
    // For a low operand that is at least `gap` below a high one.
    let ordered = |low: Facts, high: Facts, gap: u64| {
        [
            Facts::range(0, high.max.saturating_sub(gap)),
            Facts::range(low.min.saturating_add(gap), u64::MAX),
        ]
    };
    let swapped = |[first, second]: [Facts; 2]| [second, first];
    match (op, result.truth(), b.constant()) {
        (BinaryOp::Eq, Some(true), _) | (BinaryOp::Ne, Some(false), _) => [b, a],
        (BinaryOp::Eq | BinaryOp::Ne, Some(_), Some(constant)) => [a.without(constant), b],
        (BinaryOp::Lt, Some(true), _) => ordered(a, b, 1),
        (BinaryOp::Le, Some(true), _) => ordered(a, b, 0),
        (BinaryOp::Lt, Some(false), _) => swapped(ordered(b, a, 0)),
        (BinaryOp::Le, Some(false), _) => swapped(ordered(b, a, 1)),
        (BinaryOp::And, _, _) => {
            // A 0 in the result is the fault of one operand wherever the other has a 1.
            let given = |other: Facts| {
                Facts::new(result.ones, result.maybe | !other.ones, result.min, u64::MAX)
            };
            [given(b), given(a)]
        }
        (BinaryOp::Or, _, _) => [Facts::new(0, result.maybe, 0, result.max); 2],
        (BinaryOp::Xor, _, Some(_)) => [Facts::binary(BinaryOp::Xor, result, b), b],
        (BinaryOp::Add, _, Some(_)) => [Facts::binary(BinaryOp::Sub, result, b), b],
        (BinaryOp::Sub, _, Some(_)) => [Facts::binary(BinaryOp::Add, result, b), b],
        _ => [a, b],
    }
}

/// The cases of a switch that an index with these facts can take. The last case takes the rest.
pub fn possible_cases(index: Facts, case_count: usize) -> Vec<usize> {
    let last = case_count - 1;
    let listed = (0..last).filter(|&case| index.allows(case as u64));
    listed.chain((index.max >= last as u64).then_some(last)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facts_hold_for_every_value_that_they_were_made_from() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut pair = || {
            let base = random.u64(..) >> random.u32(..64);
            let base = if random.bool() { base } else { !base };
            [base, if random.bool() { base } else { base ^ random.u64(..) >> random.u32(..64) }]
        };
        for _ in 0..20_000 {
            let a = pair();
            let b = pair();
            let [about_a, about_b] = [a, b].map(|[x, y]| Facts::exactly(x).join(Facts::exactly(y)));
            for &op in BinaryOp::ALL {
                let facts = Facts::binary(op, about_a, about_b);
                for (x, y) in a.into_iter().flat_map(|x| b.map(|y| (x, y))) {
                    assert!(
                        facts.allows(op.apply(x, y)),
                        "{op:?} {x:#x} {y:#x} against {facts:x?}"
                    );
                    let result = Facts::exactly(op.apply(x, y));
                    let [of_a, of_b] = operand_facts(op, result, about_a, about_b);
                    assert!(of_a.allows(x) && of_b.allows(y), "{op:?} {x:#x} {y:#x} backward");
                }
            }
        }
    }
}
