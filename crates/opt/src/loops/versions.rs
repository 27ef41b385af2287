//! Loop versioning: tests before a loop choose a copy with no subscript checks, overflow checks or
//! masks on its counters. The original stays for when a test fails, so errors are as exact as ever.
//!
//! A value with a step moves one way. So it is in range in every round if it is in the first and the
//! last. The number of the last round is only estimated, from a branch that leaves the loop. One of
//! the tests is that this branch does leave in that round, so nothing rests on the estimate.
//!
//! ```text
//!                                      b0: …if .1 - 1 < extent and .2 - 1 < extent,
//!                                           and .2 + 1 fits in 16 bits, go to b2…
//! b1: v0 = get .1                      b1: …as it was…
//!     v1 = sub v0, 1                   b2: v0 = get .1
//!     …check v1 against extent…  =>        v1 = sub v0, 1
//!     store $0, base, v1, 0                store $0, base, v1, 0
//!     v2 = add v0, 1                       v2 = add v0, 1
//!     v3 = and v2, 0xffff                  set .1, v2
//!     set .1, v3                           …again while v2 <= .2…
//!     …again while v3 <= .2…
//! ```

use super::induction::{Emitter, Induction};
use super::linear::Linear;
use super::{InnerLoop, for_each_loop};
use cranelift_entity::EntityRef;
use schrodie_ir::BinaryOp::{self, Div, Eq, Le, Lt, Ne, Or};
use schrodie_ir::analysis::Term;
use schrodie_ir::{Block, BlockId, Exit, Inst, Ir, Value};
use std::collections::{BTreeMap, BTreeSet};

/// The copies together may have this size, plus a part of the program's.
const BASE_GROWTH: usize = 2_000;
const PROGRAM_SHARE: usize = 8;

/// Steps, offsets and the number of rounds are all below this, and bounds are at most `MAX_BOUND`.
/// So no value can go all the way round 64 bits, and come back into range.
const SMALL: i64 = 1 << 31;
const MAX_BOUND: u64 = 1 << 63;

pub fn run(ir: &mut Ir) {
    let mut growth = BASE_GROWTH + ir.size() / PROGRAM_SHARE;
    for_each_loop(ir, |ir, inner| {
        // Next to a call of the runtime, a check costs little.
        let is_candidate = !inner.has(ir, |inst| matches!(inst, Inst::Call(..)));
        if let Some(left) = growth.checked_sub(inner.size(ir)).filter(|_| is_candidate)
            && let Some(plan) = Plan::new(ir, inner)
        {
            growth = left;
            plan.install(ir, inner);
        }
    });
}

/// A sum with a step, and the masks that this assumes to change nothing.
#[derive(Clone)]
struct Recurrence {
    start: Linear,
    step: Linear,
    masks: BTreeSet<Term>,
}

/// The branch that ends the loop. It stays in the loop while `low op high`.
struct Counter {
    block: BlockId,
    op: BinaryOp,
    low: Recurrence,
    high: Recurrence,
}

/// A value that must stay below a bound, apart from a constant offset.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Range {
    start: Linear,
    step: Linear,
    bound: Linear,
    /// Whether the last round leaves the loop before it gets there.
    misses_last_round: bool,
}

struct Plan {
    induction: Induction,
    counter: Option<Counter>,
    /// Invariant conditions that must be false.
    failures: BTreeSet<Term>,
    /// With the lowest and the highest offset of each.
    ranges: BTreeMap<Range, (i64, i64)>,
    masks: BTreeSet<Term>,
    /// What the copy has in place of its checks and masks.
    replacements: Vec<(BlockId, Value, Inst)>,
}

