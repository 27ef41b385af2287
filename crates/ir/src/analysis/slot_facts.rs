//! Facts about slots, carried from block to block.
//!
//! An edge learns from the branch that leads to it, and what follows a check learns that it passed:
//!
//! ```text
//! v0 = get .1
//! v1 = lt v0, 10
//! branch v1, b1, b2    // .1 is at most 9 in b1, and at least 10 in b2
//! ```
//!
//! The budget is the number of slots that are followed, which shrinks as the program grows. Of the
//! others only the width is known. Facts that keep changing are given up, so loops settle quickly.

use super::facts::{Facts, assume, possible_cases};
use crate::{Block, Exit, Inst, Ir, SlotId, Value};
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::rc::Rc;

/// The facts that all blocks may hold together.
const FACT_BUDGET: usize = 1_000_000;
const MIN_FOLLOWED: usize = 4;
/// How often a block's facts may grow step by step.
const PATIENCE: u8 = 3;

/// The facts of each followed slot.
#[derive(Clone)]
pub struct State(Rc<[Facts]>);

/// The join of the states that reach a block.
#[derive(Clone, Default)]
pub struct Inflow {
    pub state: Option<State>,
    changes: u8,
}

pub struct SlotFacts {
    position: SecondaryMap<SlotId, Option<u16>>,
    /// The weakest facts of each followed slot.
    widths: Vec<Facts>,
    is_reentered: bool,
    /// The facts of each value in the block that was run last.
    pub values: Vec<Facts>,
    /// The value that each slot has at the end of that block, if the block touched the slot.
    contents: FxHashMap<SlotId, Value>,
}

impl SlotFacts {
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
            is_reentered: ir.is_reentered(),
            values: Vec::new(),
            contents: FxHashMap::default(),
        }
    }

    pub fn initial_state(&self) -> State {
        if self.is_reentered {
            return State(self.widths.clone().into());
        }
        State(vec![Facts::exactly(0); self.widths.len()].into())
    }

    /// What is known of a slot, beyond its width.
    pub fn facts(&self, state: &State, slot: SlotId) -> Facts {
        self.position[slot].map_or(Facts::ANY, |position| state.0[usize::from(position)])
    }

    /// The state after a block's instructions.
    pub fn run(&mut self, ir: &Ir, block: &Block, mut state: State) -> State {
        self.values.clear();
        // Clearing takes as long as the table is large, and one huge block would slow all others.
        self.contents.clear();
        self.contents.shrink_to(256);
        for (value, &inst) in block.iter() {
            let facts = match inst {
                Inst::Get(slot) => {
                    let facts = match self.contents.insert(slot, value) {
                        Some(earlier) => self.values[earlier.index()],
                        None => self.facts(&state, slot),
                    };
                    facts.meet(Facts::of_width(ir.slots[slot].width))
                }
                Inst::Set(slot, stored) => {
                    self.contents.insert(slot, stored);
                    Facts::ANY
                }
                Inst::FailIf(condition, ..) => {
                    assume(block, &mut self.values, condition, false);
                    Facts::ANY
                }
                _ => Facts::of(inst, &ir.contents, |operand| self.values[operand.index()]),
            };
            self.values.push(facts);
        }
        self.store(&self.values, &mut state);
        state
    }

    /// Gives each slot that the block touched the facts of its last value.
    fn store(&self, values: &[Facts], state: &mut State) {
        for (&slot, value) in &self.contents {
            if let Some(position) = self.position[slot].map(usize::from) {
                let facts = values[value.index()].meet(self.widths[position]);
                if state.0[position] != facts {
                    Rc::make_mut(&mut state.0)[position] = facts;
                }
            }
        }
    }

    /// The edges that can be taken out of the block that was run last and left `state`. Each is a
    /// position among the exit's targets, with the state there.
    pub fn edges(&self, ir: &Ir, block: &Block, state: &State) -> Vec<(usize, State)> {
        let cases = match block.exit {
            Exit::Branch(condition, _) => match self.values[condition.index()].truth() {
                Some(holds) => vec![usize::from(!holds)],
                None => {
                    let taken = |holds| self.assuming(ir, block, state, condition, holds);
                    return vec![(0, taken(true)), (1, taken(false))];
                }
            },
            Exit::Switch(index, ref targets) => {
                possible_cases(self.values[index.index()], targets.len())
            }
            _ => (0..block.exit.targets().len()).collect(),
        };
        cases.into_iter().map(|case| (case, state.clone())).collect()
    }

    fn assuming(
        &self,
        ir: &Ir,
        block: &Block,
        state: &State,
        condition: Value,
        holds: bool,
    ) -> State {
        let mut values = self.values.clone();
        let earliest = assume(block, &mut values, condition, holds);
        // What was computed from the values that have been narrowed is narrower too.
        for (value, &inst) in block.iter().skip(earliest.index() + 1) {
            let mut has_changed = false;
            inst.for_each_operand(|a| has_changed |= values[a.index()] != self.values[a.index()]);
            if has_changed && inst.is_pure() {
                let facts = Facts::of(inst, &ir.contents, |operand| values[operand.index()]);
                values[value.index()] = values[value.index()].meet(facts);
            }
        }
        let mut state = state.clone();
        self.store(&values, &mut state);
        state
    }

    /// Joins a state into a block's inflow, and says whether that changed.
    pub fn join(&self, inflow: &mut Inflow, incoming: &State, goes_back: bool) -> bool {
        let Some(State(current)) = &mut inflow.state else {
            inflow.state = Some(incoming.clone());
            return true;
        };
        if Rc::ptr_eq(current, &incoming.0) {
            return false;
        }
        let is_patient = !goes_back || inflow.changes < PATIENCE;
        let mut changed = false;
        for position in 0..current.len() {
            let old = current[position];
            let mut joined = old.join(incoming.0[position]);
            if joined == old {
                continue;
            }
            // Flags and counts are worth following to the end, and have few values to go through.
            if !is_patient && joined.max >= 4 {
                joined = old.widen(joined, self.widths[position]);
            }
            Rc::make_mut(current)[position] = joined;
            changed = true;
        }
        inflow.changes = inflow.changes.saturating_add((changed && goes_back).into());
        changed
    }
}
