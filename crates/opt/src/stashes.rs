//! Keeps the newest entries of each scalar's stash in slots, so that a `STASH` and its `RETRIEVE`
//! become two moves.
//!
//! Assumes that the NEXT stack has been resolved. Each block gets the number of entries held that
//! all its predecessors can supply; an edge that holds more pushes the oldest ones for real. Every
//! `STASH` still makes room as if it pushed, so E222 strikes where it would have, unless there is
//! known to be room already. That is sound because a stash starts with some, and never shrinks.
//!
//! Before a frame is pushed, all held entries are pushed for real, where `locals` can find them.
//!
//! ```text
//! make_room $0, 0          set stash.1/0, v0
//! push $0, v0        =>    …
//! …                        v1 = get stash.1/0
//! v1 = pop $0
//! ```

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use schrodie_ir::analysis::{Forward, solve};
use schrodie_ir::{Block, BlockId, Inst, Ir, Origin, SlotId, Value, VariableId};
use schrodie_runtime::INITIAL_STASH_ENTRIES;
use std::cmp::Reverse;
use std::mem;

/// The budget: the most stashed variables are handled, and each has this many slots.
const MAX_VARIABLES: usize = 32;
const MAX_HELD: u8 = 4;
const _: () = assert!((MAX_HELD as usize) < INITIAL_STASH_ENTRIES);

#[derive(Clone, Copy, PartialEq, Eq)]
struct Holding {
    held: u8,
    /// How many more entries are known to fit on the real stash, after the held ones.
    room: u8,
}

type State = [Holding; MAX_VARIABLES];

impl Holding {
    const EMPTY: Self = Self { held: 0, room: INITIAL_STASH_ENTRIES as u8 };

    fn apply(&mut self, inst: &Inst) {
        match inst {
            Inst::MakeRoom(..) => self.room = self.room.max(1),
            // With every slot in use, all the held entries go to the real stash first.
            Inst::Push(..) => {
                self.held = self.held % MAX_HELD + 1;
                self.room = self.room.saturating_sub(1);
            }
            Inst::Pop(_) => {
                self.held = self.held.saturating_sub(1);
                self.room = (self.room + 1).min(Self::EMPTY.room);
            }
            _ => {}
        }
    }

    fn join(self, other: Self) -> Self {
        Self { held: self.held.min(other.held), room: self.room.min(other.room) }
    }
}

struct Stashes {
    /// Each handled variable with its slots, oldest entry first.
    variables: Vec<(VariableId, Vec<SlotId>)>,
    positions: FxHashMap<VariableId, usize>,
}

pub fn run(ir: &mut Ir) {
    // An entry that is held would be lost at a fault, which a library outlives.
    if ir.is_reentered() {
        return;
    }
    let stashes = Stashes::choose(ir);
    if stashes.variables.is_empty() {
        return;
    }
    // Each block's state only falls, a bounded number of times, so this needs no budget.
    let at_entry =
        solve(ir, &mut Problem { ir, stashes: &stashes }, usize::MAX).unwrap_or_default();
    for id in ir.blocks.keys() {
        let Some(mut state) = at_entry[id] else { continue };
        let mut block = stashes.rewrite(&ir.blocks[id], &mut state);
        let mut detours = FxHashMap::default();
        for target in block.exit.targets_mut() {
            let wanted = at_entry[*target].unwrap_or(state);
            if state.iter().zip(wanted).any(|(have, want)| have.held > want.held) {
                *target = *detours.entry(*target).or_insert_with(|| {
                    ir.blocks.push(stashes.detour(*target, block.exit_origin, &state, &wanted))
                });
            }
        }
        ir.blocks[id] = block;
    }
    crate::tidy::run(ir);
}

/// Finds how many entries are held at the start of each block.
struct Problem<'a> {
    ir: &'a Ir,
    stashes: &'a Stashes,
}

impl Forward for Problem<'_> {
    type State = State;
    type Inflow = Option<State>;

    fn initial(&self) -> State {
        [Holding::EMPTY; MAX_VARIABLES]
    }

    fn transfer(&mut self, id: BlockId, inflow: &Option<State>) -> Vec<(BlockId, State)> {
        let Some(state) = *inflow else { return Vec::new() };
        let block = &self.ir.blocks[id];
        let state = self.stashes.state_after(block, state);
        block.exit.targets().iter().map(|&target| (target, state)).collect()
    }

    fn join(&self, inflow: &mut Option<State>, state: &State, _: bool) -> bool {
        let joined = match inflow {
            Some(old) => std::array::from_fn(|position| old[position].join(state[position])),
            None => *state,
        };
        inflow.replace(joined) != Some(joined)
    }
}

