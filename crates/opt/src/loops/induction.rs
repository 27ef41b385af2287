//! How a loop's values change from round to round.
//!
//! An *invariant* is the same in every round. An *induction variable* is a slot to which each round
//! adds an invariant, its *step*. A sum of invariant multiples of those has a step too, so its value
//! in any round is known before the loop starts.
//!
//! ```text
//! v0 = get .1        step 1, because of the `set`
//! v1 = get .2        invariant
//! v2 = mul v0, v1    step .2
//! v3 = add v0, 1     step 1
//! set .1, v3
//! ```
//!
//! A 16-bit counter is really `and v3, 0xffff`. That has a step only for as long as it does not wrap,
//! so an analysis may *assume* that such a mask changes nothing, and must then say which masks.

use super::InnerLoop;
use super::linear::Linear;
use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;
use schrodie_ir::BinaryOp::{Add, And, Mul, Shl, Sub};
use schrodie_ir::analysis::{Numbering, Term};
use schrodie_ir::{Block, BlockId, Inst, Ir, SlotId, Value};
use std::collections::BTreeSet;

/// How many operators one question may look at. Terms are shared, so a sum could be exponential.
const MAX_EFFORT: usize = 200;

pub struct Induction {
    /// Its first block is the header, so `get` of a slot means its value when the round begins.
    pub numbering: Numbering,
    /// The term of each slot when the next round begins, if that is the same by every way back.
    next_round: FxHashMap<SlotId, Term>,
    varying: EntitySet<Term>,
    /// The terms that depend on something other than the slots at the header, such as a load.
    opaque: EntitySet<Term>,
    /// How many terms those two sets cover.
    classified: usize,
    effort: usize,
}

/// The masks that are taken to change nothing, or `None` if none may be.
pub type Assumed<'a> = Option<&'a mut BTreeSet<Term>>;

impl Induction {
    pub fn new(ir: &Ir, inner: &InnerLoop) -> Self {
        let mut slots = BTreeSet::new();
        for (_, &inst) in inner.blocks.iter().flat_map(|&id| ir.blocks[id].iter()) {
            if let Inst::Get(slot) = inst {
                slots.insert(slot);
            }
        }
        let followed = slots.iter().copied().collect();
        let numbering = Numbering::new(ir, &inner.blocks, followed, |_, _| false);
        let mut next_round = FxHashMap::default();
        for slot in slots {
            let term = numbering.at_end(inner.latches[0], slot);
            if inner.latches.iter().all(|&latch| numbering.at_end(latch, slot) == term) {
                next_round.insert(slot, term);
            }
        }
        let mut this = Self {
            numbering,
            next_round,
            varying: EntitySet::new(),
            opaque: EntitySet::new(),
            classified: 0,
            effort: 0,
        };
        this.classify();
        this
    }

    /// Classifies the terms that have been made since the last time.
    fn classify(&mut self) {
        for term in self.numbering.all().skip(self.classified) {
            self.classified += 1;
            let definition = self.numbering.definition(term);
            let mut is_opaque = definition.is_none();
            let mut varies = is_opaque;
            match definition {
                Some(Inst::Get(slot)) => varies = self.next_round.get(&slot) != Some(&term),
                Some(inst) => inst.for_each_operand(|operand| {
                    is_opaque |= self.opaque.contains(operand);
                    varies |= self.varying.contains(operand);
                }),
                None => {}
            }
            self.opaque.extend(is_opaque.then_some(term));
            self.varying.extend(varies.then_some(term));
        }
    }

    pub fn is_invariant(&self, term: Term) -> bool {
        !self.varying.contains(term)
    }

    pub fn is_opaque(&self, term: Term) -> bool {
        self.opaque.contains(term)
    }

    pub fn term(&self, block: BlockId, value: Value) -> Term {
        self.numbering.term(block, value)
    }

    /// A term as a sum. It looks inside only the terms that `can_open`.
    pub fn linear(
        &mut self,
        term: Term,
        assumed: Assumed,
        can_open: &dyn Fn(Term) -> bool,
    ) -> Linear {
        self.effort = MAX_EFFORT;
        self.expand(term, assumed, can_open)
    }

