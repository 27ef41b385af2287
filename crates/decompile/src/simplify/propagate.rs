//! Carries constants and ranges through a function. It drops the checks, masks and branches that
//! they make needless, and puts a mask that a variable holds where the algebra can see it.
//!
//! Assumes that only whole statements have effects. Guarantees the same behaviour. It does not
//! work out the program's results: only a constant that the author wrote replaces a variable.
//!
//! ```text
//! w2 = 0x55555555
//! t = select_bits(…v1 mingled with v2…, w2)       =>      t = v1 ^ v2
//! v3 = fit16(t)                                           v3 = t
//! ```

use super::Simplifier;
use super::facts::facts_of;
use crate::code::{Code, End, Function, Role, Statement, Var};
use crate::expr::{Effect, Expr, Op};
use crate::liveness::Liveness;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use schrodie_ir::analysis::{Facts, operand_facts};
use schrodie_ir::{BinaryOp, BlockId, Ir};
use std::collections::{BTreeMap, BTreeSet};

/// So many variables are followed from one block to another.
const MAX_FOLLOWED: usize = 48;
/// A longer expression that has not changed is not taken through the algebra again.
const MAX_RETRIED_SIZE: u32 = 12;
const CHANGES_BEFORE_WIDENING: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
struct Known {
    facts: Facts,
    /// Whether it was assigned a constant, which the facts then give.
    is_literal: bool,
}

type Lasting = BTreeMap<Var, Known>;

#[derive(Clone)]
struct State<'a> {
    code: &'a Code,
    lasting: Lasting,
    /// The variables that are dead at the end of every block, and that no call changes.
    fleeting: FxHashMap<Var, Known>,
}

impl<'a> State<'a> {
    fn new(code: &'a Code, lasting: Lasting) -> Self {
        Self { code, lasting, fleeting: FxHashMap::default() }
    }

    fn known(&self, var: Var) -> Known {
        let variable = &self.code.variables.all[var];
        let found = self.lasting.get(&var).or_else(|| self.fleeting.get(&var)).copied();
        let facts = variable.constant.map_or(Facts::of_width(variable.width), Facts::exactly);
        found.unwrap_or(Known { facts, is_literal: false })
    }

    fn facts(&self, expr: &Expr) -> Facts {
        facts_of(expr, &|var| self.known(var).facts)
    }

    fn set(&mut self, var: Var, known: Known) {
        let variable = &self.code.variables.all[var];
        if variable.bit.is_some() {
            self.lasting.insert(var, known);
        } else if !variable.is_untracked {
            self.fleeting.insert(var, known);
        }
    }

    fn apply(&mut self, Statement { target, value, .. }: &Statement) {
        let facts = self.facts(value);
        match value.op {
            Op::Check(check) => self.learn(&value.operands[0], Facts::range(0, check.max)),
            Op::Call(callee) => {
                let code = self.code;
                let writes = code.interfaces[callee].writes;
                self.lasting.retain(|&var, _| !code.variables.may_contain(writes, var));
            }
            _ => {}
        }
        if let Some(target) = *target {
            let facts = facts.meet(Facts::of_width(self.code.variables.all[target].width));
            let is_copy_of_literal = value.var().is_some_and(|var| self.known(var).is_literal);
            self.set(
                target,
                Known { facts, is_literal: value.constant().is_some() || is_copy_of_literal },
            );
        }
    }

    /// Takes it that the expression has these facts too.
    fn learn(&mut self, expr: &Expr, learnt: Facts) {
        let facts = self.facts(expr).meet(learnt);
        if let Some(var) = expr.var() {
            self.set(var, Known { facts, ..self.known(var) });
        } else if let Some((op, a, b)) = expr.as_binary() {
            let [of_a, of_b] = operand_facts(op, facts, self.facts(a), self.facts(b));
            self.learn(a, of_a);
            self.learn(b, of_b);
        }
    }

