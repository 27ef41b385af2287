//! Computes before a loop what is the same in every round.
//!
//! An invariant value gets a slot. The invariant part of a subscript moves into its array's base
//! address. A product with a step, such as the start of a row, gets a slot that each round adds to:
//! that is strength reduction. All this is sound because pure operators are defined for every operand,
//! and addresses wrap as sums do.
//!
//! ```text
//!                                  b0: set hoisted, …base + 2 × .1 × extent…
//! b1: v0 = get .1                  b1: v0 = get hoisted
//!     v1 = get extent                  v1 = get .2
//!     v2 = mul v0, v1        =>        v2 = load $0, v0, v1
//!     v3 = get .2
//!     v4 = add v2, v3
//!     v5 = load $0, base, v4
//! ```

use super::induction::{Emitter, Induction};
use super::linear::Linear;
use super::{InnerLoop, for_each_loop};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use schrodie_ir::BinaryOp::{Add, Mul};
use schrodie_ir::analysis::{Term, bit_length};
use schrodie_ir::{Block, BlockId, Element, Inst, Ir, SlotId, Value};

pub fn run(ir: &mut Ir) {
    for_each_loop(ir, |ir, inner| {
        let mut hoisting = Hoisting {
            induction: Induction::new(ir, inner),
            preheader: Emitter::new(ir.blocks[inner.preheader].clone()),
            slots: FxHashMap::default(),
            steps: Vec::new(),
            inner,
            ir,
        };
        for &id in &inner.blocks {
            hoisting.rewrite(id);
        }
        hoisting.finish();
    });
}

struct Hoisting<'a> {
    ir: &'a mut Ir,
    inner: &'a InnerLoop,
    induction: Induction,
    preheader: Emitter,
    /// The slot that holds each term during a round.
    slots: FxHashMap<Term, SlotId>,
    /// What to add to the slots of the terms that are not invariant.
    steps: Vec<(SlotId, Term)>,
}