impl Stashes {
    fn choose(ir: &mut Ir) -> Self {
        let mut pushes = FxHashMap::<VariableId, usize>::default();
        for (inst, _) in ir.blocks.values().flat_map(|block| &block.insts) {
            if let Inst::Push(variable, _) = *inst {
                *pushes.entry(variable).or_default() += 1;
            }
        }
        let mut ranked: Vec<VariableId> = pushes.keys().copied().collect();
        ranked.sort_by_key(|variable| (Reverse(pushes[variable]), *variable));
        ranked.truncate(MAX_VARIABLES);
        let mut slots_for = |variable: VariableId| {
            let name = ir.variables[variable];
            (0..MAX_HELD)
                .map(|depth| ir.add_slot(format!("stash{name}/{depth}"), name.kind.width()))
                .collect()
        };
        Self {
            positions: ranked.iter().copied().zip(0..).collect(),
            variables: ranked.into_iter().map(|variable| (variable, slots_for(variable))).collect(),
        }
    }

    fn position(&self, inst: &Inst) -> Option<usize> {
        self.positions.get(&inst.stashed_variable()?).copied()
    }

    fn state_after(&self, block: &Block, mut state: State) -> State {
        for (inst, _) in &block.insts {
            if let Some(position) = self.position(inst) {
                state[position].apply(inst);
            } else if let Inst::PushFrame(_) = inst {
                state = state.map(|holding| Holding { held: 0, ..holding });
            }
        }
        state
    }

    fn rewrite(&self, old: &Block, state: &mut State) -> Block {
        let mut block = Block::default();
        let mut renamed: Vec<Value> = Vec::with_capacity(old.insts.len());
        for &(inst, origin) in &old.insts {
            block.exit_origin = origin;
            let mut inst = inst.map_operands(|operand| renamed[operand.index()]);
            if let Some(position) = self.position(&inst) {
                let before = state[position];
                state[position].apply(&inst);
                let held = usize::from(state[position].held);
                let slots = &self.variables[position].1;
                inst = match inst {
                    Inst::MakeRoom(..) if before.room > 0 => Inst::Const(0),
                    Inst::MakeRoom(variable, _) => Inst::MakeRoom(variable, before.held),
                    Inst::Push(_, value) => {
                        if before.held == MAX_HELD {
                            self.release(&mut block, position, MAX_HELD, 0);
                        }
                        Inst::Set(slots[held - 1], value)
                    }
                    Inst::Pop(_) if before.held > 0 => Inst::Get(slots[held]),
                    real_pop => real_pop,
                };
            } else if let Inst::PushFrame(_) = inst {
                for (position, holding) in state.iter_mut().enumerate().take(self.variables.len()) {
                    self.release(&mut block, position, mem::take(&mut holding.held), 0);
                }
            }
            renamed.push(block.push(inst));
        }
        block.exit = old.exit.clone();
        block.exit_origin = old.exit_origin;
        block.exit.map_operand(|operand| renamed[operand.index()]);
        block
    }

    /// A block for an edge that holds more entries than its target expects.
    fn detour(&self, target: BlockId, origin: Origin, have: &State, want: &State) -> Block {
        let mut block = Block::jumping_to(target, origin);
        for position in (0..self.variables.len()).filter(|&n| have[n].held > want[n].held) {
            self.release(&mut block, position, have[position].held, want[position].held);
        }
        block
    }

    /// Pushes the oldest of `held` entries until `kept` remain, and moves those down.
    fn release(&self, block: &mut Block, position: usize, held: u8, kept: u8) {
        let (variable, slots) = &self.variables[position];
        let released = usize::from(held - kept);
        for (depth, &slot) in slots[..usize::from(held)].iter().enumerate() {
            let value = block.push(Inst::Get(slot));
            block.push(match depth.checked_sub(released) {
                None => Inst::Push(*variable, value),
                Some(new_depth) => Inst::Set(slots[new_depth], value),
            });
        }
    }
}
