//! A value as bitwise operators over words whose every bit is traced to its source.
//!
//! Moving bits commutes with bitwise operators, so shifts, mingles and selects sink to the leaves,
//! where they compose, and mostly cancel.

use crate::facts::Facts;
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
        if let (Self::Word(left), Self::Word(right)) = (&a, &b) {
            let mut wires = [Wire::ZERO; 64];
            if (0..64).all(|bit| {
                Wire::combine(op, left[bit], right[bit]).map(|wire| wires[bit] = wire).is_some()
            }) {
                return Self::Word(Rc::new(wires));
            }
        }
        let (in_a, in_b) = (a.support(), b.support());
        match (&a, &b) {
            _ if op == BinaryOp::And && in_a & in_b == 0 => Self::word(|_| Wire::ZERO),
            _ if in_b == 0 => a,
            _ if in_a == 0 => b,
            // The same operator on separate bits, as when wide words are handled in halves.
            (Self::Bitwise(inner, left), Self::Bitwise(other, right))
                if inner == other && in_a & in_b == 0 =>
            {
                let joined = |side: usize| {
                    Self::bitwise(BinaryOp::Or, left[side].clone(), right[side].clone())
                };
                Self::bitwise(*inner, joined(0), joined(1))
            }
            _ => Self::Bitwise(op, Rc::new([a, b])),
        }
    }
}
