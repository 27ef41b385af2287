//! Facts about slots, carried from block to block.
//!
//! The budget is the number of slots that are followed, which shrinks as the program grows. Of the
//! others only the width is known. Facts that keep changing are given up, so loops settle quickly.

use crate::facts::Facts;
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use schrodie_ir::{Block, Inst, Ir, SlotId};
use std::cmp::Reverse;
use std::rc::Rc;

/// The facts that all blocks may hold together.
const FACT_BUDGET: usize = 1_000_000;
const MIN_FOLLOWED: usize = 4;
/// How often a block's facts may grow step by step.
const PATIENCE: u8 = 3;

#[derive(Clone)]
pub struct State(Rc<[Facts]>);

/// The join of the states that reach a block.
#[derive(Clone, Default)]
pub struct Inflow {
    pub state: Option<State>,
    changes: u8,
}

pub struct Dataflow {
    position: SecondaryMap<SlotId, Option<u16>>,
    /// The weakest facts of each followed slot.
    widths: Vec<Facts>,
    /// The facts of each value in the block that was run last.
    pub values: Vec<Facts>,
    unfollowed: FxHashMap<SlotId, Facts>,
}

impl Dataflow {
    /// Follows the slots with the highest weights, as many as fit the budget for `block_count`.
    pub fn new(
        ir: &Ir,
        weights: &SecondaryMap<SlotId, usize>,
        block_count: usize,
        most: usize,
    ) -> Self {
        let mut slots: Vec<SlotId> = ir.slots.keys().filter(|&slot| weights[slot] > 0).collect();
        slots.sort_by_key(|&slot| Reverse(weights[slot]));
        slots.truncate((FACT_BUDGET / block_count).clamp(MIN_FOLLOWED, most));
        Self {
            position: slots.iter().copied().zip((0..).map(Some)).collect(),
            widths: slots.iter().map(|&slot| Facts::of_width(ir.slots[slot].width)).collect(),
            values: Vec::new(),
            unfollowed: FxHashMap::default(),
        }
    }

    pub fn initial_state(&self) -> State {
        State(vec![Facts::exactly(0); self.widths.len()].into())
    }

    pub fn facts(&self, state: &State, slot: SlotId) -> Option<Facts> {
        self.position[slot].map(|position| state.0[usize::from(position)])
    }

    /// The state after a block.
    pub fn run(&mut self, ir: &Ir, block: &Block, mut state: State) -> State {
        self.values.clear();
        self.unfollowed.clear();
        for &(inst, _) in &block.insts {
            let width = |slot: SlotId| Facts::of_width(ir.slots[slot].width);
            let facts = match inst {
                Inst::Get(slot) => self
                    .facts(&state, slot)
                    .or_else(|| self.unfollowed.get(&slot).copied())
                    .unwrap_or_else(|| width(slot)),
                Inst::Set(slot, value) => {
                    let facts = self.values[value.index()].meet(width(slot));
                    match self.position[slot].map(usize::from) {
                        Some(position) if state.0[position] == facts => {}
                        Some(position) => Rc::make_mut(&mut state.0)[position] = facts,
                        None => drop(self.unfollowed.insert(slot, facts)),
                    }
                    facts
                }
                _ => Facts::of(inst, &ir.variables, |operand| self.values[operand.index()]),
            };
            self.values.push(facts);
        }
        state
    }

    /// Joins a state into a block's inflow, and says whether that changed.
    pub fn flow(&self, inflow: &mut Inflow, incoming: &State) -> bool {
        let Some(State(current)) = &mut inflow.state else {
            inflow.state = Some(incoming.clone());
            return true;
        };
        if Rc::ptr_eq(current, &incoming.0) {
            return false;
        }
        let mut changed = false;
        for position in 0..current.len() {
            let joined = current[position].join(incoming.0[position]);
            if joined != current[position] {
                // Flags and counts are worth following to the end, and have few values to go through.
                let is_patient = inflow.changes < PATIENCE || joined.max < 4;
                Rc::make_mut(current)[position] =
                    if is_patient { joined } else { self.widths[position] };
                changed = true;
            }
        }
        inflow.changes = inflow.changes.saturating_add(changed.into());
        changed
    }
}
