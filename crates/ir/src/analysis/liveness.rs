//! Which slots may be read again, at the start of each block.
//!
//! Assumes that the NEXT stack has been resolved. A store counts as a read of what it stores only
//! if its own slot is live, so a chain of dead stores dies at once. A fault reads no slot.
//! The budget is a fixed number of slots, the most used ones; the others are always live.

use super::Worklist;
use crate::{Block, BlockId, Inst, Ir, SlotId, Value};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

const WORDS: usize = 4;
/// Past this many visits a block, on average, every slot is taken to be live everywhere.
const MAX_VISITS: usize = 40;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SlotSet([u64; WORDS]);

pub struct Liveness {
    bit_of: SecondaryMap<SlotId, Option<u8>>,
    is_ever_read: EntitySet<SlotId>,
    live_in: SecondaryMap<BlockId, SlotSet>,
}

impl Liveness {
    pub fn new(ir: &Ir) -> Self {
        let mut uses = SecondaryMap::<SlotId, usize>::new();
        let mut is_ever_read = EntitySet::new();
        for (inst, _) in ir.blocks.values().flat_map(|block| &block.insts) {
            if let Inst::Get(slot) | Inst::Set(slot, _) = *inst {
                uses[slot] += 1;
            }
            if let Inst::Get(slot) = *inst {
                is_ever_read.insert(slot);
            }
        }
        let mut ranked: Vec<SlotId> = is_ever_read.iter().collect();
        ranked.sort_by_key(|&slot| std::cmp::Reverse(uses[slot]));
        let bit_of = ranked.into_iter().zip((0..=u8::MAX).map(Some)).collect();
        let mut liveness = Self { bit_of, is_ever_read, live_in: SecondaryMap::new() };
        liveness.solve(ir);
        liveness
    }

    fn solve(&mut self, ir: &Ir) {
        let predecessors = ir.predecessors();
        let mut worklist = Worklist::backward();
        for id in ir.blocks.keys() {
            worklist.push(id);
        }
        let mut needed = Vec::new();
        for _ in 0..=MAX_VISITS * ir.blocks.len() {
            let Some(id) = worklist.pop() else { return };
            let live = self.scan(&ir.blocks[id], &mut needed);
            if live != self.live_in[id] {
                self.live_in[id] = live;
                for &predecessor in &predecessors[id] {
                    worklist.push(predecessor);
                }
            }
        }
        self.live_in = SecondaryMap::with_default(SlotSet([u64::MAX; WORDS]));
    }

    /// Marks the instructions of `block` that are needed, and gives the slots live at its start.
    pub fn scan(&self, block: &Block, needed: &mut Vec<bool>) -> SlotSet {
        let mut live = SlotSet::default();
        for &target in block.exit.targets() {
            for word in 0..WORDS {
                live.0[word] |= self.live_in[target].0[word];
            }
        }
        needed.clear();
        needed.resize(block.insts.len(), false);
        let need = |needed: &mut Vec<bool>, value: Value| needed[value.index()] = true;
        if let Some(operand) = block.exit.operand() {
            need(needed, operand);
        }
        for (value, inst) in block.iter().rev() {
            match *inst {
                Inst::Set(slot, _) => {
                    needed[value.index()] = self.contains(live, slot);
                    self.put(&mut live, slot, false);
                }
                Inst::Get(slot) if needed[value.index()] => self.put(&mut live, slot, true),
                _ => needed[value.index()] |= inst.has_effect(),
            }
            if needed[value.index()] {
                inst.for_each_operand(|operand| need(needed, operand));
            }
        }
        live
    }

    pub fn is_live_into(&self, block: BlockId, slot: SlotId) -> bool {
        self.contains(self.live_in[block], slot)
    }

    fn contains(&self, set: SlotSet, slot: SlotId) -> bool {
        match self.bit_of[slot] {
            Some(bit) => set.0[usize::from(bit / 64)] >> (bit % 64) & 1 == 1,
            None => self.is_ever_read.contains(slot),
        }
    }

    fn put(&self, set: &mut SlotSet, slot: SlotId, is_live: bool) {
        if let Some(bit) = self.bit_of[slot] {
            let word = &mut set.0[usize::from(bit / 64)];
            *word = *word & !(1 << (bit % 64)) | u64::from(is_live) << (bit % 64);
        }
    }
}
