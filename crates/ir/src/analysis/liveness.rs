//! Which slots may be read again, at the start of each block.
//!
//! Assumes that the NEXT stack has been resolved. A store counts as a read of what it stores only
//! if its own slot is live, so a chain of dead stores dies at once. A fault reads no slot.
//! But in a library, the next call follows every fault and every end.
//! The budget is a fixed number of slots, the most used ones; the others are always live.

use super::Worklist;
use crate::{Block, BlockId, Inst, Ir, SlotId, Value};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

const WORDS: usize = 4;
/// Past this many visits a block, on average, every slot is taken to be live everywhere.
const MAX_VISITS: usize = 40;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SlotSet([u64; WORDS]);

impl SlotSet {
    const ALL: Self = Self([u64::MAX; WORDS]);

    fn add(&mut self, other: Self) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }
}

pub struct Liveness {
    bit_of: SecondaryMap<SlotId, Option<u8>>,
    is_ever_read: EntitySet<SlotId>,
    live_in: SecondaryMap<BlockId, SlotSet>,
    /// What is live once the code has ended or faulted. Only a library has any.
    afterwards: SlotSet,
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
        is_ever_read.extend(ir.result_slots());
        let mut ranked: Vec<SlotId> = is_ever_read.iter().collect();
        ranked.sort_by_key(|&slot| std::cmp::Reverse(uses[slot]));
        let bit_of = ranked.into_iter().zip((0..=u8::MAX).map(Some)).collect();
        let mut liveness = Self {
            bit_of,
            is_ever_read,
            live_in: SecondaryMap::new(),
            afterwards: SlotSet::default(),
        };
        let mut afterwards = SlotSet::default();
        for slot in ir.result_slots() {
            liveness.put(&mut afterwards, slot, true);
        }
        let mut visits_left = MAX_VISITS * ir.blocks.len() + 1;
        loop {
            liveness.afterwards = afterwards;
            if liveness.solve(ir, &mut visits_left).is_none() {
                liveness.live_in = SecondaryMap::with_default(SlotSet::ALL);
                afterwards = SlotSet::ALL;
                liveness.afterwards =
                    if ir.is_reentered() { afterwards } else { SlotSet::default() };
            }
            afterwards.add(liveness.live_in[Ir::ENTRY]);
            if !ir.is_reentered() || afterwards == liveness.afterwards {
                return liveness;
            }
        }
    }

    /// `None` if it runs out of visits.
    fn solve(&mut self, ir: &Ir, visits_left: &mut usize) -> Option<()> {
        let predecessors = ir.predecessors();
        let mut worklist = Worklist::backward();
        for id in ir.blocks.keys() {
            worklist.push(id);
        }
        let mut needed = Vec::new();
        while let Some(id) = worklist.pop() {
            *visits_left = visits_left.checked_sub(1)?;
            let live = self.scan(&ir.blocks[id], &mut needed);
            if live != self.live_in[id] {
                self.live_in[id] = live;
                for &predecessor in &predecessors[id] {
                    worklist.push(predecessor);
                }
            }
        }
        Some(())
    }

    /// Marks the instructions of `block` that are needed, and gives the slots live at its start.
    pub fn scan(&self, block: &Block, needed: &mut Vec<bool>) -> SlotSet {
        let mut live =
            if block.exit.targets().is_empty() { self.afterwards } else { SlotSet::default() };
        for &target in block.exit.targets() {
            live.add(self.live_in[target]);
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
            if inst.can_fail() {
                live.add(self.afterwards);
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