impl Plan {
    /// `None` if a copy would save too little.
    fn new(ir: &Ir, inner: &InnerLoop) -> Option<Self> {
        let mut plan = Self {
            induction: Induction::new(ir, inner),
            counter: None,
            failures: BTreeSet::new(),
            ranges: BTreeMap::new(),
            masks: BTreeSet::new(),
            replacements: Vec::new(),
        };
        plan.counter = inner.blocks.iter().rev().find_map(|&id| plan.counter_at(ir, inner, id));
        for &id in &inner.blocks {
            if !plan.depends_on_the_round(ir, inner, id) {
                plan.drop_checks(ir, inner, id);
            }
        }
        // Masks alone are worth a copy if they stand between a loop and its array's addresses.
        let has_elements = inner.has(ir, |inst| matches!(inst, Inst::Load(_) | Inst::Store(..)));
        if let Some(counter) = &plan.counter
            && (has_elements || !plan.ranges.is_empty())
        {
            plan.masks.extend(counter.low.masks.iter().chain(&counter.high.masks));
            plan.drop_masks(ir, inner)?;
        }
        (!plan.replacements.is_empty()).then_some(plan)
    }

    fn recurrence(&mut self, term: Term) -> Option<Recurrence> {
        let mut masks = BTreeSet::new();
        let start = self.induction.linear(term, Some(&mut masks), &|_| true);
        let step = self.induction.step(&start, Some(&mut masks))?;
        let is_small = |number: i64| (-SMALL..SMALL).contains(&number);
        (is_small(start.constant.cast_signed()) && step.as_constant().is_none_or(is_small))
            .then_some(Recurrence { start, step, masks })
    }

    fn counter_at(&mut self, ir: &Ir, inner: &InnerLoop, id: BlockId) -> Option<Counter> {
        let Exit::Branch(condition, [if_so, _]) = ir.blocks[id].exit else { return None };
        if !inner.is_in_every_round(id) || !inner.can_leave_from(ir, id) {
            return None;
        }
        let condition = self.induction.term(id, condition);
        let Inst::Binary(op, a, b) = self.induction.numbering.definition(condition)? else {
            return None;
        };
        let (op, low, high) = match (op, inner.contains(if_so)) {
            (Lt | Le | Ne, true) => (op, a, b),
            (Lt, false) => (Le, b, a),
            (Le, false) => (Lt, b, a),
            (Eq, false) => (Ne, a, b),
            _ => return None,
        };
        let counter =
            Counter { block: id, op, low: self.recurrence(low)?, high: self.recurrence(high)? };
        match counter.speed().as_constant() {
            Some(..0) if op == Ne => {
                Some(Counter { low: counter.high, high: counter.low, ..counter })
            }
            Some(..=0) => None,
            _ => Some(counter),
        }
    }

    /// Whether a block runs only in some rounds, by their number. That is how programs keep a
    /// subscript in range at an array's edges, so a test of all rounds would fail.
    fn depends_on_the_round(&self, ir: &Ir, inner: &InnerLoop, id: BlockId) -> bool {
        let earlier = &inner.blocks[..=inner.position(id).unwrap_or(0)];
        // The branches that lead to it are those since the last block that every round passes.
        let start = earlier.iter().rposition(|&other| inner.is_in_every_round(other)).unwrap_or(0);
        earlier[start..earlier.len() - 1].iter().any(|&other| {
            let condition = ir.blocks[other].exit.operand();
            condition.is_some_and(|condition| {
                !self.induction.is_opaque(self.induction.term(other, condition))
            })
        })
    }

    fn drop_checks(&mut self, ir: &Ir, inner: &InnerLoop, id: BlockId) {
        for (value, &inst) in ir.blocks[id].iter() {
            let Inst::FailIf(condition, ..) = inst else { continue };
            let condition = self.induction.term(id, condition);
            if self.induction.is_invariant(condition) {
                self.failures.insert(condition);
            } else if self.rule_out(condition, inner, id).is_none() {
                continue;
            }
            self.replacements.push((id, value, Inst::Const(0)));
        }
    }

