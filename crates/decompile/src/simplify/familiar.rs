//! The algebra leaves an expression in the form that is best for a machine. These are the few places
//! where a person would write another.

use super::idioms::evaluate;
use crate::code::Variables;
use crate::expr::{Effect, Expr, Op};
use schrodie_ir::BinaryOp::{And, Gather, Or, Shl, Shr, Sub, Xor};
use schrodie_ir::UnaryOp;
use schrodie_runtime::bits::select;

pub fn in_familiar_form(expr: &Expr, variables: &Variables) -> Expr {
    if let Some(shuffle) = as_shuffle(expr) {
        return shuffle;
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

/// Finds a select with a scattered mask, and the reversal of a byte that a program makes for each
/// character that it prints. The algebra spells both out in shifts.
fn as_shuffle(expr: &Expr) -> Option<Expr> {
    if expr.variable_count() != 1 || expr.size <= 3 {
        return None;
    }
    let mut vars = Vec::new();
    let mut only_moves_bits = true;
    expr.walk(&mut |part| {
        vars.extend(part.var());
        only_moves_bits &= [And, Shl, Shr].iter().any(|&op| part.with_constant(op).is_some())
            || matches!(
                part.op,
                Op::Const(_) | Op::Var(_) | Op::Binary(Or) | Op::Unary(UnaryOp::Reverse)
            );
    });
    let var = vars[0];
    let of = |value: u64| evaluate(expr, &[(var, value)]);
    if !only_moves_bits || of(0)? != 0 {
        return None;
    }
    // Each bit of such an expression is an `or` of some of the variable's, so single bits show all.
    let bits = || (0..64).map(|position| 1u64 << position);
    let is = |meaning: &dyn Fn(u64) -> u64| bits().all(|bit| of(bit) == Some(meaning(bit)));
    if is(&|bit| (bit as u8).reverse_bits().into()) {
        return Some(Expr::helper("reverse8", Effect::Pure, 8, [var.into()]));
    }
    let mask = bits().filter(|&bit| of(bit) != Some(0)).sum();
    (vars.len() > 2 && is(&|bit| select(bit, mask))).then(|| Expr::from(var).binary(Gather, mask))
}