impl Hoisting<'_> {
    fn rewrite(&mut self, id: BlockId) {
        let old = std::mem::take(&mut self.ir.blocks[id]);
        // The exit is put back at once, since the shape of the loop is still asked about.
        self.ir.blocks[id].exit = old.exit.clone();
        let mut new = Emitter::new(Block::default());
        let mut renamed: Vec<Value> = Vec::new();
        for (index, &(inst, origin)) in old.insts.iter().enumerate() {
            new.block.exit_origin = origin;
            let term = self.induction.term(id, Value::new(index));
            let inst = match (inst, inst.map_operands(|operand| renamed[operand.index()])) {
                (Inst::Load(element), same) => {
                    self.rebase(id, element, &mut new).map_or(same, Inst::Load)
                }
                (Inst::Store(element, value), same) => match self.rebase(id, element, &mut new) {
                    Some(element) => Inst::Store(element, renamed[value.index()]),
                    None => same,
                },
                _ if self.is_worth_hoisting(id, inst, term) => self.read(term),
                (_, same) => same,
            };
            let value = new.block.push(inst);
            if inst.has_value() {
                new.values.insert(term, value);
            }
            renamed.push(value);
        }
        self.ir.blocks[id] = Block { insts: new.block.insts, ..old };
        self.ir.blocks[id].exit.map_operand(|operand| renamed[operand.index()]);
    }

    fn is_worth_hoisting(&self, id: BlockId, inst: Inst, term: Term) -> bool {
        let is_worth_it = match inst {
            // A branch makes its comparison for nothing.
            Inst::Binary(op, ..) if op.is_comparison() => false,
            // This loop may never need it.
            Inst::Binary(op, ..) if op.is_slow() => self.inner.is_in_every_round(id),
            Inst::Unary(..) | Inst::Binary(..) | Inst::Choose(..) | Inst::Lookup(..) => true,
            _ => false,
        };
        is_worth_it && self.induction.is_invariant(term)
    }

    /// The instruction that gives an invariant term in the loop.
    fn read(&mut self, term: Term) -> Inst {
        match self.induction.numbering.definition(term) {
            Some(inst @ (Inst::Const(_) | Inst::Get(_))) => inst,
            _ => Inst::Get(self.slot(term, bit_length(self.induction.numbering.facts(term).max))),
        }
    }

    /// A slot to which the preheader gives the term's first value.
    fn slot(&mut self, term: Term, width: u32) -> SlotId {
        *self.slots.entry(term).or_insert_with(|| {
            let slot = self.ir.add_slot(format!("hoisted/{}", self.ir.slots.len()), width);
            let value = self.preheader.emit(&self.induction.numbering, term);
            self.preheader.block.push(Inst::Set(slot, value));
            slot
        })
    }

    /// The same element, with only the part of its index that varies left in the index.
    fn rebase(&mut self, id: BlockId, element: Element, new: &mut Emitter) -> Option<Element> {
        let base = self.induction.term(id, element.base);
        if !self.induction.is_invariant(base) {
            return None;
        }
        // An operand that only another block has cannot be used here.
        let mut can_open = rustc_hash::FxHashSet::default();
        for &term in new.values.keys() {
            let Some(inst) = self.induction.numbering.definition(term) else { continue };
            let mut has_operands = true;
            inst.for_each_operand(|operand| has_operands &= new.values.contains_key(&operand));
            can_open.extend(has_operands.then_some(term));
        }
        let index = self.induction.term(id, element.index);
        let index = self.induction.linear(index, None, &|term| can_open.contains(&term));
        let (fixed, varying) = index.split(|term| self.induction.is_invariant(term));
        let products: Vec<_> =
            varying.factors.keys().filter_map(|&term| Some((term, self.reduce(term)?))).collect();
        // Multiplying a subscript out only adds work, unless some of it can then go.
        if fixed.factors.is_empty() && products.is_empty() && varying.factors.values().ne(&[1]) {
            return None;
        }

        let bytes = self.ir.element_bytes[element.array];
        let base = Linear::of_term(base).plus_times(&fixed, bytes.into());
        let base = base.to_term(&mut self.induction.numbering);
        let base = new.block.push(self.read(base));
        for (term, slot) in products {
            let value = new.block.push(Inst::Get(slot));
            new.values.insert(term, value);
        }
        let index = varying.to_term(&mut self.induction.numbering);
        Some(Element { base, index: new.emit(&self.induction.numbering, index), ..element })
    }

    /// The slot that stands for a product with a step.
    fn reduce(&mut self, term: Term) -> Option<SlotId> {
        let Inst::Binary(Mul, ..) = self.induction.numbering.definition(term)? else { return None };
        if let Some(&slot) = self.slots.get(&term) {
            return Some(slot);
        }
        // The slot is stepped at the end of a latch, so the round must not go on from there.
        let header = self.inner.header();
        let goes_on = |&target: &BlockId| target != header && self.inner.contains(target);
        let mut targets =
            self.inner.latches.iter().flat_map(|&id| self.ir.blocks[id].exit.targets());
        if targets.any(goes_on) {
            return None;
        }
        let step = self.induction.step(&Linear::of_term(term), None)?;
        let slot = self.slot(term, 64);
        self.steps.push((slot, step.to_term(&mut self.induction.numbering)));
        Some(slot)
    }

    fn finish(mut self) {
        for (slot, step) in std::mem::take(&mut self.steps) {
            let step = self.read(step);
            for &latch in &self.inner.latches {
                let block = &mut self.ir.blocks[latch];
                let current = block.push(Inst::Get(slot));
                let step = block.push(step);
                let next = block.binary(Add, current, step);
                block.push(Inst::Set(slot, next));
            }
        }
        self.ir.blocks[self.inner.preheader] = self.preheader.block;
    }
}
