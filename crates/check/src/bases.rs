//! Bases 3 to 7. A width of 16 or 32 stands for the base's narrow or wide digits, which fit in as
//! many bits. The operators, and the checks that a value fits, are left to the runtime.

use crate::dialect::extension;
use crate::units::Units;
use crate::{Expr, ExprKind, ExpressionChecker, Options, Program};
use schrodie_runtime::{Operation, Operator};
use schrodie_syntax::{
    Diagnostic, Dialect, ErrorCode, SourceFile, Sources, Span, UnaryOp, Variable,
};

pub(crate) fn base_of(file: &SourceFile) -> u8 {
    match extension(file.name()).as_bytes() {
        &[base @ b'3'..=b'7', b'i'] => base - b'0',
        _ => 2,
    }
}

/// The error, if the program's parts are not all of one base.
pub(crate) fn disagreement(
    units: &Units,
    sources: &Sources,
    options: &Options,
) -> Option<Diagnostic> {
    let own = || units.values().filter(|unit| !unit.kind.is_sealed());
    let mut files = own().flat_map(|unit| &unit.files).map(|&file| &sources[file]);
    let first = files.clone().find(|file| base_of(file) > 2)?;
    let problem = if let Some(other) = files.find(|file| base_of(file) != base_of(first)) {
        format!("{} is in base {}", other.name(), base_of(other))
    } else if units[Program::MAIN_UNIT].dialect == Dialect::Schrodie {
        "SCHRODIE has only base 2".into()
    } else if !options.imports.is_empty() || !options.exports.is_empty() {
        "only a program in base 2 can have imports or exports".into()
    } else {
        return None;
    };
    let cause = format!("{} is in base {}, but {problem}", first.name(), base_of(first));
    Some(Diagnostic::error(ErrorCode::NotCovered).note(cause))
}

/// An operation of the runtime's with a result of `width`. A unary one wraps at that width.
pub(crate) fn operate(
    operation: Operation,
    base: u8,
    [left, right]: [Expr; 2],
    width: u32,
) -> Expr {
    let operator = Operator { operation, base, is_wide: width > 16 };
    if let Some((a, b)) = left.as_constant().zip(right.as_constant())
        && let Ok(value) = operator.apply(a as u64, b as u64)
    {
        return Expr::constant(value, width);
    }
    Expr { kind: ExprKind::Operate(operator, left.into(), right.into()), width }
}

pub(crate) fn operate_on(operation: Operation, base: u8, operand: Expr, width: u32) -> Expr {
    operate(operation, base, [operand, Expr::constant(0, 16)], width)
}

/// A value with the check that its base needs before it is stored. Base 2's is part of every store.
pub(crate) fn fitted(value: Expr, name: Variable, base: u8) -> Expr {
    if base == 2 || value.width == 16 || name.kind.width() > 16 {
        return value;
    }
    operate(Operation::Fit, base, [value, Expr::constant(Operator::name_as_operand(name), 32)], 16)
}

impl ExpressionChecker<'_> {
    pub(crate) fn unary_in_base(&mut self, op: UnaryOp, operand: Expr, span: Span) -> Expr {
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
}