    /// Adds the range in which a check's condition is false, if there is one.
    fn rule_out(&mut self, condition: Term, inner: &InnerLoop, id: BlockId) -> Option<()> {
        let Inst::Binary(op, a, b) = self.induction.numbering.definition(condition)? else {
            return None;
        };
        let (checked, bound) = match op {
            Lt | Le if self.induction.is_invariant(a) => {
                let limit = self.induction.linear(a, None, &|_| true);
                (self.recurrence(b)?, limit.offset((op == Lt).into()))
            }
            Eq if self.induction.numbering.as_constant(b) == Some(0) => {
                let nonzero = self.recurrence(a)?;
                (
                    Recurrence { start: nonzero.start.offset(-1), ..nonzero },
                    Linear::constant(MAX_BOUND),
                )
            }
            _ => return None,
        };
        self.require_below(checked, bound, inner, id)
    }

    fn require_below(
        &mut self,
        value: Recurrence,
        bound: Linear,
        inner: &InnerLoop,
        id: BlockId,
    ) -> Option<()> {
        let test = self.counter.as_ref()?.block;
        let offset = value.start.constant.cast_signed();
        let range = Range {
            start: value.start.offset(-offset),
            step: value.step,
            bound,
            misses_last_round: id != test && inner.dominates(test, id),
        };
        let (lowest, highest) = self.ranges.entry(range).or_insert((offset, offset));
        *lowest = offset.min(*lowest);
        *highest = offset.max(*highest);
        self.masks.extend(value.masks);
        Some(())
    }

    /// Each mask that was assumed to change nothing must be shown to, which may assume others.
    fn drop_masks(&mut self, ir: &Ir, inner: &InnerLoop) -> Option<()> {
        let mut shown = BTreeSet::new();
        while let Some(&term) = self.masks.difference(&shown).next() {
            shown.insert(term);
            for &id in &inner.blocks {
                for (value, &inst) in ir.blocks[id].iter() {
                    let Inst::Binary(_, a, b) = inst else { continue };
                    if self.induction.term(id, value) != term {
                        continue;
                    }
                    let mask = ir.blocks[id].as_constant(b)?;
                    let masked = self.recurrence(self.induction.term(id, a))?;
                    self.require_below(masked, Linear::constant(mask + 1), inner, id)?;
                    self.replacements.push((id, value, Inst::Binary(Or, a, a)));
                }
            }
        }
        Some(())
    }

    fn compare(&mut self, op: BinaryOp, a: &Linear, b: &Linear) -> Term {
        let [a, b] = [a, b].map(|sum| sum.to_term(&mut self.induction.numbering));
        self.induction.numbering.binary(op, a, b)
    }

    fn in_round(&mut self, start: &Linear, step: &Linear, round: &Linear) -> Linear {
        step.times(round, &mut self.induction.numbering).plus(start)
    }

    /// The number of the round that should leave the loop, counting from 0. If that takes a division,
    /// the preheader makes it.
    fn last_round(&mut self, ir: &mut Ir, inner: &InnerLoop, counter: &Counter) -> Linear {
        let gap =
            counter.high.start.clone().minus(&counter.low.start).offset((counter.op == Le).into());
        let speed = counter.speed();
        if speed.as_constant() == Some(1) {
            return gap;
        }
        let rounds = self.compare(Div, &gap.plus(&speed).offset(-1), &speed);
        let slot = ir.add_slot(format!("rounds/{}", ir.slots.len()), 64);
        let mut preheader = Emitter::new(ir.blocks[inner.preheader].clone());
        let rounds = preheader.emit(&self.induction.numbering, rounds);
        preheader.block.push(Inst::Set(slot, rounds));
        ir.blocks[inner.preheader] = preheader.block;
        Linear::of_term(self.induction.numbering.initial(ir, slot))
    }

