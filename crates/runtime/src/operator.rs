//! The operators of other bases and of overloading. Every way of running leaves them to the runtime.

use crate::bits::low_ones;
use crate::{Digits, ErrorCode, Stop, Variable, VariableKind};
use alloc::format;

macro_rules! operations {
    ($($(#[$doc:meta])* $variant:ident,)*) => {
        /// Each takes two operands. Most make no use of the second.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operation { $($(#[$doc])* $variant,)* }

        const OPERATIONS: &[Operation] = &[$(Operation::$variant,)*];
    };
}

operations! {
    Mingle,
    Select,
    Difference,
    Sum,
    /// The second operand is the digit that it prefers.
    Whirlpool,
    /// E275 unless the value is narrow. The second operand is from [`Operator::name_as_operand`].
    Fit,
    /// E533 unless a number that was read is wide at most.
    Input,
    /// Only its value, which is its left operand's. The checker spells out its effect.
    Slat,
    /// E533 unless the value of an overloaded variable is narrow.
    Narrow,
    /// What to store into the operand of a unary operator, or into a select's mask.
    UndoAnd,
    UndoOr,
    UndoXor,
    UndoMask,
    /// E277, for a store into what has no inverse, and for any use of a created statement's array.
    RefuseStore,
    RefuseArray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    pub operation: Operation,
    pub base: u8,
    /// Whether a unary operator wraps at the wide width.
    pub is_wide: bool,
}

impl Operator {
    /// As compiled code passes it.
    pub fn code(self) -> u64 {
        self.operation as u64 | u64::from(self.base) << 8 | u64::from(self.is_wide) << 16
    }

    pub fn from_code(code: u64) -> Self {
        let [operation, base, is_wide, ..] = code.to_le_bytes();
        Self { operation: OPERATIONS[usize::from(operation)], base, is_wide: is_wide != 0 }
    }

    pub fn name_as_operand(name: Variable) -> u64 {
        (name.kind as u64) << 16 | u64::from(name.number)
    }

    pub fn apply(self, value: u64, other: u64) -> Result<u64, Stop> {
        let (narrow, wide) = (Digits::narrow(self.base), Digits::wide(self.base));
        let digits = if self.is_wide { wide } else { narrow };
        let beyond = |code, digits: Digits, what: &str| {
            let max = digits.range() - 1;
            Err(Stop::new(code, format!("{value} {what} ends at {max} in base {}", self.base)))
        };
        Ok(match self.operation {
            Operation::Mingle => narrow.mingle(value as u32, other as u32),
            Operation::Select => wide.select(value as u32, other as u32),
            Operation::Difference => digits.difference(value as u32),
            Operation::Sum => digits.sum(value as u32),
            Operation::Whirlpool => digits.whirlpool(value as u32, other as u32),
            Operation::Fit if value >= narrow.range() => {
                let name = Variable {
                    kind: VariableKind::ALL[other as usize >> 16],
                    number: other as u16,
                };
                return beyond(
                    ErrorCode::TooWide,
                    narrow,
                    &format!("does not fit in {name}, which"),
                );
            }
            Operation::Input if value >= wide.range() => {
                return beyond(ErrorCode::Overflow, wide, "cannot be read: a number");
            }
            Operation::Narrow if value >= narrow.range() => {
                let what = "comes through an overloaded variable, but here its value";
                return beyond(ErrorCode::Overflow, narrow, what);
            }
            Operation::Fit | Operation::Input | Operation::Narrow | Operation::Slat => value,
            Operation::UndoAnd | Operation::UndoOr | Operation::UndoXor => self.undo(value)?,
            Operation::UndoMask => low_ones(if value >> 16 == 0 { 16 } else { 32 }),
            Operation::RefuseStore => {
                let cause = format!(
                    "{value} is stored through an overloaded variable into a constant, \
                     or into an operator that cannot be undone"
                );
                return Err(Stop::new(ErrorCode::Irreversible, cause));
            }
            Operation::RefuseArray => {
                let cause = "this uses an operand of a created statement that is a whole array";
                return Err(Stop::new(ErrorCode::Irreversible, cause));
            }
        })
    }

    /// An operand for which the unary operator gives `result`, in base 2.
    fn undo(self, result: u64) -> Result<u64, Stop> {
        let width = if self.is_wide { 32 } else { 16 };
        let rotated = |word: u64, by| (word << by | word >> (width - by)) & low_ones(width);
        let bits = result & low_ones(width);
        let (sign, operand, redo): (_, _, fn(u64, u64) -> u64) = match self.operation {
            Operation::UndoAnd => ('&', bits | rotated(bits, 1), |a, b| a & b),
            Operation::UndoOr => ('V', bits & rotated(bits, 1), |a, b| a | b),
            // Each bit is the parity of the result's bits below it.
            _ => {
                let parities = (1..width).fold(0, |sum, shift| sum ^ bits << shift);
                ('?', parities & low_ones(width), |a, b| a ^ b)
            }
        };
        if redo(operand, rotated(operand, width - 1)) != result {
            let cause = format!(
                "{result} is stored through an overloaded variable into `{sign}`, \
                 which gives that for no operand"
            );
            return Err(Stop::new(ErrorCode::Irreversible, cause));
        }
        Ok(operand)
    }
}
