//! Propagates constants, known bits and ranges through slots, along the edges that can be taken.
//!
//! Assumes that the NEXT stack has been resolved and the blocks are in reverse postorder. This is
//! what removes the abstention counts, `IGNORE` flags, overflow checks and bounds checks whose
//! outcome is always the same.

use crate::builder::{Builder, Rewrite, possible_cases, rebuild};
use crate::dataflow::{Dataflow, Inflow, State};
use crate::facts::Facts;
use cranelift_entity::{EntityRef, SecondaryMap};
use schrodie_ir::{Block, BlockId, Exit, Inst, Ir, Value};
use std::collections::BTreeSet;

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
    let mut dataflow = Dataflow::new(ir, &reads, ir.blocks.len(), MAX_FOLLOWED);
    let inflows = solve(ir, &mut dataflow).unwrap_or_default();
    rebuild(ir, &mut Propagation { dataflow, inflows, state: None });
}

fn solve(ir: &Ir, dataflow: &mut Dataflow) -> Option<SecondaryMap<BlockId, Inflow>> {
    let mut inflows = SecondaryMap::<BlockId, Inflow>::new();
    dataflow.flow(&mut inflows[Ir::ENTRY], &dataflow.initial_state());
    let mut pending = BTreeSet::from([Ir::ENTRY]);
    let mut id = Ir::ENTRY;
    for _ in 0..=MAX_VISITS * ir.blocks.len() {
        // Sweeping on, and not back to each loop's head, keeps the number of rounds small.
        let Some(&next) = pending.range(id..).next().or(pending.first()) else {
            return Some(inflows);
        };
        pending.remove(&next);
        id = BlockId::new(next.index() + 1);
        let block = &ir.blocks[next];
        let state = dataflow.run(ir, block, inflows[next].state.clone()?);
        for case in taken_cases(&block.exit, &dataflow.values) {
            let target = block.exit.targets()[case];
            if dataflow.flow(&mut inflows[target], &state) {
                pending.insert(target);
            }
        }
    }
    None
}

/// The positions in the exit's targets that control can go to, given the facts of the values.
pub fn taken_cases(exit: &Exit, values: &[Facts]) -> Vec<usize> {
    match *exit {
        Exit::Branch(condition, _) if let Some(holds) = values[condition.index()].truth() => {
            vec![usize::from(!holds)]
        }
        Exit::Switch(index, ref targets) => possible_cases(values[index.index()], targets.len()),
        _ => (0..exit.targets().len()).collect(),
    }
}

struct Propagation {
    dataflow: Dataflow,
    inflows: SecondaryMap<BlockId, Inflow>,
    state: Option<State>,
}

impl Rewrite for Propagation {
    fn begin(&mut self, id: BlockId, _: &Block) -> bool {
        self.state = self.inflows[id].state.take();
        true
    }

    fn add(&mut self, builder: &mut Builder, inst: Inst) -> Value {
        match (inst, &self.state) {
            (Inst::Get(slot), Some(state)) => {
                builder.get(slot, self.dataflow.facts(state, slot).unwrap_or(Facts::ANY))
            }
            _ => builder.add(inst),
        }
    }
}
