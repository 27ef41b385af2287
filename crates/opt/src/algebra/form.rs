//! A value as bitwise operators over words whose every bit is traced to its source.
//!
//! Moving bits commutes with bitwise operators, so shifts, mingles and selects sink to the leaves,
//! where they compose, and mostly cancel.

use schrodie_ir::analysis::Facts;
use schrodie_ir::{BinaryOp, Value};
use std::array;
use std::rc::Rc;

/// A constant, or one bit of a value. The lowest bit of the code inverts it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Wire(u32);

impl Wire {
    /// The values that a wire can name.
    pub const MAX_VALUES: usize = 1 << 24;
    const ZERO: Self = Self(0);
    const ONE: Self = Self(1);

    fn new(value: Value, bit: u32) -> Self {
        Self((value.as_u32() + 1) << 7 | bit << 1)
    }

    /// The value and the bit that it comes from, unless it is a constant.
    pub fn source(self) -> Option<(Value, u32)> {
        (self.0 >> 7).checked_sub(1).map(|value| (Value::from_u32(value), self.0 >> 1 & 63))
    }

    /// A constant 1 is an inverted 0.
    pub fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    fn inverted(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The result of an operator, if that is a single wire.
    fn combine(op: BinaryOp, a: Self, b: Self) -> Option<Self> {
        let (a, b) = if a.source().is_none() { (b, a) } else { (a, b) };
        Some(match (op, b) {
            (BinaryOp::And, Self::ONE) | (BinaryOp::Or | BinaryOp::Xor, Self::ZERO) => a,
            (BinaryOp::And, Self::ZERO) | (BinaryOp::Or, Self::ONE) => b,
            (BinaryOp::Xor, Self::ONE) => a.inverted(),
            _ if a.source() != b.source() => return None,
            (BinaryOp::Xor, _) => Self(a.0 ^ b.0),
            _ if a == b => a,
            _ => Self((op == BinaryOp::Or).into()),
        })
    }
}

/// For each bit of a result, the bit of the operand that goes there. The others are 0.
pub type Routing = [Option<u8>; 64];

#[derive(Clone)]
pub enum Form {
    Word(Rc<[Wire; 64]>),
    /// The operator is `And`, `Or` or `Xor`.
    Bitwise(BinaryOp, Rc<[Form; 2]>),
}

impl Form {
    /// A value about which only its facts are known.
    pub fn opaque(value: Value, facts: Facts) -> Self {
        Self::word(|bit| match (facts.ones >> bit & 1, facts.maybe >> bit & 1) {
            (1, _) => Wire::ONE,
            (_, 0) => Wire::ZERO,
            _ => Wire::new(value, bit as u32),
        })
    }

    fn word(wire: impl FnMut(usize) -> Wire) -> Self {
        Self::Word(Rc::new(array::from_fn(wire)))
    }

    pub fn word_count(&self) -> usize {
        match self {
            Self::Word(_) => 1,
            Self::Bitwise(_, operands) => operands.iter().map(Self::word_count).sum(),
        }
    }

    /// The positions at which some leaf is not 0.
    pub fn support(&self) -> u64 {
        match self {
            Self::Word(wires) => {
                wires.iter().rfold(0, |mask, &wire| mask << 1 | u64::from(wire != Wire::ZERO))
            }
            Self::Bitwise(_, operands) => operands[0].support() | operands[1].support(),
        }
    }

    pub fn route(&self, routing: &Routing) -> Self {
        match self {
            Self::Word(wires) => {
                Self::word(|bit| routing[bit].map_or(Wire::ZERO, |from| wires[usize::from(from)]))
            }
            Self::Bitwise(op, operands) => {
                Self::bitwise(*op, operands[0].route(routing), operands[1].route(routing))
            }
        }
    }

