//! Removes stores that nothing reads, and values that nothing uses.
//!
//! Assumes that the NEXT stack has been resolved. It is safe because a fault reads no slot: what
//! its message needs is an operand of the check. What a library's next call reads counts as live.
//!
//! If nothing reads `.1` or `.2` afterwards:
//!
//! ```text
//! v0 = get .3               v0 = get .3
//! v1 = add v0, 1      =>    set .4, v0
//! set .1, v1
//! set .2, v0
//! set .4, v0
//! ```

use cranelift_entity::{EntityRef, EntitySet};
use rustc_hash::FxHashSet;
use schrodie_ir::analysis::Liveness;
use schrodie_ir::{Block, Inst, Ir, Value};
use schrodie_runtime::INITIAL_STASH_ENTRIES;

pub fn run(ir: &mut Ir) {
    drop_needless_room(ir);
    let liveness = Liveness::new(ir);
    let mut needed = Vec::new();
    for block in ir.blocks.values_mut() {
        liveness.scan(block, &mut needed);
        keep(block, &needed);
    }
}

/// A stash that is never pushed to for real keeps the room that it starts with, which is more than
/// is ever held in slots. Its last push often goes only when an impossible path does.
fn drop_needless_room(ir: &mut Ir) {
    let mut is_pushed = EntitySet::new();
    for (inst, _) in ir.blocks.values().flat_map(|block| &block.insts) {
        if let Inst::Push(variable, _) = *inst {
            is_pushed.insert(variable);
        }
    }
    for (inst, _) in ir.blocks.values_mut().flat_map(|block| &mut block.insts) {
        if let Inst::MakeRoom(variable, held) = *inst
            && !is_pushed.contains(variable)
            && usize::from(held) < INITIAL_STASH_ENTRIES
        {
            *inst = Inst::Const(0);
        }
    }
}

/// The same for one block, taking every slot to be live at its end, and in a library at its faults.
pub fn sweep_locally(block: &mut Block, is_reentered: bool) {
    let mut needed = vec![false; block.insts.len()];
    let mut overwritten = FxHashSet::default();
    if let Some(operand) = block.exit.operand() {
        needed[operand.index()] = true;
    }
    for (value, inst) in block.iter().rev() {
        match *inst {
            Inst::Set(slot, _) => needed[value.index()] = overwritten.insert(slot),
            Inst::Get(slot) if needed[value.index()] => {
                overwritten.remove(&slot);
            }
            _ => needed[value.index()] |= inst.has_effect(),
        }
        if is_reentered && inst.can_fail() {
            overwritten.clear();
        }
        if needed[value.index()] {
            inst.for_each_operand(|operand| needed[operand.index()] = true);
        }
    }
    keep(block, &needed);
}

fn keep(block: &mut Block, needed: &[bool]) {
    let mut renamed: Vec<Value> = Vec::with_capacity(needed.len());
    let mut kept = Vec::with_capacity(needed.iter().filter(|&&is_needed| is_needed).count());
    for (&(inst, origin), &is_needed) in block.insts.iter().zip(needed) {
        renamed.push(Value::new(kept.len()));
        if is_needed {
            kept.push((inst.map_operands(|operand| renamed[operand.index()]), origin));
        }
    }
    block.insts = kept;
    block.exit.map_operand(|operand| renamed[operand.index()]);
}
