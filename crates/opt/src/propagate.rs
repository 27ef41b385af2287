//! Propagates constants, known bits and ranges through slots, along the edges that can be taken.
//!
//! Assumes that the NEXT stack has been resolved and the blocks are in reverse postorder. This is
//! what removes the abstention counts, `IGNORE` flags, overflow checks and bounds checks whose
//! outcome is always the same.
//!
//! ```text
//! b0: set flag, 0              b0: set flag, 0
//!     jump b1                      jump b1
//! b1: v0 = get flag      =>    b1: jump b3
//!     branch v0, b2, b3
//! ```

use crate::builder::{Builder, Rewrite, rebuild};
use crate::contents::Contents;
use cranelift_entity::SecondaryMap;
use schrodie_ir::analysis::{Forward, Inflow, SlotFacts, State, solve};
use schrodie_ir::{Block, BlockId, Inst, Ir, Value};

const MAX_FOLLOWED: usize = 256;
/// Past this many visits a block, on average, only what each block knows by itself is used.
const MAX_VISITS: usize = 30;

pub fn run(ir: &mut Ir) {
    let mut reads = SecondaryMap::new();
    for (inst, _) in ir.blocks.values().flat_map(|block| &block.insts) {
        if let Inst::Get(slot) = *inst {
            reads[slot] += 1;
        }
    }
    let mut slot_facts = SlotFacts::new(ir, &reads, ir.blocks.len(), MAX_FOLLOWED);
    let mut problem = Problem { ir, slot_facts: &mut slot_facts };
    let inflows = solve(ir, &mut problem, MAX_VISITS).unwrap_or_default();
    let mut pass = Propagation { slot_facts, inflows, state: None, contents: Contents::default() };
    rebuild(ir, &mut pass);
    pass.contents.record(ir);
}

struct Problem<'a> {
    ir: &'a Ir,
    slot_facts: &'a mut SlotFacts,
}

impl Forward for Problem<'_> {
    type State = State;
    type Inflow = Inflow;

    fn initial(&self) -> State {
        self.slot_facts.initial_state()
    }

    fn transfer(&mut self, id: BlockId, inflow: &Inflow) -> Vec<(BlockId, State)> {
        let Some(state) = inflow.state.clone() else { return Vec::new() };
        let block = &self.ir.blocks[id];
        let state = self.slot_facts.run(self.ir, block, state);
        let edges = self.slot_facts.edges(self.ir, block, &state);
        edges.into_iter().map(|(case, state)| (block.exit.targets()[case], state)).collect()
    }

    fn join(&self, inflow: &mut Inflow, state: &State, goes_back: bool) -> bool {
        self.slot_facts.join(inflow, state, goes_back)
    }
}

/// Tells the builder what each slot holds when its block begins. The builder does the rest.
struct Propagation {
    slot_facts: SlotFacts,
    inflows: SecondaryMap<BlockId, Inflow>,
    state: Option<State>,
    contents: Contents,
}

impl Rewrite for Propagation {
    fn begin(&mut self, id: BlockId, _: &Block) -> bool {
        self.state = self.inflows[id].state.take();
        true
    }

    fn add(&mut self, builder: &mut Builder, inst: Inst) -> Value {
        self.contents.note(builder, inst);
        match (inst, &self.state) {
            (Inst::Get(slot), Some(state)) => builder.get(slot, self.slot_facts.facts(state, slot)),
            _ => builder.add(inst),
        }
    }
}
