//! Removes dead stores, and moves a value that is used once to where it is used.
//!
//! Works within blocks. Guarantees that effects stay in an order that gives the same output and
//! error code, whichever way C evaluates operands. A variable that has a name keeps its assignment.
//!
//! ```text
//! v1 = row * 8
//! v3 = total + v1       =>      total = total + row * 8
//! total = v3
//! ```

use super::Simplifier;
use crate::code::{Block, Code, End, Interface, Role, Statement, Var};
use crate::expr::{Effect, Expr, Op};
use crate::liveness::Live;
use rustc_hash::FxHashMap;
use schrodie_flow::VariableSet;
use schrodie_ir::BinaryOp;
use schrodie_runtime::ErrorCode;
use std::mem;

/// A value moves past at most this many statements.
const MAX_DISTANCE: usize = 24;
/// An expression grows to about a line, and no further.
const MAX_SIZE: u32 = 20;
/// The macro `at` spells its subscripts twice, so each level doubles a C compiler's work.
const MAX_ELEMENT_DEPTH: u32 = 3;
/// The algebra may make something small of this much.
const MAX_TRIED_SIZE: u32 = 600;

/// Who reads a variable before it is next written.
#[derive(Clone, Copy, PartialEq)]
enum Readers {
    None,
    /// The statement at this place, counted from the end.
    One(usize),
    Many,
}

/// The readers of each variable, at a point of a walk back through a block.
struct ReadersOf<'a> {
    code: &'a Code,
    /// For any variable that is not `known`, whether it has many readers or none.
    live: Live<'a>,
    known: FxHashMap<Var, Readers>,
    in_known: VariableSet,
}

impl ReadersOf<'_> {
    fn get(&self, var: Var) -> Readers {
        match self.known.get(&var) {
            Some(&known) if !self.code.variables.all[var].is_untracked => known,
            _ if self.live.contains(var) => Readers::Many,
            _ => Readers::None,
        }
    }

    fn set(&mut self, var: Var, readers: Readers) {
        self.known.insert(var, readers);
        self.in_known |= self.code.variables.set_of([var]);
    }

    /// Takes in a part of the statement at this place.
    fn pass(&mut self, op: &Op, place: usize) {
        match *op {
            Op::Var(var) => {
                let is_only = [Readers::None, Readers::One(place)].contains(&self.get(var));
                self.set(var, if is_only { Readers::One(place) } else { Readers::Many });
            }
            Op::Call(callee) => {
                let Interface { reads, writes, .. } = self.code.interfaces[callee];
                for var in self.code.variables.members(self.in_known & (reads | writes)) {
                    self.known.remove(&var);
                }
                self.in_known = self.in_known & !(reads | writes);
                self.live.lasting = self.live.lasting & !writes | reads;
            }
            _ => {}
        }
    }
}

impl Simplifier<'_> {
    /// Values with effects move only if `moves_effects`, since the algebra cannot see through them.
    pub(super) fn fold(&mut self, code: &Code, block: &mut Block, live: Live, moves_effects: bool) {
        let mut readers =
            ReadersOf { code, live, known: FxHashMap::default(), in_known: VariableSet::default() };
        // Last first.
        let mut kept: Vec<Statement> = Vec::new();
        for mut statement in mem::take(&mut block.statements).into_iter().rev() {
            let is_idle = statement.target.is_some() && statement.target == statement.value.var();
            let target = statement.target.filter(|_| !is_idle);
            let read_by = target.map_or(Readers::None, |target| readers.get(target));
            if read_by == Readers::None {
                statement.target = None;
                let is_needless =
                    statement.value.effect.is_removable() || is_covered(&statement, &kept);
                if let Some(next) = kept.last_mut().filter(|_| is_needless) {
                    next.absorb(statement.origins);
                    continue;
                }
            }
            if let Some(target) = target {
                readers.set(target, Readers::None);
            }
            let value = statement.value.clone();
            let mut place = kept.len();
            if let Readers::One(reader) = read_by
                && (moves_effects || value.is_pure())
                && let Some(folded) = self.folded(
                    code,
                    &statement,
                    &kept[reader..],
                    reader == 0 && block.end == End::Return,
                )
            {
                kept[reader].value = folded;
                kept[reader].absorb(statement.origins);
                place = reader;
            } else {
                kept.push(statement);
            }
            value.walk(&mut |part| readers.pass(&part.op, place));
        }
        kept.reverse();
        block.statements = kept;
    }

    /// The value of the first of `later` with the definition in it, if that is right and is no
    /// harder to read. The rest of `later` lie between the two.
    fn folded(
        &mut self,
        code: &Code,
        definition: &Statement,
        later: &[Statement],
        is_return: bool,
    ) -> Option<Expr> {
        let (reader, between) = later.split_first()?;
        let (var, value) = (definition.target?, &definition.value);
        let is_argument = matches!(reader.value.op, Op::Call(_));
        if self.is_meant(code, var) && !(is_argument || is_return || reader.target == Some(var)) {
            return None;
        }
        // The temporary's own value is still to move into this assignment.
        let is_result =
            value.var().is_some_and(|it| code.variables.all[it].role == Role::Temporary);
        if is_result && self.is_meant(code, var) {
            return None;
        }
        // A running total is gathered in its own variable first.
        let is_total = reader.target == Some(var);
        if value.reads(var) && !is_total && reader.value.size > MAX_SIZE / 3 {
            return None;
        }
        let passes = |other: &Statement| {
            let overwrites = |target| value.reads(target) || touches(code, value, target);
            !other.target.is_some_and(overwrites) && are_independent(code, value, &other.value)
        };
        if between.len() > MAX_DISTANCE
            || !between.iter().all(passes)
            || !fits_in(code, value, var, &reader.value)
        {
            return None;
        }
        let mut uses = 0;
        let mut new = reader.value.substitute(var, value, &mut uses);
        // The author never made a temporary, so it goes even if the result takes a few lines.
        let is_ours = code.variables.all[var].role == Role::Temporary;
        let limit = if is_ours || is_total { 3 * MAX_SIZE } else { MAX_SIZE };
        // A shuffle of one word's bits may grow on its way to something simple.
        let is_shuffle = uses > 1 && new.variable_count() == 1;
        let most =
            if is_shuffle { 3 * MAX_SIZE } else { limit.max(reader.value.size.max(value.size)) };
        // The algebra is slow, and seldom shortens anything else that is long.
        let is_worth_trying = new.size <= if is_shuffle { MAX_TRIED_SIZE } else { 3 * MAX_SIZE };
        if value.is_pure() && is_worth_trying {
            new = self.algebra.simplify(&new, &|part| code.variables.facts_of(part));
        } else if uses == 1 && element_depth(&new) <= MAX_ELEMENT_DEPTH {
            new = new.replace(&mut merged_checks);
        } else {
            return None;
        }
        (new.size <= most && new.size < reader.value.size + value.size).then_some(new)
    }
}

