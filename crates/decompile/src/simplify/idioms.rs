//! Routines that are an operator in disguise. The traditional library has no decrement, so many
//! programs bring their own, which flips one bit after another in a loop.
//!
//! If a function has one input of 16 bits and no effect, it is run on all 65,536 values. If it
//! turns out to add a constant, and perhaps to leave another way for one value, it is written so.
//! Such a function is then inlined.

use super::Simplifier;
use crate::code::{Block, Code, End, Function, FunctionId, Role, Statement, Var};
use crate::expr::{Expr, Op};
use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use schrodie_ir::{BinaryOp, Ir};

/// How many statements may be run for one value, and for a whole program.
const STEPS_PER_VALUE: usize = 400;
pub const STEPS_PER_PROGRAM: usize = 8_000_000;
/// That of a sum with its mask.
const MAX_INLINED_SIZE: u32 = 5;

impl Simplifier<'_> {
    /// Decides whether the function's callers are to inline it.
    pub(super) fn find_idiom(&mut self, code: &Code, function: &mut Function) -> bool {
        let is_explained = |id| self.program.statements[id].is_comment();
        let has_comments =
            function.statements().flat_map(|it| &it.origins).any(|&id| is_explained(id));
        let is_pure = function.statements().all(|statement| statement.value.is_pure());
        if !is_pure || function.exits.is_empty() {
            return false;
        }
        let has_loop =
            function.blocks.iter().any(|(id, it)| it.end.targets().iter().any(|&to| to <= id));
        let is_tabulated = has_loop && self.tabulate(code, function).is_some();
        let entry = &function.blocks[Ir::ENTRY];
        let is_operator = entry.end == End::Return
            && entry.body().is_empty()
            && (2..=MAX_INLINED_SIZE).contains(&entry.operand().value.size);
        (is_tabulated || is_operator) && !has_comments && function.name.starts_with("routine_")
    }

    fn tabulate(&mut self, code: &Code, function: &mut Function) -> Option<()> {
        let interface = &code.interfaces[self.function];
        let (input, is_reference) = match (&interface.parameters[..], &interface.references[..]) {
            (&[input], []) if interface.result == Some(input) => (input, false),
            ([], &[input]) if function.exits.len() > 1 => (input, true),
            _ => return None,
        };
        let mut uses_global = false;
        function.walk(|op| {
            uses_global |= matches!(op, Op::Var(it) if code.variables.all[*it].is_global)
        });
        if uses_global || code.variables.all[input].width != 16 {
            return None;
        }
        let mut run = |value: u64| {
            let (after, returned) = run(function, input, value, &mut self.steps_left)?;
            Some(if is_reference { (after, returned) } else { (returned, 0) })
        };
        let (at_sample, usual_code) = run(12345)?;
        let step = at_sample.wrapping_sub(12345) & 0xffff;
        let mut exception = None;
        for value in 0..=0xffff {
            let (after, code) = run(value)?;
            if after != (value + step) & 0xffff
                || code != usual_code && exception.replace((after, code)).is_some()
            {
                return None;
            }
        }

        let sum = Expr::from(input).binary(BinaryOp::Add, step).wrapped(16);
        let mut statements = vec![Statement::new(is_reference.then_some(input), sum)];
        if is_reference {
            let (after, code) = exception.unwrap_or((0, usual_code));
            let is_exception = Expr::from(input).binary(BinaryOp::Eq, after);
            let code = Expr::new(Op::Choose, [is_exception, code.into(), usual_code.into()]);
            statements.push(Statement::new(None, code));
        }
        statements[0].origins = function.statements().flat_map(|it| it.origins.clone()).collect();
        function.blocks = PrimaryMap::from_iter([Block { statements, end: End::Return }]);
        Some(())
    }

    pub(super) fn inline_idioms(&self, code: &mut Code, function: &mut Function) {
        for block in function.blocks.values_mut() {
            for statement in std::mem::take(&mut block.statements) {
                match statement.value.op {
                    Op::Call(callee) if self.idioms.contains(callee) => {
                        inline(code, callee, statement, &mut block.statements);
                    }
                    _ => block.statements.push(statement),
                }
            }
        }
    }
}

/// The callee has one block, and each of the call's arguments is the variable of its parameter.
fn inline(code: &mut Code, callee: FunctionId, call: Statement, statements: &mut Vec<Statement>) {
    let block = code.functions[callee].blocks[Ir::ENTRY].clone();
    let mut renamed: FxHashMap<Var, Var> = FxHashMap::default();
    for statement in block.body() {
        let value = statement.value.replace(&mut |part| Some((*renamed.get(&part.var()?)?).into()));
        let mut target = statement.target;
        if let Some(local) = target.filter(|it| !code.interfaces[callee].references.contains(it)) {
            target =
                Some(code.variables.with_role(Role::Temporary, code.variables.all[local].width));
            renamed.extend(target.map(|temporary| (local, temporary)));
        }
        statements.push(Statement { target, value, origins: call.origins.clone() });
    }
    let value =
        block.operand().value.replace(&mut |part| Some((*renamed.get(&part.var()?)?).into()));
    statements.push(Statement { value, ..call });
}

/// The input's last value, and what the function returns.
fn run(function: &Function, input: Var, value: u64, steps_left: &mut usize) -> Option<(u64, u64)> {
    let mut values = vec![(input, value)];
    let mut block = &function.blocks[Ir::ENTRY];
    let mut steps = 0;
    while steps <= STEPS_PER_VALUE {
        steps += block.statements.len();
        *steps_left = steps_left.checked_sub(block.statements.len())?;
        let mut last = 0;
        for statement in &block.statements {
            last = evaluate(&statement.value, &values)?;
            match values.iter_mut().find(|(var, _)| Some(*var) == statement.target) {
                Some((_, old)) => *old = last,
                None => values.extend(statement.target.map(|target| (target, last))),
            }
        }
        block = &function.blocks[match block.end {
            End::Goto(next) => next,
            End::Branch(targets) => targets[usize::from(last == 0)],
            End::Return => return Some((values[0].1, last)),
            End::Stop => return None,
        }];
    }
    None
}

/// `None` if it calls a helper.
pub fn evaluate(expr: &Expr, values: &[(Var, u64)]) -> Option<u64> {
    let operand = |position: usize| evaluate(&expr.operands[position], values);
    Some(match expr.op {
        Op::Const(value) => value,
        Op::Var(var) => values.iter().find(|(other, _)| *other == var)?.1,
        Op::Unary(op) => op.apply(operand(0)?),
        Op::Binary(op) => op.apply(operand(0)?, operand(1)?),
        Op::Choose => operand(if operand(0)? != 0 { 1 } else { 2 })?,
        _ => return None,
    })
}