    pub fn bitwise(op: BinaryOp, a: Self, b: Self) -> Self {
        match (&a, &b) {
            // The same operator on separate bits, as when wide words are handled in halves.
            (Self::Bitwise(inner, left), Self::Bitwise(other, right))
                if op != BinaryOp::And && inner == other && a.support() & b.support() == 0 =>
            {
                let joined = |side: usize| {
                    Self::bitwise(BinaryOp::Or, left[side].clone(), right[side].clone())
                };
                Self::pair(*inner, joined(0), joined(1))
            }
            _ => Self::pair(op, a, b),
        }
    }

    /// [`Self::bitwise`] without regrouping, which could otherwise go back and forth for ever.
    fn pair(op: BinaryOp, a: Self, b: Self) -> Self {
        if let (Self::Word(left), Self::Word(right)) = (&a, &b)
            && let Some(wires) = combine_words(op, left, right)
        {
            return Self::Word(Rc::new(wires));
        }
        match (a.support(), b.support()) {
            (in_a, in_b) if op == BinaryOp::And && in_a & in_b == 0 => Self::word(|_| Wire::ZERO),
            (_, 0) => a,
            (0, _) => b,
            _ => Self::Bitwise(op, Rc::new([a, b])),
        }
    }
}

/// The result of an operator on two words, if each of its bits is a single wire.
fn combine_words(op: BinaryOp, left: &[Wire; 64], right: &[Wire; 64]) -> Option<[Wire; 64]> {
    let mut wires = [Wire::ZERO; 64];
    for bit in 0..64 {
        wires[bit] = Wire::combine(op, left[bit], right[bit])?;
    }
    Some(wires)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(form: &Form, sources: &[u64]) -> u64 {
        match form {
            Form::Bitwise(op, operands) => {
                op.apply(evaluate(&operands[0], sources), evaluate(&operands[1], sources))
            }
            Form::Word(wires) => wires.iter().rfold(0, |word, wire| {
                let bit = wire
                    .source()
                    .map_or(0, |(value, bit)| sources[value.as_u32() as usize] >> bit & 1);
                word << 1 | bit ^ u64::from(wire.is_inverted())
            }),
        }
    }

    /// A random form and its value. Narrow masks make many operands disjoint.
    fn random_form(random: &mut fastrand::Rng, sources: &[u64], depth: u32) -> (Form, u64) {
        if depth == 0 {
            let source = random.usize(..sources.len());
            let mask = 3 << random.u32(..24);
            let routing = array::from_fn(|bit| (mask >> bit & 1 == 1).then_some(bit as u8));
            return (
                Form::opaque(Value::from_u32(source as u32), Facts::ANY).route(&routing),
                sources[source] & mask,
            );
        }
        let op = [BinaryOp::And, BinaryOp::Or, BinaryOp::Or, BinaryOp::Xor][random.usize(..4)];
        let a = random_form(random, sources, depth - 1);
        let b = random_form(random, sources, depth - 1);
        (Form::bitwise(op, a.0, b.0), op.apply(a.1, b.1))
    }

    #[test]
    fn regrouping_ends_and_keeps_the_value() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let sources = [(); 4].map(|()| random.u64(..));
            let (form, value) = random_form(&mut random, &sources, 5);
            assert_eq!(evaluate(&form, &sources), value);
        }
    }

    #[test]
    fn nested_ors_of_separate_bits_are_regrouped_once() {
        let leaf = |source: u32, bit| {
            Form::word(
                |at| if at == bit { Wire::new(Value::from_u32(source), 0) } else { Wire::ZERO },
            )
        };
        let or = |a, b| Form::Bitwise(BinaryOp::Or, Rc::new([a, b]));
        let tree = |bit| {
            or(
                or(leaf(0, bit), leaf(1, bit)),
                or(or(leaf(2, bit + 1), leaf(3, bit + 1)), leaf(0, bit + 1)),
            )
        };
        assert_eq!(evaluate(&Form::bitwise(BinaryOp::Or, tree(0), tree(2)), &[0, 0, 1, 0]), 0b1010);
    }
}