    /// What is known on each edge that can be taken from a block that has been applied.
    fn edges(&self, end: End, operand: &Expr) -> Vec<(BlockId, Self)> {
        let onward = || Self::new(self.code, self.lasting.clone());
        let End::Branch(targets) = end else {
            return end.targets().iter().map(|&target| (target, onward())).collect();
        };
        let mut edges = Vec::new();
        for (target, holds) in targets.into_iter().zip([true, false]) {
            if self.facts(operand).truth() != Some(!holds) {
                let mut state = onward();
                state.learn(
                    operand,
                    if holds { Facts::range(1, u64::MAX) } else { Facts::exactly(0) },
                );
                edges.push((target, state));
            }
        }
        edges
    }
}

/// What is known at the start of each block that can be reached.
fn solve(
    code: &Code,
    function: &Function,
    liveness: &Liveness,
    is_main: bool,
) -> SecondaryMap<BlockId, Option<Lasting>> {
    let variables = &code.variables;
    let mut states: SecondaryMap<BlockId, Option<Lasting>> = SecondaryMap::new();
    let mut changes: SecondaryMap<BlockId, u8> = SecondaryMap::new();
    let zero = Known { facts: Facts::exactly(0), is_literal: true };
    let unset = variables.members(liveness.at_start[Ir::ENTRY]).filter(|_| is_main);
    states[Ir::ENTRY] = Some(unset.map(|var| (var, zero)).collect());
    // The blocks are in reverse postorder.
    let mut pending = BTreeSet::from([Ir::ENTRY]);
    while let Some(id) = pending.pop_first() {
        let block = &function.blocks[id];
        let mut state = State::new(code, states[id].clone().unwrap_or_default());
        for statement in block.body() {
            state.apply(statement);
        }
        for (target, State { lasting, .. }) in state.edges(block.end, &block.operand().value) {
            let mut new = Lasting::new();
            for (var, mut known) in lasting {
                let any = Facts::of_width(variables.all[var].width);
                if let Some(old) = &states[target] {
                    let Some(old) = old.get(&var) else { continue };
                    known.is_literal &= *old == known;
                    known.facts = old.facts.join(known.facts);
                    if changes[target] >= CHANGES_BEFORE_WIDENING {
                        known.facts = old.facts.widen(known.facts, any);
                    }
                }
                let is_live = variables.may_contain(liveness.at_start[target], var);
                if is_live && known.facts != any && new.len() < MAX_FOLLOWED {
                    new.insert(var, known);
                }
            }
            if states[target].as_ref() != Some(&new) {
                states[target] = Some(new);
                // Only a loop can go on changing.
                changes[target] = changes[target].saturating_add(u8::from(target <= id));
                pending.insert(target);
            }
        }
    }
    states
}

