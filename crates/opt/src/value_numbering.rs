//! Global value numbering: uses in one block what a block that dominates it has worked out.
//!
//! - A comparison that an earlier check or branch has decided becomes a constant.
//! - A slot that is a copy of a steadier one is not read, so that the copy may die.
//! - A slow operator's result is kept in a slot, and not computed again.
//!
//! Assumes that the NEXT stack has been resolved. The budget is the number of slots that are followed.
//!
//! ```text
//! b0: v0 = get .1                 b0: v0 = get .1
//!     set extent, v0                  set extent, v0
//!     v1 = get .2                     v1 = get .2
//!     v2 = lt v1, v0                  v2 = lt v1, v0
//!     branch v2, b1, b2     =>        branch v2, b1, b2
//! b1: v0 = get extent             b1: …
//!     v1 = get .2
//!     v2 = le v0, v1
//!     fail_if v2, subscript
//! ```

use crate::builder::{Builder, Rewrite, rebuild};
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_ir::BinaryOp::{self, Eq, Le, Lt, Ne, Sub};
use schrodie_ir::analysis::{Dominators, Loops, Numbering, Term, bit_length};
use schrodie_ir::{Block, BlockId, Exit, Inst, Ir, SlotId, Value};
use std::cmp::Reverse;
use std::iter;

/// The terms that all blocks may hold together.
const TERM_BUDGET: usize = 500_000;
const MAX_FOLLOWED: usize = 128;
/// A comparison remembers this many of the places that have decided it.
const MAX_WITNESSES: usize = 4;

pub fn run(ir: &mut Ir) {
    let followed = followed_slots(ir);
    if followed.is_empty() {
        return;
    }
    let loops = Loops::new(ir);
    let dominators = Dominators::new(ir);
    let changing = changing_slots(ir, &loops, &dominators, &followed);
    let may_change = |block, slot| changing.get(&block).is_some_and(|slots| slots.contains(&slot));
    let numbering = Numbering::new(ir, loops.order(), followed, may_change);
    let mut search = Search {
        numbering: &numbering,
        dominators: &dominators,
        decided: FxHashMap::default(),
        computed: FxHashMap::default(),
        edits: FxHashMap::default(),
    };
    let predecessors = ir.predecessors();
    for &id in loops.order() {
        if let [source] = predecessors[id][..]
            && let Exit::Branch(condition, [if_so, _]) = ir.blocks[source].exit
        {
            search.note(numbering.term(source, condition), id == if_so, id);
        }
        search.visit(ir, id);
    }
    let edited = search.edits.keys().map(|&(block, _)| block).collect();
    let mut editor = Editor { edits: search.edits, edited, block: Ir::ENTRY, renamed: Vec::new() };
    rebuild(ir, &mut editor);
    crate::tidy::run(ir);
}

/// The slots that are read most, with those that are written least first.
fn followed_slots(ir: &Ir) -> Vec<SlotId> {
    let mut reads = SecondaryMap::<SlotId, usize>::new();
    let mut writes = SecondaryMap::<SlotId, usize>::new();
    for (inst, _) in ir.blocks.values().flat_map(|block| &block.insts) {
        match *inst {
            Inst::Get(slot) => reads[slot] += 1,
            Inst::Set(slot, _) => writes[slot] += 1,
            _ => {}
        }
    }
    let mut slots: Vec<SlotId> = ir.slots.keys().filter(|&slot| reads[slot] > 0).collect();
    slots.sort_by_key(|&slot| Reverse(reads[slot]));
    slots.truncate(MAX_FOLLOWED.min(TERM_BUDGET / ir.blocks.len()));
    slots.sort_by_key(|&slot| (writes[slot], ir.slots[slot].width));
    slots
}

/// For each block that an edge goes back to, the slots that may have changed on the way round.
fn changing_slots(
    ir: &Ir,
    loops: &Loops,
    dominators: &Dominators,
    followed: &[SlotId],
) -> FxHashMap<BlockId, FxHashSet<SlotId>> {
    let all: FxHashSet<SlotId> = followed.iter().copied().collect();
    let mut changing = FxHashMap::<BlockId, FxHashSet<SlotId>>::default();
    let mut seen = FxHashSet::default();
    for &id in loops.order() {
        seen.insert(id);
        let block = &ir.blocks[id];
        for around in iter::successors(loops.innermost(id), |&inner| loops.parent(inner)) {
            let written = block.iter().filter_map(|(_, &inst)| match inst {
                Inst::Set(slot, _) if all.contains(&slot) => Some(slot),
                _ => None,
            });
            changing.entry(loops.blocks(around)[0]).or_default().extend(written);
        }
        // A cycle with another way in, or one too deep to be told apart, can bring anything.
        for &target in block.exit.targets().iter().filter(|target| seen.contains(target)) {
            if !loops.is_header(target) || !dominators.dominates(target, id) {
                changing.insert(target, all.clone());
            }
        }
    }
    changing
}

#[derive(Clone, Copy)]
enum Edit {
    Replace(Inst),
    /// Also store the value.
    Keep(SlotId),
    /// Test only whether this subscript is 0.
    TestSubscript(Value),
}

/// `Lt` or `Eq`, and its operands.
type Relation = (BinaryOp, Term, Term);

