//! Value numbering across blocks: SSA form as an analysis, with the IR left as it is.
//!
//! Each value gets a *term*. Two values with the same term are equal, wherever one's block dominates
//! the other's. A term is a pure instruction on other terms, or what a slot held when the first block
//! began, or else unknown. A load is unknown, and so is a slot whose term depends on the way in.
//!
//! ```text
//! b0: v0 = get .1        t0 = get .1
//!     v1 = add v0, 1     t1 = add t0, 1
//!     set .2, v1
//!     jump b1
//! b1: v0 = get .2        t1
//!     v1 = get .1        t0
//!     v2 = add v1, 1     t1
//! ```

use super::Facts;
use crate::{BinaryOp, BlockId, Inst, Ir, SlotId, Value};
use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Terms are numbered as values are, so that an [`Inst`] can have them as operands.
pub type Term = Value;

/// The term of each followed slot.
type State = Rc<[Term]>;

#[derive(Default)]
pub struct Numbering {
    /// `None` for an unknown term.
    terms: PrimaryMap<Term, (Option<Inst>, Facts)>,
    interned: FxHashMap<Inst, Term>,
    followed: Vec<SlotId>,
    positions: FxHashMap<SlotId, usize>,
    values: FxHashMap<BlockId, Vec<Term>>,
    at_start: FxHashMap<BlockId, State>,
    at_end: FxHashMap<BlockId, State>,
}

impl Numbering {
    /// Numbers blocks in an order in which only an edge to a loop's header goes back. Control must
    /// enter them only by the first, and edges back to that one are left out.
    ///
    /// `may_change` says whether a slot can have another value when control comes back to a block.
    /// Each read of a slot that is not `followed` is unknown.
    pub fn new(
        ir: &Ir,
        blocks: &[BlockId],
        followed: Vec<SlotId>,
        may_change: impl Fn(BlockId, SlotId) -> bool,
    ) -> Self {
        let mut this =
            Self { positions: followed.iter().copied().zip(0..).collect(), ..Self::default() };
        let initial = followed.iter().map(|&slot| this.initial(ir, slot)).collect();
        this.followed = followed;
        let mut inflows = FxHashMap::<BlockId, Vec<State>>::default();
        inflows.insert(blocks[0], vec![initial]);
        for &id in blocks {
            let states = inflows.remove(&id).expect("a block comes after one that leads to it");
            let mut state = states[0].clone();
            for position in 0..state.len() {
                let slot = this.followed[position];
                if may_change(id, slot)
                    || states.iter().any(|other| other[position] != state[position])
                {
                    Rc::make_mut(&mut state)[position] =
                        this.unknown(Facts::of_width(ir.slots[slot].width));
                }
            }
            this.at_start.insert(id, state.clone());
            this.number_block(ir, id, &mut state);
            for &target in ir.blocks[id].exit.targets() {
                inflows.entry(target).or_default().push(state.clone());
            }
            this.at_end.insert(id, state);
        }
        this
    }

    fn number_block(&mut self, ir: &Ir, id: BlockId, state: &mut State) {
        let mut terms: Vec<Term> = Vec::with_capacity(ir.blocks[id].insts.len());
        for (_, inst) in ir.blocks[id].iter() {
            let term = match inst.map_operands(|operand| terms[operand.index()]) {
                Inst::Get(slot) => match self.positions.get(&slot) {
                    Some(&position) => state[position],
                    None => self.unknown(Facts::of_width(ir.slots[slot].width)),
                },
                Inst::Set(slot, term) => {
                    if let Some(&position) = self.positions.get(&slot) {
                        Rc::make_mut(state)[position] = term;
                    }
                    term
                }
                inst if inst.is_pure() => self.intern(inst),
                inst => self.unknown(Facts::of(inst, &ir.contents, |term| self.facts(term))),
            };
            terms.push(term);
        }
        self.values.insert(id, terms);
    }

    fn unknown(&mut self, facts: Facts) -> Term {
        self.terms.push((None, facts))
    }

    /// What a slot held when the first block began.
    pub fn initial(&mut self, ir: &Ir, slot: SlotId) -> Term {
        let term = (Some(Inst::Get(slot)), Facts::of_width(ir.slots[slot].width));
        *self.interned.entry(Inst::Get(slot)).or_insert_with(|| self.terms.push(term))
    }

    /// The term of a pure instruction whose operands are terms.
    pub fn intern(&mut self, mut inst: Inst) -> Term {
        if let Inst::Binary(op, a, b) = inst
            && op.is_commutative()
            && (self.as_constant(a).is_some(), a) > (self.as_constant(b).is_some(), b)
        {
            inst = Inst::Binary(op, b, a);
        }
        if let Some(&known) = self.interned.get(&inst) {
            return known;
        }
        let facts = Facts::of(inst, &PrimaryMap::new(), |term| self.facts(term));
        let term = self.terms.push((Some(inst), facts));
        self.interned.insert(inst, term);
        term
    }

    pub fn constant(&mut self, value: u64) -> Term {
        self.intern(Inst::Const(value))
    }

    pub fn binary(&mut self, op: BinaryOp, a: Term, b: Term) -> Term {
        self.intern(Inst::Binary(op, a, b))
    }

    /// `None` if the term is unknown.
    pub fn definition(&self, term: Term) -> Option<Inst> {
        self.terms[term].0
    }

    pub fn as_constant(&self, term: Term) -> Option<u64> {
        match self.definition(term) {
            Some(Inst::Const(constant)) => Some(constant),
            _ => None,
        }
    }

    /// What is true of it whichever checks have passed.
    pub fn facts(&self, term: Term) -> Facts {
        self.terms[term].1
    }

    /// The terms so far. An operand comes before its user.
    pub fn all(&self) -> impl Iterator<Item = Term> + use<> {
        self.terms.keys()
    }

    pub fn term(&self, block: BlockId, value: Value) -> Term {
        self.values[&block][value.index()]
    }

    /// The followed slots, in the order given, with their terms at the start of a block.
    pub fn at_start(&self, block: BlockId) -> impl Iterator<Item = (SlotId, Term)> {
        self.followed.iter().copied().zip(self.at_start[&block].iter().copied())
    }

    /// The term of a followed slot at the end of a block.
    pub fn at_end(&self, block: BlockId, slot: SlotId) -> Term {
        self.at_end[&block][self.positions[&slot]]
    }
}