impl Simplifier<'_> {
    pub(super) fn propagate(&mut self, code: &Code, function: &mut Function, liveness: &Liveness) {
        let mut states = solve(code, function, liveness, code.main == Some(self.function));
        // For a block that only branches, where each way into it is sure to lead.
        let mut outcomes: FxHashMap<BlockId, Vec<(BlockId, Option<BlockId>)>> =
            FxHashMap::default();
        for id in function.blocks.keys() {
            let Some(lasting) = states[id].take() else { continue };
            let mut state = State::new(code, lasting);
            let block = &mut function.blocks[id];
            for statement in &mut block.statements {
                let value = self.with_facts(&statement.value, &state);
                if value.size <= MAX_RETRIED_SIZE || value != statement.value {
                    statement.value = self.algebra.simplify(&value, &|part| state.facts(part));
                }
                state.apply(statement);
            }
            if let End::Branch(_) = block.end
                && let condition = &mut block.operand_mut().value
                && condition.is_pure()
                && let Some(holds) = state.facts(condition).truth()
            {
                *condition = u64::from(holds).into();
            }
            note_outcomes(function, id, &state, &mut outcomes);
        }
        // Threading only some of the ways would leave jumps that have no structure.
        let mut threaded = Vec::new();
        for (&test, ways) in &outcomes {
            if ways.iter().all(|(_, outcome)| outcome.is_some()) {
                threaded.extend(ways.iter().filter_map(|&(from, to)| Some((from, test, to?))));
            }
        }
        threaded.sort();
        let ends: SecondaryMap<BlockId, End> =
            function.blocks.iter().map(|(id, it)| (id, it.end)).collect();
        for (from, test, outcome) in threaded {
            let targets = function.blocks[from].end.targets_mut();
            for (target, &old) in targets.iter_mut().zip(ends[from].targets()) {
                if old == test {
                    *target = outcome;
                }
            }
        }
    }

    fn with_facts(&self, expr: &Expr, state: &State) -> Expr {
        let constant = |expr: &Expr| state.facts(expr).constant().filter(|_| expr.is_pure());
        if let Some(var) = expr.var() {
            let is_authors =
                matches!(state.code.variables.all[var].role, Role::Source(_) | Role::Temporary);
            let is_plain =
                !is_authors || state.known(var).is_literal && !self.is_meant(state.code, var);
            return constant(expr).filter(|_| is_plain).map_or(expr.clone(), Expr::from);
        }
        let expr = expr.map_operands(|operand| self.with_facts(operand, state));
        let [a, b] = match &expr.operands[..] {
            [] => return expr,
            [a] => [a, a],
            [a, .., b] => [a, b],
        };
        let with = |op| a.clone().binary(op, b.clone());
        let [of_a, of_b] = [a, b].map(|operand| state.facts(operand));
        match (&expr.op, expr.helper_name()) {
            (Op::Check(check), _) if of_a.max <= check.max => a.clone(),
            (Op::Binary(BinaryOp::And), _)
                if b.constant().is_some_and(|it| of_a.maybe & !it == 0) =>
            {
                a.clone()
            }
            // An inversion of bits that are then masked off, as in `(is_less ^ 0xffff) & 1`.
            (Op::Binary(BinaryOp::And), _)
                if let Some(((inner, flipped), mask)) =
                    a.with_constant(BinaryOp::Xor).zip(b.constant())
                    && state.facts(inner).maybe & !mask == 0 =>
            {
                inner.clone().binary(BinaryOp::Xor, flipped & mask)
            }
            (Op::Binary(BinaryOp::Max), _) if of_a.min >= of_b.max && b.is_pure() => a.clone(),
            (Op::Binary(BinaryOp::Gather), _) if let Some(mask) = constant(b) => {
                a.clone().binary(BinaryOp::Gather, mask)
            }
            (Op::Choose, _) if let Some(holds) = of_a.truth() => {
                expr.operands[if holds { 1 } else { 2 }].clone()
            }
            (Op::Both, _)
                if a.is_pure()
                    && let Some(holds) = of_a.truth() =>
            {
                if holds {
                    b.clone()
                } else {
                    0.into()
                }
            }
            (_, "saturating_add" | "saturating_sub") if let Some(value) = constant(&expr) => {
                value.into()
            }
            (_, "saturating_add") if of_a.max.checked_add(of_b.max).is_some() => {
                with(BinaryOp::Add)
            }
            (_, "saturating_sub") if of_a.min >= of_b.max => with(BinaryOp::Sub),
            (_, "divide") if of_b.min > 0 => with(BinaryOp::Div),
            (_, "modulo") if of_b.min > 0 => with(BinaryOp::Rem),
            (_, "shift_left") if of_b.max < 64 => with(BinaryOp::Shl),
            (_, "shift_right") if of_b.max < 64 => with(BinaryOp::Shr),
            (Op::Helper(helper), "store")
                if of_b.max <= Facts::of_width(helper.width).max
                    && matches!(a.op, Op::Handle(array) if !state.code.ignorable.contains(array)) =>
            {
                Expr::helper("assign", Effect::Acts, helper.width, expr.operands.clone())
            }
            _ => expr,
        }
    }
}

fn note_outcomes(
    function: &Function,
    from: BlockId,
    state: &State,
    outcomes: &mut FxHashMap<BlockId, Vec<(BlockId, Option<BlockId>)>>,
) {
    let block = &function.blocks[from];
    let has_twin_edges = matches!(block.end, End::Branch([yes, no]) if yes == no);
    for (target, state) in state.edges(block.end, &block.operand().value) {
        let test = &function.blocks[target];
        let condition = &test.operand().value;
        if let End::Branch([yes, no]) = test.end
            && test.body().is_empty()
            && condition.is_pure()
        {
            let holds = state.facts(condition).truth().filter(|_| !has_twin_edges);
            outcomes
                .entry(target)
                .or_default()
                .push((from, holds.map(|it| if it { yes } else { no })));
        }
    }
}
