//! The idiom for and, or and xor, with a mask for narrower operands than it has.

use crate::infix::idiom_mask;
use schrodie_check::{Analysis, Data, Expr, ExprKind, Op, Output, StatementId};
use schrodie_runtime::bits;
use schrodie_syntax::{Diagnostic, UnaryOp, Warning, ast};

/// Only a whole value counts, and only where there is room for more: elsewhere the author may well
/// want the low bits.
pub(crate) fn narrow_masks(analysis: &Analysis, id: StatementId, warnings: &mut Vec<Diagnostic>) {
    let program = &analysis.program;
    match (&program.statements[id].op, &analysis.trees[id].body) {
        (Op::Data(Data::Assign(stores)), ast::Body::Assign(_, tree)) => {
            let (value, place) = &stores[0];
            warnings.extend(check(value, tree, program.variables[place.variable].kind.width()));
        }
        (Op::Data(Data::ReadOut { items, .. }), ast::Body::ReadOut(trees)) => {
            for (item, tree) in items.iter().zip(trees) {
                if let Output::Number(value) = item {
                    warnings.extend(check(value, tree, u64::BITS));
                }
            }
        }
        _ => {}
    }
}

fn check(value: &Expr, mut tree: &ast::Expr, room: u32) -> Option<Diagnostic> {
    let ExprKind::Select(combined, mask) = &value.kind else { return None };
    let ExprKind::Unary(op, mingle) = &combined.kind else { return None };
    let ExprKind::Mingle(left, right) = &mingle.kind else { return None };
    let is_mask = |&width: &u32| mask.as_constant() == Some(bits::mingle(0, bits::low_ones(width)));
    let kept = [16, 32].into_iter().find(is_mask)?;
    let width = match op {
        UnaryOp::And => needed_width(left).min(needed_width(right)),
        UnaryOp::Or | UnaryOp::Xor => needed_width(left).max(needed_width(right)),
        _ => return None,
    };
    let width = width.min(mingle.width / 2);
    let wanted = width.min(room);
    if wanted <= kept {
        return None;
    }
    while let ast::ExprKind::Group(inner) = &tree.kind {
        tree = inner;
    }
    let ast::ExprKind::Select(_, written) = &tree.kind else { return None };
    let wider = idiom_mask(wanted);
    Some(
        Diagnostic::warning(
            Warning::NarrowMask,
            format!("this idiom keeps {kept} bits of a {width}-bit value"),
        )
        .at(written.span, format!("this mask is for operands of {kept} bits"))
        .replace(format!("write `{wider}` to keep {wanted} bits"), written.span, wider),
    )
}

fn needed_width(operand: &Expr) -> u32 {
    match operand.as_constant() {
        Some(value) => (u128::BITS - value.leading_zeros()).next_power_of_two(),
        None => operand.width,
    }
}
