//! Expressions, spelled out bit for bit. Finding what they mean is the optimizer's job.

use crate::{Lowering, SlotKey, ir_variable};
use schrodie_check::{Expr, ExprKind, VariableId};
use schrodie_ir::BinaryOp::{self, And, Gather, Or, Scatter, Shl, Shr, Xor};
use schrodie_ir::{Element, Inst, UnaryOp, Value};
use schrodie_runtime::RuntimeCall;
use schrodie_runtime::bits::{EVEN_BITS, low_ones};
use schrodie_runtime::{Trap, TrapKind};
use schrodie_syntax::UnaryOp as Operator;

/// The value of an expression. Only one of width 128 has a high word.
#[derive(Clone, Copy)]
pub(crate) struct Words {
    pub low: Value,
    pub high: Option<Value>,
}

impl From<Value> for Words {
    fn from(low: Value) -> Self {
        Self { low, high: None }
    }
}

impl Lowering<'_> {
    pub(crate) fn expression(&mut self, expr: &Expr) -> Words {
        match &expr.kind {
            &ExprKind::Constant(value) => Words {
                low: self.block.constant(value as u64),
                high: (expr.width == 128).then(|| self.block.constant((value >> 64) as u64)),
            },
            ExprKind::Scalar(variable) => self.get(SlotKey::Scalar(*variable)).into(),
            ExprKind::Element(array, subscripts) => {
                let element = self.element(*array, subscripts);
                self.block.push(Inst::Load(element)).into()
            }
            ExprKind::Cat(cat_box) => {
                let index = self.index(*cat_box);
                self.call(RuntimeCall::ReadBox, &[index]).into()
            }
            ExprKind::Unary(op, operand) => match self.expression(operand) {
                Words { low, high: None } => self.unary(*op, low, low, expr.width).into(),
                Words { low, high: Some(high) } => Words {
                    low: self.unary(*op, low, high, 64),
                    high: Some(self.unary(*op, high, low, 64)),
                },
            },
            ExprKind::Mingle(left, right) => self.mingle(left, right, expr.width),
            ExprKind::Select(left, right) => {
                let value = self.expression(left);
                let mask = self.expression(right);
                self.select(value, mask).into()
            }
            ExprKind::Operate(operator, left, right) => {
                let arguments =
                    [self.block.constant(operator.code()), self.count(left), self.count(right)];
                let value = self.call(RuntimeCall::Operate, &arguments);
                // The optimizer knows nothing of a call's result.
                self.block.binary_with(And, value, low_ones(expr.width)).into()
            }
            ExprKind::After(steps, value) => {
                self.data_operation(steps);
                self.expression(value)
            }
        }
    }

    /// A value that is the largest of 64 bits if the expression has more.
    pub(crate) fn count(&mut self, expr: &Expr) -> Value {
        if let Some(constant) = expr.as_constant() {
            return self.block.constant(constant.try_into().unwrap_or(u64::MAX));
        }
        let Words { low, high } = self.expression(expr);
        high.map_or(low, |high| self.saturate(low, high))
    }

    pub(crate) fn saturate(&mut self, value: Value, has_overflowed: Value) -> Value {
        let max = self.block.constant(u64::MAX);
        self.block.push(Inst::Choose(has_overflowed, max, value))
    }

    pub(crate) fn element(&mut self, array: VariableId, subscripts: &[Expr]) -> Element {
        let mut index = self.block.constant(0);
        for (axis, subscript) in subscripts.iter().enumerate() {
            let subscript = self.count(subscript);
            let offset = self.block.binary_with(BinaryOp::Sub, subscript, 1);
            let extent = self.extent(array, subscripts.len(), axis);
            let is_outside = self.block.binary(BinaryOp::Le, extent, offset);
            self.fail_if(
                is_outside,
                Trap::subscript(array.as_u32(), subscripts.len(), axis),
                subscript,
            );
            index = if axis == 0 {
                offset
            } else {
                let rows = self.block.binary(BinaryOp::Mul, index, extent);
                self.block.binary(BinaryOp::Add, rows, offset)
            };
        }
        Element { array: ir_variable(array), base: self.get(SlotKey::Base(array)), index }
    }

    /// One word of a unary operator. `other` is the operand's other word, or the same if it has one.
    fn unary(&mut self, op: Operator, word: Value, other: Value, width: u32) -> Value {
        let block = &mut self.block;
        let combine = match op {
            Operator::And | Operator::Whirlpool(0) => And,
            Operator::Or | Operator::Whirlpool(_) => Or,
            Operator::Xor | Operator::Sum => Xor,
            Operator::Invert => return block.binary_with(Xor, word, low_ones(width)),
            Operator::Mirror => {
                let reversed = block.push(Inst::Unary(UnaryOp::Reverse, other));
                let reversed = block.binary_with(Shr, reversed, (64 - width).into());
                return block.binary_with(Xor, reversed, low_ones(width));
            }
        };
        let lowest = block.binary_with(And, other, 1);
        let wrapped = block.binary_with(Shl, lowest, (width - 1).into());
        let shifted = block.binary_with(Shr, word, 1);
        let rotated = block.binary(Or, shifted, wrapped);
        block.binary(combine, word, rotated)
    }

    fn mingle(&mut self, left: &Expr, right: &Expr, width: u32) -> Words {
        let a = self.expression(left).low;
        let b = self.expression(right).low;
        for (operand, value) in [(left, a), (right, b)] {
            if operand.width > width / 2 {
                self.fail_if_above(value, low_ones(width / 2), Trap::new(TrapKind::MingleOperand));
            }
        }
        let even = EVEN_BITS & low_ones(width);
        let mut interleave = |shift: u64| {
            let [odd_bits, even_bits] = [(a, even << 1), (b, even)].map(|(value, mask)| {
                let part =
                    if shift == 0 { value } else { self.block.binary_with(Shr, value, shift) };
                self.block.binary_with(Scatter, part, mask)
            });
            self.block.binary(Or, odd_bits, even_bits)
        };
        Words { low: interleave(0), high: (width == 128).then(|| interleave(32)) }
    }

    fn select(&mut self, value: Words, mask: Words) -> Value {
        let block = &mut self.block;
        let low = block.binary(Gather, value.low, mask.low);
        let (Some(value_high), Some(mask_high)) = (value.high, mask.high) else {
            return low;
        };
        // `high` goes above `low`, which has from 0 to 64 bits, so each shift is made in two steps.
        let high = block.binary(Gather, value_high, mask_high);
        let taken = block.push(Inst::Unary(UnaryOp::Popcount, mask.low));
        let width = block.constant(64);
        let free = block.binary(BinaryOp::Sub, width, taken);
        let mut shift = |op, count| {
            let half = block.binary_with(Shr, count, 1);
            let rest = block.binary(BinaryOp::Sub, count, half);
            let partly = block.binary(op, high, half);
            block.binary(op, partly, rest)
        };
        let placed = shift(Shl, taken);
        let lost = shift(Shr, free);
        self.fail_if(lost, Trap::new(TrapKind::SelectTooWide), lost);
        self.block.binary(Or, low, placed)
    }
}
