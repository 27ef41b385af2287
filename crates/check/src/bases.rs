//! Bases 3 to 7. A width of 16 or 32 stands for the base's narrow or wide digits, which fit in as
//! many bits. The operators, and the checks that a value fits, are left to the runtime.

use crate::{Expr, ExprKind};
use schrodie_runtime::{Operation, Operator};

/// An operation of the runtime's with a result of `width`. A unary one wraps at that width.
pub fn operate(operation: Operation, base: u8, [left, right]: [Expr; 2], width: u32) -> Expr {
    let operator = Operator { operation, base, is_wide: width > 16 };
    if let Some((a, b)) = left.as_constant().zip(right.as_constant())
        && let Ok(value) = operator.apply(a as u64, b as u64)
    {
        return Expr::constant(value, width);
    }
    Expr { kind: ExprKind::Operate(operator, left.into(), right.into()), width }
}

pub fn operate_on(operation: Operation, base: u8, operand: Expr, width: u32) -> Expr {
    operate(operation, base, [operand, Expr::constant(0, 16)], width)
}
