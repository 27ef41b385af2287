//! Which slots are worth following while the stack is explored.

use cranelift_entity::{EntityRef, SecondaryMap};
use schrodie_ir::{Inst, Ir, SlotId};

/// Weighs each slot by how directly it decides where control goes.
///
/// The first round finds the slots that exits are computed from, and the second, with less weight,
/// the slots that those are computed from.
pub fn influence_on_control(ir: &Ir) -> SecondaryMap<SlotId, usize> {
    let mut weights = SecondaryMap::<SlotId, usize>::new();
    let mut matters = Vec::new();
    for weight in [16, 1] {
        let known = weights.clone();
        for block in ir.blocks.values() {
            matters.clear();
            matters.resize(block.insts.len(), false);
            if let Some(operand) = block.exit.operand() {
                matters[operand.index()] = true;
            }
            for (value, inst) in block.iter().rev() {
                match *inst {
                    Inst::Set(slot, stored) => matters[stored.index()] |= known[slot] > 0,
                    // A slot that is the count itself matters most, and then a flag.
                    Inst::Get(slot) if block.exit.operand() == Some(value) => {
                        weights[slot] += 1000 * weight
                    }
                    Inst::Get(slot) if matters[value.index()] => {
                        weights[slot] +=
                            if ir.slots[slot].width == 1 { 16 * weight } else { weight };
                    }
                    _ if matters[value.index()] && inst.is_pure() => {
                        inst.for_each_operand(|operand| matters[operand.index()] = true);
                    }
                    _ => {}
                }
            }
        }
    }
    weights
}
