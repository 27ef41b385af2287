//! Expressions. What can fail is taken out first, in order, and the rest goes to the algebra.

use super::Translator;
use crate::expr::{Check, Effect, Expr, Op};
use schrodie_check::{self as source, ExprKind, VariableId};
use schrodie_ir::BinaryOp;
use schrodie_runtime::ErrorCode;

/// A larger part gets a temporary, since a value that is used twice is written twice.
const MAX_SIZE: u32 = 100;

/// The value of an expression. Only one of 128 bits has a high word.
pub struct Words {
    pub low: Expr,
    pub high: Option<Expr>,
}

impl From<Expr> for Words {
    fn from(low: Expr) -> Self {
        Self { low, high: None }
    }
}

impl Translator<'_> {
    pub(super) fn words(&mut self, expr: &source::Expr) -> Words {
        match &expr.kind {
            &ExprKind::Constant(value) if expr.width <= 64 => Expr::from(value as u64).into(),
            &ExprKind::Scalar(id) => Expr::from(self.scalar(id)).into(),
            ExprKind::Element(array, subscripts) => {
                let width = self.program.variables[*array].kind.width();
                let operands = self.element(*array, subscripts);
                let effect = Effect::Fails(ErrorCode::BadSubscript);
                self.temporary(Expr::helper("at", effect, width, operands)).into()
            }
            _ => {
                let mut shape = expr.clone();
                let mut leaves = Vec::new();
                self.take_out_leaves(&mut shape, &mut leaves);
                self.meaning(&shape, &leaves)
            }
        }
    }

    /// A value that is the largest of 64 bits if the expression has more.
    pub(super) fn count(&mut self, expr: &source::Expr) -> Expr {
        match self.words(expr) {
            Words { low, high: None } => low,
            Words { low, high: Some(high) } => Expr::new(Op::Choose, [high, u64::MAX.into(), low]),
        }
    }

    /// The array and its subscripts.
    pub(super) fn element(&mut self, array: VariableId, subscripts: &[source::Expr]) -> Vec<Expr> {
        let rank = subscripts.len() as u64;
        self.axes(array, subscripts, ErrorCode::BadSubscript, |axis, subscript| {
            let operands = [Op::Handle(array).into(), rank.into(), axis.into(), subscript];
            Expr::action("check_subscript", operands)
        })
    }

    /// The array, and a number for each axis. A helper checks those all at once, with this `code`.
    /// But INTERCAL checks each before it evaluates the next, so if the next can fail in another
    /// way, the check is made early too.
    pub(super) fn axes(
        &mut self,
        array: VariableId,
        numbers: &[source::Expr],
        code: ErrorCode,
        check: impl Fn(u64, Expr) -> Expr,
    ) -> Vec<Expr> {
        let mut operands = vec![Expr::from(Op::Handle(array))];
        let mut unchecked = 1;
        for number in numbers {
            let start = self.current_block().statements.len();
            let value = self.count(number);
            let later = self.current_block().statements.split_off(start);
            if later.iter().any(|it| !it.value.effect.commutes_with(Effect::Fails(code))) {
                for (position, operand) in operands.iter().enumerate().skip(unchecked) {
                    self.emit(None, check(position as u64 - 1, operand.clone()));
                }
                unchecked = operands.len();
            }
            self.current_block().statements.extend(later);
            operands.push(value);
        }
        operands
    }

    /// Replaces each variable, and each part that can fail, by a scalar whose id is a place in `leaves`.
    fn take_out_leaves(&mut self, shape: &mut source::Expr, leaves: &mut Vec<Expr>) {
        let half = matches!(shape.kind, ExprKind::Mingle(..)).then_some(shape.width / 2);
        for operand in shape.operands_mut() {
            let leaf = match &operand.kind {
                ExprKind::Constant(_) if half.is_none_or(|half| operand.width <= half) => continue,
                _ if let Some(half) = half.filter(|&half| operand.width > half) => {
                    let value = self.words(operand).low;
                    operand.width = half;
                    self.check(value, Check::MINGLE)
                }
                ExprKind::Scalar(_) | ExprKind::Element(..) => self.words(operand).low,
                ExprKind::Select(left, right) if left.width.min(right.width) == 128 => {
                    self.words(operand).low
                }
                _ => {
                    self.take_out_leaves(operand, leaves);
                    continue;
                }
            };
            // Looking back only so far keeps a huge expression linear.
            let known = leaves.iter().take(MAX_SIZE as usize).position(|other| *other == leaf);
            let position = known.unwrap_or_else(|| {
                leaves.push(leaf);
                leaves.len() - 1
            });
            operand.kind = ExprKind::Scalar(VariableId::from_u32(position as u32));
        }
    }

    fn meaning(&mut self, shape: &source::Expr, leaves: &[Expr]) -> Words {
        let widths: Vec<u32> = leaves.iter().map(|it| self.code.variables.width_of(it)).collect();
        let lowered = self.algebra.lower(shape, &widths);
        let meaning = lowered.as_trees(leaves, |tree| {
            if tree.size > MAX_SIZE { self.temporary(tree) } else { tree }
        });
        for has_lost_bits in meaning.failures {
            self.check(has_lost_bits.binary(BinaryOp::Ne, 0), Check::SELECT);
        }
        let mut results = meaning.results;
        let mut low = results.pop().expect("an expression has a value");
        // A mingle's operand that needed no check after all is back in its place.
        if leaves.iter().any(|leaf| leaf.size > 1) {
            low = self.algebra.simplify(&low, &|part| self.code.variables.facts_of(part));
        }
        Words { low, high: results.pop().filter(|high| high.constant() != Some(0)) }
    }
}
