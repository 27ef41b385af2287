//! What is known of an expression's value, in the optimizer's terms: its range and its bits.

use crate::code::{Var, Variables};
use crate::expr::{Expr, Op};
use schrodie_ir::BinaryOp;
use schrodie_ir::analysis::{Facts, bit_length};

impl Variables {
    /// What holds wherever the expression is.
    pub fn facts_of(&self, expr: &Expr) -> Facts {
        facts_of(expr, &|var| Facts::of_width(self.all[var].width))
    }

    /// That of the narrowest scalar that holds it.
    pub fn width_of(&self, expr: &Expr) -> u32 {
        bit_length(self.facts_of(expr).max).next_power_of_two().max(16)
    }
}

pub fn facts_of(expr: &Expr, of_var: &impl Fn(Var) -> Facts) -> Facts {
    let operand = |position: usize| facts_of(&expr.operands[position], of_var);
    let binary = |op| Facts::binary(op, operand(0), operand(1));
    let ends = |apply: fn(u64, u64) -> u64, least, most| {
        Facts::range(apply(operand(0).min, least), apply(operand(0).max, most))
    };
    match &expr.op {
        &Op::Const(value) => Facts::exactly(value),
        &Op::Var(var) => of_var(var),
        &Op::Unary(op) => Facts::unary(op, operand(0)),
        &Op::Binary(op) => binary(op),
        Op::Choose => match operand(0).truth() {
            Some(holds) => operand(if holds { 1 } else { 2 }),
            None => operand(1).join(operand(2)),
        },
        Op::Both | Op::Either => {
            let [a, b] =
                [0, 1].map(|it| Facts::binary(BinaryOp::Ne, operand(it), Facts::exactly(0)));
            Facts::binary(if expr.op == Op::Both { BinaryOp::And } else { BinaryOp::Or }, a, b)
        }
        Op::Check(check) => operand(0).meet(Facts::range(0, check.max)),
        Op::Helper(helper) => match &*helper.name {
            "divide" => binary(BinaryOp::Div),
            "modulo" => binary(BinaryOp::Rem),
            "shift_right" | "lowest_bit" => Facts::range(0, operand(0).max),
            "saturating_add" => ends(u64::saturating_add, operand(1).min, operand(1).max),
            "saturating_sub" => ends(u64::saturating_sub, operand(1).max, operand(1).min),
            "get_byte" | "peek_byte" => Facts::range(0, 256),
            _ => Facts::of_width(helper.width),
        },
        Op::Address(_) | Op::Handle(_) | Op::Text(_) | Op::Call(_) => Facts::ANY,
    }
}