struct Search<'a> {
    numbering: &'a Numbering,
    dominators: &'a Dominators,
    /// Whether each relation holds, in the blocks that a witness dominates.
    decided: FxHashMap<Relation, Vec<(BlockId, bool)>>,
    /// Where each slow term was computed last.
    computed: FxHashMap<Term, (BlockId, Value)>,
    edits: FxHashMap<(BlockId, Value), Edit>,
}

impl Search<'_> {
    fn visit(&mut self, ir: &mut Ir, id: BlockId) {
        let mut holders: Vec<(SlotId, Term)> = self.numbering.at_start(id).collect();
        for value in (0..ir.blocks[id].insts.len()).map(Value::new) {
            let term = self.numbering.term(id, value);
            let edit = match ir.blocks[id][value] {
                Inst::Get(slot) => {
                    // A wider slot would tell later passes less.
                    let is_narrow = |other| ir.slots[other].width <= ir.slots[slot].width;
                    let holder = holders.iter().find(|held| held.1 == term && is_narrow(held.0));
                    holder
                        .filter(|held| held.0 != slot)
                        .map(|held| Edit::Replace(Inst::Get(held.0)))
                }
                Inst::Set(slot, _) => {
                    holders.retain(|held| held.0 != slot);
                    None
                }
                Inst::FailIf(condition, ..) => {
                    self.note(self.numbering.term(id, condition), false, id);
                    None
                }
                Inst::Binary(op, ..) if op.is_comparison() => {
                    self.decide(&ir.blocks[id], id, value)
                }
                Inst::Binary(op, ..) if op.is_slow() => self.reuse(ir, id, value),
                _ => None,
            };
            if let Some(edit) = edit {
                self.edits.insert((id, value), edit);
            }
        }
    }

    /// A comparison's relation, and whether the comparison is true when that holds.
    fn relation(&self, comparison: Term) -> Option<(Relation, bool)> {
        match self.numbering.definition(comparison)? {
            Inst::Binary(op @ (Lt | Eq), a, b) => Some(((op, a, b), true)),
            Inst::Binary(Le, a, b) => Some(((Lt, b, a), false)),
            Inst::Binary(Ne, a, b) => Some(((Eq, a, b), false)),
            _ => None,
        }
    }

    fn note(&mut self, condition: Term, is_true: bool, witness: BlockId) {
        let Some((relation, sense)) = self.relation(condition) else { return };
        let witnesses = self.decided.entry(relation).or_default();
        if witnesses.len() == MAX_WITNESSES {
            witnesses.remove(0);
        }
        witnesses.push((witness, is_true == sense));
    }

    fn holds(&self, (op, a, b): Relation, at: BlockId) -> Option<bool> {
        let find = |relation| {
            let mut witnesses = self.decided.get(&relation)?.iter();
            witnesses
                .find(|witness| self.dominators.dominates(witness.0, at))
                .map(|witness| witness.1)
        };
        find((op, a, b)).or_else(|| (find((Lt, b, a)) == Some(true)).then_some(false))
    }

    fn decide(&self, block: &Block, id: BlockId, comparison: Value) -> Option<Edit> {
        let (relation, sense) = self.relation(self.numbering.term(id, comparison))?;
        if let Some(holds) = self.holds(relation, id) {
            return Some(Edit::Replace(Inst::Const((holds == sense).into())));
        }
        // A subscript that is known not to pass its extent can be out of range only by being 0.
        let Inst::Binary(Le, extent, offset) = block[comparison] else { return None };
        let Inst::Binary(Sub, subscript, one) = block[offset] else { return None };
        let is_past = (Lt, self.numbering.term(id, extent), self.numbering.term(id, subscript));
        (block.as_constant(one) == Some(1) && self.holds(is_past, id) == Some(false))
            .then_some(Edit::TestSubscript(subscript))
    }

    fn reuse(&mut self, ir: &mut Ir, id: BlockId, value: Value) -> Option<Edit> {
        let term = self.numbering.term(id, value);
        let earlier =
            self.computed.get(&term).filter(|earlier| self.dominators.dominates(earlier.0, id));
        let Some(&earlier) = earlier else {
            self.computed.insert(term, (id, value));
            return None;
        };
        let width = bit_length(self.numbering.facts(term).max);
        let add_slot = || Edit::Keep(ir.add_slot(format!("kept/{}", ir.slots.len()), width));
        match *self.edits.entry(earlier).or_insert_with(add_slot) {
            Edit::Keep(slot) => Some(Edit::Replace(Inst::Get(slot))),
            _ => None,
        }
    }
}

struct Editor {
    edits: FxHashMap<(BlockId, Value), Edit>,
    edited: FxHashSet<BlockId>,
    block: BlockId,
    /// The new value for each old one so far.
    renamed: Vec<Value>,
}

impl Rewrite for Editor {
    fn begin(&mut self, id: BlockId, _: &Block) -> bool {
        self.block = id;
        self.renamed.clear();
        self.edited.contains(&id)
    }

    fn add(&mut self, builder: &mut Builder, inst: Inst) -> Value {
        let value = match self.edits.get(&(self.block, Value::new(self.renamed.len()))) {
            None => builder.add(inst),
            Some(&Edit::Replace(replacement)) => builder.add(replacement),
            Some(&Edit::TestSubscript(subscript)) => {
                builder.binary_with(Eq, self.renamed[subscript.index()], 0)
            }
            Some(&Edit::Keep(slot)) => {
                let value = builder.add(inst);
                builder.add(Inst::Set(slot, value));
                value
            }
        };
        self.renamed.push(value);
        value
    }
}