fn element_depth(expr: &Expr) -> u32 {
    let inner = expr.operands.iter().filter(|it| !it.is_pure()).map(element_depth).max();
    inner.unwrap_or(0) + u32::from(expr.helper_name() == "at")
}

/// Whether a call in the expression may read or write the variable, though not as an argument.
fn touches(code: &Code, expr: &Expr, var: Var) -> bool {
    expr.effect == Effect::Acts
        && expr.any(&|part| match part.op {
            Op::Call(callee) => {
                let interface = &code.interfaces[callee];
                code.variables.may_contain(interface.reads | interface.writes, var)
            }
            _ => false,
        })
}

fn are_independent(code: &Code, a: &Expr, b: &Expr) -> bool {
    let disturbs = |call: &Expr, other: &Expr| {
        call.effect == Effect::Acts
            && other.any(&|part| part.var().is_some_and(|var| touches(code, call, var)))
    };
    a.effect.commutes_with(b.effect) && !disturbs(a, b) && !disturbs(b, a)
}

/// Whether `value` may stand for `var` in an expression. All that lies beside it there is evaluated
/// in no fixed order with it.
fn fits_in(code: &Code, value: &Expr, var: Var, expr: &Expr) -> bool {
    let is_conditional = matches!(expr.op, Op::Choose | Op::Both | Op::Either);
    let mut holders = 0;
    for (position, operand) in expr.operands.iter().enumerate() {
        let fits = if operand.reads(var) {
            holders += 1;
            (value.is_pure() || !is_conditional || position == 0)
                && fits_in(code, value, var, operand)
        } else {
            are_independent(code, value, operand)
        };
        if !fits {
            return false;
        }
    }
    holders < 2 || expr.operands.iter().all(|operand| operand.effect != Effect::Acts)
}

/// Whether this checks the depth of the NEXT stack, and the next effect is a stricter check of it.
fn is_covered(statement: &Statement, later: &[Statement]) -> bool {
    let entries = |statement: &Statement| match statement.value.op {
        Op::Check(check) if check.code == ErrorCode::StackFull => {
            let (depth, entries) = statement.value.operands[0].with_constant(BinaryOp::Add)?;
            Some((depth.var()?, entries))
        }
        _ => None,
    };
    let Some((depth, own)) = entries(statement) else { return false };
    let mut onward = later.iter().rev().take(MAX_DISTANCE);
    let next = onward.find(|it| !it.value.is_pure() || it.target == Some(depth));
    next.and_then(entries).is_some_and(|(other, more)| other == depth && more >= own)
}

/// A sum is too large if a term is, so `checked16(a + checked16(b * c))` needs only the outer check.
fn merged_checks(expr: &Expr) -> Option<Expr> {
    let Op::Check(check) = expr.op else { return None };
    // At 32 bits, a sum of two products could pass 64.
    if check.max > u16::MAX.into() || expr.operands[0].as_binary()?.0 != BinaryOp::Add {
        return None;
    }
    let is_small = |term: &Expr| {
        term.operands.iter().all(|it| it.operands.is_empty() || it.helper_name() == "at")
    };
    let sum = expr.operands[0].map_operands(|term| match term.op {
        Op::Check(inner)
            if inner == check
                && inner.code == ErrorCode::Unparsable
                && is_small(&term.operands[0]) =>
        {
            term.operands[0].clone()
        }
        _ => term.clone(),
    });
    Some(sum.checked(check))
}
