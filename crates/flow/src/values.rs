//! The few values that an expression can have, if they are few.
//!
//! A test such as `"?'.1~.1'$#1"~#3` is 1 or 2, and never 0 or 3, because its two bits depend on
//! the same unknown one. So each bit is worked out as a truth table over the unknown bits that it
//! needs. Six of those make 64 rows, which is one machine word.

use schrodie_check::{Expr, ExprKind, VariableId};
use schrodie_syntax::UnaryOp;

const MAX_VALUES: usize = 8;
/// The truth table of each unknown by itself.
const UNKNOWNS: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];
/// Each unary operator needs two bits of its operand, so without a limit the work could be exponential.
const FUEL: u32 = 2000;

/// A small set of numbers, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Values {
    length: usize,
    items: [u64; MAX_VALUES],
}

/// What is known of a scalar.
#[derive(Clone, Copy)]
pub(crate) enum Scalar {
    Among(Values),
    Unknown,
    /// It is overloaded, so two reads of it need not agree.
    Volatile,
}

impl Values {
    pub fn one(value: u64) -> Self {
        let mut items = [0; MAX_VALUES];
        items[0] = value;
        Self { length: 1, items }
    }

    /// `None` if there are too many.
    pub fn collect(values: impl IntoIterator<Item = u64>) -> Option<Self> {
        let mut set = Self { length: 0, items: [0; MAX_VALUES] };
        for value in values {
            if let Err(at) = set.as_slice().binary_search(&value) {
                set.length += 1;
                set.items.get_mut(at..set.length)?.rotate_right(1);
                set.items[at] = value;
            }
        }
        Some(set)
    }

    pub fn as_slice(&self) -> &[u64] {
        &self.items[..self.length]
    }

    pub fn iter(self) -> impl Iterator<Item = u64> + Clone {
        self.items.into_iter().take(self.length)
    }

    pub fn union(self, other: Self) -> Option<Self> {
        Self::collect(self.iter().chain(other.iter()))
    }

    /// The results of an operation on each pair.
    pub fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Option<Self> {
        let operation = &operation;
        Self::collect(self.iter().flat_map(|a| other.iter().map(move |b| operation(a, b))))
    }

    /// A value of more than 64 bits is taken as the largest 64-bit one, as a count is.
    pub fn of(expr: &Expr, scalars: &dyn Fn(VariableId) -> Scalar) -> Option<Self> {
        if let Some(value) = expr.as_constant() {
            return Some(Self::one(saturate(value)));
        }
        Self::exactly(expr, scalars).or_else(|| Self::roughly(expr, scalars))
    }

    fn exactly(expr: &Expr, scalars: &dyn Fn(VariableId) -> Scalar) -> Option<Self> {
        let mut tables = Tables { scalars, unknowns: Vec::new(), fuel: FUEL };
        let mut bits = Vec::new();
        for position in 0..expr.width {
            let table = tables.bit(expr, position)?;
            if table != 0 {
                bits.push((position, table));
            }
        }
        let value_in = |row: u32| {
            let ones = bits.iter().filter(|&&(_, table)| table >> row & 1 == 1);
            saturate(ones.map(|&(position, _)| 1 << position).sum())
        };
        Self::collect((0..1 << tables.unknowns.len()).map(value_in))
    }

    /// Takes each bit by itself, for an expression with few bits but many unknowns.
    fn roughly(expr: &Expr, scalars: &dyn Fn(VariableId) -> Scalar) -> Option<Self> {
        let mut values = Self::one(0);
        for position in 0..expr.width {
            let mut tables = Tables { scalars, unknowns: Vec::new(), fuel: FUEL };
            let with_bit = |value, bit: u64| value | saturate(u128::from(bit) << position);
            values = match tables.bit(expr, position) {
                Some(0) => continue,
                Some(u64::MAX) => values.combine(Self::one(1), with_bit)?,
                _ => values.combine(Self::collect([0, 1])?, with_bit)?,
            };
        }
        Some(values)
    }
}

fn saturate(value: u128) -> u64 {
    value.try_into().unwrap_or(u64::MAX)
}

/// What an unknown bit belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Scalar(VariableId),
    /// An expression that is not looked into.
    Opaque(*const Expr),
}

struct Tables<'a> {
    scalars: &'a dyn Fn(VariableId) -> Scalar,
    unknowns: Vec<(Source, u32)>,
    fuel: u32,
}

impl Tables<'_> {
    fn bit(&mut self, expr: &Expr, position: u32) -> Option<u64> {
        self.fuel = self.fuel.checked_sub(1)?;
        if position >= expr.width {
            return Some(0);
        }
        let opaque = Source::Opaque(expr);
        match &expr.kind {
            ExprKind::Constant(value) => {
                Some(if value >> position & 1 == 1 { u64::MAX } else { 0 })
            }
            &ExprKind::Scalar(variable) => match (self.scalars)(variable) {
                Scalar::Among(values) => self.bit_among(variable, values, position),
                Scalar::Unknown => self.unknown(Source::Scalar(variable), position),
                Scalar::Volatile => self.unknown(opaque, position),
            },
            ExprKind::Unary(UnaryOp::Invert, operand) => Some(!self.bit(operand, position)?),
            ExprKind::Unary(UnaryOp::Mirror, operand) => {
                Some(!self.bit(operand, expr.width - 1 - position)?)
            }
            ExprKind::Unary(op, operand) => {
                let own = self.bit(operand, position)?;
                let above = self.bit(operand, (position + 1) % expr.width)?;
                // On a pair of bits, the operator's low bit is its result.
                let result = |pair| schrodie_check::apply_unary(*op, pair, 2) & 1 == 1;
                let one_of = if result(0b01) { own ^ above } else { 0 };
                let both = if result(0b11) { own & above } else { 0 };
                Some(one_of | both)
            }
            ExprKind::Mingle(left, right) => {
                self.bit(if position % 2 == 1 { left } else { right }, position / 2)
            }
            ExprKind::Select(left, right) if let Some(mut mask) = right.as_constant() => {
                if position >= mask.count_ones() {
                    return Some(0);
                }
                for _ in 0..position {
                    mask &= mask - 1;
                }
                self.bit(left, mask.trailing_zeros())
            }
            // A select packs bits toward the low end, so it is no longer than what it picks from.
            ExprKind::Select(left, _)
                if left.as_constant().is_some_and(|it| it >> position == 0) =>
            {
                Some(0)
            }
            _ => self.unknown(opaque, position),
        }
    }

    /// Some unknowns choose which of its values the variable has.
    fn bit_among(&mut self, variable: VariableId, values: Values, position: u32) -> Option<u64> {
        let choices = values.length.next_power_of_two();
        let mut table = 0;
        for choice in 0..choices {
            let mut rows = u64::MAX;
            for digit in 0..choices.ilog2() {
                let unknown = self.unknown(Source::Scalar(variable), digit)?;
                rows &= if choice >> digit & 1 == 1 { unknown } else { !unknown };
            }
            if values.items[choice.min(values.length - 1)] >> position & 1 == 1 {
                table |= rows;
            }
        }
        Some(table)
    }

    fn unknown(&mut self, source: Source, position: u32) -> Option<u64> {
        let key = (source, position);
        let index = self.unknowns.iter().position(|&other| other == key).unwrap_or_else(|| {
            self.unknowns.push(key);
            self.unknowns.len() - 1
        });
        UNKNOWNS.get(index).copied()
    }
}
