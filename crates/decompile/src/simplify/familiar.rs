//! The algebra leaves an expression in the form that is best for a machine. These are the few places
//! where a person would write another.

use super::idioms::evaluate;
use crate::code::Variables;
use crate::expr::{Effect, Expr, Op};
use schrodie_ir::BinaryOp::{And, Or, Shl, Shr, Sub, Xor};
use schrodie_ir::UnaryOp;

pub fn in_familiar_form(expr: &Expr, variables: &Variables) -> Expr {
    if let Some(byte) = reversed_byte(expr) {
        return Expr::helper("reverse8", Effect::Pure, 8, [byte]);
    }
    let expr = expr.map_operands(|operand| in_familiar_form(operand, variables));
    match (expr.as_binary(), expr.helper_name(), &expr.operands[..]) {
        // `(a & ~4) ^ 4` is `a | 4`.
        (Some((Xor, cleared, bits)), ..)
            if let Some(((a, mask), bits)) = cleared.with_constant(And).zip(bits.constant())
                && mask & bits == 0
                && variables.facts_of(a).maybe & !(mask | bits) == 0 =>
        {
            a.clone().binary(Or, bits)
        }
        // The mask need not clear what a shift has: `(a << 1) & 0xfffe` is `(u16)(a << 1)`.
        (Some((And, a, mask)), ..)
            if let Some(((_, count), mask)) = a.with_constant(Shl).zip(mask.constant())
                && let whole @ (0xffff | 0xffff_ffff) = mask | ((1 << (count % 64)) - 1) =>
        {
            a.clone().binary(And, whole)
        }
        (Some((And, a, negated)), ..)
            if a.is_pure() && *negated == Expr::from(0).binary(Sub, a.clone()) =>
        {
            Expr::helper("lowest_bit", Effect::Pure, 64, [a.clone()])
        }
        (_, "saturating_sub", [inner, last])
            if inner.helper_name() == "saturating_sub"
                && let Some((first, last)) = inner.operands[1].constant().zip(last.constant()) =>
        {
            Expr::new(
                expr.op.clone(),
                [inner.operands[0].clone(), first.saturating_add(last).into()],
            )
        }
        _ => expr,
    }
}

/// The variable whose low byte this reverses, as a program does for each character that it prints.
fn reversed_byte(expr: &Expr) -> Option<Expr> {
    let mut vars = Vec::new();
    let mut only_moves_bits = expr.size > 3;
    expr.walk(&mut |part| {
        vars.extend(part.var());
        let by_constant = [And, Shl, Shr].iter().any(|&op| part.with_constant(op).is_some());
        let is_plain = matches!(
            part.op,
            Op::Const(_) | Op::Var(_) | Op::Binary(Or) | Op::Unary(UnaryOp::Reverse)
        );
        only_moves_bits &= by_constant || is_plain;
    });
    vars.dedup();
    let [var] = vars[..] else { return None };
    // Each bit of such an expression is an `or` of some of the variable's, so single bits show all.
    let mut samples = (0..64).map(|bit| 1 << bit).chain([0]);
    let agrees =
        |value: u64| evaluate(expr, &[(var, value)]) == Some((value as u8).reverse_bits().into());
    (only_moves_bits && samples.all(agrees)).then(|| var.into())
}