    fn expand(
        &mut self,
        term: Term,
        mut assumed: Assumed,
        can_open: &dyn Fn(Term) -> bool,
    ) -> Linear {
        let whole = Linear::of_term(term);
        let (op, a, b) = match self.numbering.definition(term) {
            Some(Inst::Const(constant)) => return Linear::constant(constant),
            Some(Inst::Binary(op, a, b)) if self.effort > 0 && can_open(term) => (op, a, b),
            _ => return whole,
        };
        self.effort -= 1;
        match (op, self.numbering.as_constant(b)) {
            (Add | Sub, _) => {
                let a = self.expand(a, assumed.as_deref_mut(), can_open);
                let b = self.expand(b, assumed, can_open);
                if op == Add { a.plus(&b) } else { a.minus(&b) }
            }
            (Mul, Some(factor)) => self.expand(a, assumed, can_open).scaled(factor),
            (Shl, Some(count)) => self.expand(a, assumed, can_open).scaled(Shl.apply(1, count)),
            // Multiplying out lets `(i - 1) × n` and `(i + 1) × n` share `i × n`.
            (Mul, None) if self.is_invariant(a) != self.is_invariant(b) => {
                let (varying, factor) = if self.is_invariant(a) { (b, a) } else { (a, b) };
                let sum = self.expand(varying, assumed, can_open);
                let mut product = Linear::of_term(factor).scaled(sum.constant);
                for (&part, &times) in &sum.factors {
                    let part = self.numbering.binary(Mul, part, factor);
                    product = product.plus_times(&Linear::of_term(part), times);
                }
                self.classify();
                product
            }
            // A narrower mask is there because the program wants it to wrap.
            (And, Some(0xFFFF | 0xFFFF_FFFF))
                if !self.is_invariant(term)
                    && let Some(assumed) = assumed =>
            {
                assumed.insert(term);
                self.expand(a, Some(assumed), can_open)
            }
            _ => whole,
        }
    }

    /// What each round adds to a sum, if that is invariant.
    pub fn step(&mut self, sum: &Linear, mut assumed: Assumed) -> Option<Linear> {
        let mut step = Linear::default();
        for (&term, &factor) in &sum.factors {
            if !self.is_invariant(term) {
                step = step.plus_times(&self.step_of_term(term, assumed.as_deref_mut())?, factor);
            }
        }
        Some(step)
    }

    fn step_of_term(&mut self, term: Term, assumed: Assumed) -> Option<Linear> {
        match self.numbering.definition(term)? {
            Inst::Get(slot) => {
                let next = self.linear(*self.next_round.get(&slot)?, assumed, &|_| true);
                let step = next.minus(&Linear::of_term(term));
                step.factors.keys().all(|&term| self.is_invariant(term)).then_some(step)
            }
            Inst::Binary(Mul, a, b) if self.is_invariant(a) != self.is_invariant(b) => {
                let (varying, factor) = if self.is_invariant(a) { (b, a) } else { (a, b) };
                let step = self.step_of_term(varying, assumed)?;
                let product = step.times(&Linear::of_term(factor), &mut self.numbering);
                self.classify();
                Some(product)
            }
            _ => None,
        }
    }
}

/// Computes terms in a block.
pub struct Emitter {
    pub block: Block,
    /// The terms that it has so far.
    pub values: FxHashMap<Term, Value>,
}

impl Emitter {
    pub fn new(block: Block) -> Self {
        Self { block, values: FxHashMap::default() }
    }

    /// The term must not be opaque. Any slot that it reads must be as it is when a round begins.
    pub fn emit(&mut self, numbering: &Numbering, term: Term) -> Value {
        if let Some(&value) = self.values.get(&term) {
            return value;
        }
        let inst = numbering.definition(term).expect("the term is not opaque");
        let inst = inst.map_operands(|operand| self.emit(numbering, operand));
        let value = self.block.push(inst);
        self.values.insert(term, value);
        value
    }
}
