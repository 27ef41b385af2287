//! Gives each expression its width, and folds the parts that are made only of constants.

use crate::bases::operate;
use crate::{Expr, ExprKind, Rules, VariableId};
use schrodie_runtime::{Digits, Operation, bits};
use schrodie_syntax::ast::{self, Name};
use schrodie_syntax::{
    Diagnostic, ErrorCode, MAX_EXPRESSION_DEPTH, Span, UnaryOp, Variable, VariableKind,
};

/// The value of a unary operator on an operand of `width` bits.
pub fn apply_unary(op: UnaryOp, value: u128, width: u32) -> u128 {
    let rotated = value >> 1 | (value & 1) << (width - 1);
    let ones = u128::MAX >> (128 - width);
    match op {
        UnaryOp::And | UnaryOp::Whirlpool(0) => value & rotated,
        UnaryOp::Or | UnaryOp::Whirlpool(_) => value | rotated,
        UnaryOp::Xor | UnaryOp::Sum => value ^ rotated,
        UnaryOp::Invert => value ^ ones,
        UnaryOp::Mirror => value.reverse_bits() >> (128 - width) ^ ones,
    }
}

pub struct ExpressionChecker<'a> {
    pub rules: &'static Rules,
    pub base: u8,
    pub variable_id: &'a mut dyn FnMut(Variable) -> VariableId,
    pub errors: &'a mut Vec<Diagnostic>,
}

impl ExpressionChecker<'_> {
    pub fn variable(&mut self, name: Name) -> VariableId {
        let number = name.number.and_then(|number| u16::try_from(number).ok()).filter(|&n| n > 0);
        if number.is_none() {
            self.fail(
                ErrorCode::BadVariable,
                name.span,
                "a variable's number is from 1 to 65535".into(),
            );
        }
        (self.variable_id)(Variable { kind: name.kind, number: number.unwrap_or(1) })
    }

    pub fn list(&mut self, exprs: &[ast::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expression(expr)).collect()
    }

    pub fn expression(&mut self, expr: &ast::Expr) -> Expr {
        let (kind, width) = match &expr.kind {
            &ast::ExprKind::Constant { width, value } => {
                let max = if width == 16 {
                    Digits::narrow(self.base).range() - 1
                } else {
                    bits::low_ones(width.into())
                };
                let Some(value) = value.filter(|&value| value <= max) else {
                    let meshes = "#".repeat(usize::from(width) / 16);
                    let limit = format!("a constant with `{meshes}` is at most {max}");
                    return self.fail(ErrorCode::BadConstant, expr.span, limit);
                };
                (ExprKind::Constant(value.into()), width.into())
            }
            ast::ExprKind::Variable(name) => return self.read(*name),
            ast::ExprKind::Element(name, subscripts) => {
                (ExprKind::Element(self.variable(*name), self.list(subscripts)), name.kind.width())
            }
            ast::ExprKind::Group(inner) => return self.expression(inner),
            ast::ExprKind::Unary(op, operand) => {
                let operand = self.expression(operand);
                if self.base > 2 {
                    return self.unary_in_base(*op, operand, expr.span);
                }
                let width = operand.width;
                match operand.as_constant() {
                    Some(value) => (ExprKind::Constant(apply_unary(*op, value, width)), width),
                    None => (ExprKind::Unary(*op, operand.into()), width),
                }
            }
            ast::ExprKind::Mingle(left, right) => return self.mingle(left, right, expr.span),
            ast::ExprKind::Select(left, right) => return self.select(left, right),
            ast::ExprKind::Slat(scalar, meaning) => {
                let (scalar, meaning) = (self.expression(scalar), self.expression(meaning));
                return Expr::slat(scalar, meaning, self.base);
            }
            ast::ExprKind::TooDeep => {
                let limit =
                    format!("this nests deeper than the limit of {MAX_EXPRESSION_DEPTH} levels");
                return self.fail(ErrorCode::TooDeep, expr.span, limit);
            }
        };
        Expr { kind, width }
    }

    /// The value of a scalar or a box.
    pub fn read(&mut self, name: Name) -> Expr {
        let id = self.variable(name);
        let kind = if name.kind == VariableKind::CatBox {
            ExprKind::Cat(id)
        } else {
            ExprKind::Scalar(id)
        };
        Expr { kind, width: name.kind.width() }
    }

    fn mingle(&mut self, left: &ast::Expr, right: &ast::Expr, span: Span) -> Expr {
        let left = self.expression(left);
        let right = self.expression(right);
        let width = (self.rules.mingle_width)(left.width, right.width);
        if self.base > 2 {
            return operate(Operation::Mingle, self.base, [left, right], width);
        }
        if width > 128 {
            let cause = "an operand of this mingle has 128 bits; select at most 64 of them first";
            return self.fail(ErrorCode::Overflow, span, cause.into());
        }
        let kind = match left.as_constant().zip(right.as_constant()) {
            Some((a, b)) if (a | b) >> (width / 2) == 0 => {
                ExprKind::Constant(bits::mingle(a as u64, b as u64))
            }
            _ => ExprKind::Mingle(left.into(), right.into()),
        };
        Expr { kind, width }
    }

    fn select(&mut self, left: &ast::Expr, right: &ast::Expr) -> Expr {
        let left = self.expression(left);
        let right = self.expression(right);
        let width = (self.rules.select_width)(left.width, right.width, right.as_constant());
        if self.base > 2 {
            return operate(Operation::Select, self.base, [left, right], width);
        }
        let folded =
            left.as_constant().zip(right.as_constant()).map(|(a, b)| bits::select_wide(a, b));
        let kind = match folded {
            Some(value) if value >> 64 == 0 => ExprKind::Constant(value),
            _ => ExprKind::Select(left.into(), right.into()),
        };
        Expr { kind, width }
    }

    fn unary_in_base(&mut self, op: UnaryOp, operand: Expr, span: Span) -> Expr {
        let base = self.base;
        let (operation, preferred) = match op {
            UnaryOp::And => (Operation::Whirlpool, 0),
            UnaryOp::Or => (Operation::Whirlpool, base - 1),
            UnaryOp::Whirlpool(digit) if digit < base - 1 => (Operation::Whirlpool, digit),
            UnaryOp::Whirlpool(digit) => {
                let cause = format!(
                    "`{digit}@` needs a base of at least {}, but this is base {base}",
                    digit + 2
                );
                return self.fail(ErrorCode::BadWhirlpool, span, cause);
            }
            UnaryOp::Xor | UnaryOp::Invert => (Operation::Difference, 0),
            UnaryOp::Sum | UnaryOp::Mirror => (Operation::Sum, 0),
        };
        let width = operand.width;
        operate(operation, base, [operand, Expr::constant(preferred.into(), 16)], width)
    }

    pub(crate) fn fail(&mut self, code: ErrorCode, span: Span, cause: String) -> Expr {
        self.errors.push(Diagnostic::error(code).at(span, cause));
        Expr { kind: ExprKind::Constant(0), width: 16 }
    }
}