    /// Each condition, and whether it must be true or false.
    fn tests(&mut self, ir: &mut Ir, inner: &InnerLoop) -> Vec<(Term, bool)> {
        let mut tests: Vec<_> = self.failures.iter().map(|&failure| (failure, false)).collect();
        let Some(counter) = self.counter.take().filter(|_| !self.ranges.is_empty()) else {
            return tests;
        };
        let last = self.last_round(ir, inner, &counter);
        tests.push((self.compare(Lt, &last, &Linear::constant(SMALL as u64)), true));
        let [low, high] =
            [&counter.low, &counter.high].map(|side| self.in_round(&side.start, &side.step, &last));
        tests.push((self.compare(counter.op, &low, &high), false));

        let mut below = BTreeSet::new();
        for (range, (lowest, highest)) in std::mem::take(&mut self.ranges) {
            let Range { start, step, bound, misses_last_round } = range;
            let end =
                self.in_round(&start, &step, &last.clone().offset(-i64::from(misses_last_round)));
            let extremes = match step.as_constant() {
                Some(0..) => vec![(&start, lowest), (&end, highest)],
                Some(_) => vec![(&start, highest), (&end, lowest)],
                None => {
                    let small_steps = Linear::constant(2 * SMALL as u64);
                    tests.push((self.compare(Lt, &step.offset(SMALL), &small_steps), true));
                    vec![(&start, lowest), (&start, highest), (&end, lowest), (&end, highest)]
                }
            };
            tests.push((self.compare(Le, &bound, &Linear::constant(MAX_BOUND)), true));
            for (value, offset) in extremes {
                below.insert((value.clone().offset(offset), bound.clone()));
            }
        }
        for (value, bound) in &below {
            if !below.iter().any(|other| self.implies(other, value, bound)) {
                tests.push((self.compare(Lt, value, bound), true));
            }
        }
        let mut seen = BTreeSet::new();
        tests.retain(|&test| seen.insert(test));
        tests
    }

    /// Whether a subscript's being below its extent shows that a value near it is below a constant.
    fn implies(
        &mut self,
        (subscript, extent): &(Linear, Linear),
        value: &Linear,
        bound: &Linear,
    ) -> bool {
        let (Some(excess @ 0..), Some(bound), None) = (
            value.clone().minus(subscript).as_constant(),
            bound.as_constant(),
            extent.as_constant(),
        ) else {
            return false;
        };
        let extent = extent.to_term(&mut self.induction.numbering);
        let largest = self.induction.numbering.facts(extent).max;
        largest.saturating_add(excess.cast_unsigned()) <= bound.cast_unsigned()
    }

    fn install(mut self, ir: &mut Ir, inner: &InnerLoop) {
        let first_copy = ir.blocks.len();
        let copy_of = |id| inner.position(id).map(|position| BlockId::new(first_copy + position));
        for &id in &inner.blocks {
            let mut copy = ir.blocks[id].clone();
            for target in copy.exit.targets_mut() {
                *target = copy_of(*target).unwrap_or(*target);
            }
            for &(_, value, inst) in self.replacements.iter().filter(|found| found.0 == id) {
                copy.insts[value.index()].0 = inst;
            }
            ir.blocks.push(copy);
        }

        // Each test has a block of its own, so that later passes can drop those that are sure to pass.
        let origin = ir.blocks[inner.preheader].exit_origin;
        let mut next = BlockId::new(first_copy);
        for (condition, must_hold) in self.tests(ir, inner).into_iter().rev() {
            let mut test = Emitter::new(Block::jumping_to(next, origin));
            let condition = test.emit(&self.induction.numbering, condition);
            let targets = if must_hold { [next, inner.header()] } else { [inner.header(), next] };
            test.block.exit = Exit::Branch(condition, targets);
            next = ir.blocks.push(test.block);
        }
        ir.blocks[inner.preheader].exit = Exit::Jump(next);
    }
}

impl Counter {
    /// How much closer each round brings its two sides.
    fn speed(&self) -> Linear {
        self.low.step.clone().minus(&self.high.step)
    }
}
