//! Steps each counter as late in its block as it can be, and then tests its new value.
//!
//! While a counter's old and new values are both needed, they take two registers, and the edge back
//! to the top of the loop gets a move and a jump of its own. This lets one register do.
//!
//! It runs last, because the peephole rules would undo it. It is sound because a step is pure, and
//! its store passes no other use of its slot. A library's faults expose its slots, so it is left alone.
//!
//! ```text
//! v1 = sub v0, 1                 store $0, base, v0, 7
//! set .1, v1                     v1 = sub v0, 1
//! store $0, base, v0, 7    =>    v2 = eq v1, 0
//! v2 = eq v0, 1                  set .1, v1
//! ```

use crate::dead_code::sweep_locally;
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use schrodie_ir::BinaryOp::{Add, And, Eq, Ne, Sub};
use schrodie_ir::{Block, Exit, Inst, Ir, SlotId, Value};
use schrodie_runtime::bits::low_ones;

pub fn run(ir: &mut Ir) {
    if ir.is_reentered() {
        return;
    }
    for block in ir.blocks.values_mut() {
        let steps = steps_in(block);
        if !steps.is_empty() {
            for step in &steps {
                test_new_value(block, step, low_ones(ir.slots[step.slot].width));
            }
            *block = delay(block, &steps);
            sweep_locally(block, false);
        }
    }
}

/// A store of a slot's own value, plus or minus something, and perhaps masked.
struct Step {
    slot: SlotId,
    sum: Value,
    /// The sum, or its mask.
    stored: Value,
    store: Value,
}

fn steps_in(block: &Block) -> Vec<Step> {
    // Only the last use of a slot can move to the end.
    let mut last_uses = FxHashMap::default();
    for (value, &inst) in block.iter() {
        if let Inst::Get(slot) | Inst::Set(slot, _) = inst {
            last_uses.insert(slot, value);
        }
    }
    let mut steps = Vec::new();
    for (store, &inst) in block.iter() {
        let Inst::Set(slot, stored) = inst else { continue };
        let sum = match block[stored] {
            Inst::Binary(And, sum, mask) if block.as_constant(mask).is_some() => sum,
            _ => stored,
        };
        if let Inst::Binary(Add | Sub, old, amount) = block[sum]
            && block[old] == Inst::Get(slot)
            && matches!(block[amount], Inst::Const(_) | Inst::Get(_))
            && last_uses[&slot] == store
        {
            steps.push(Step { slot, sum, stored, store });
        }
    }
    steps
}

/// Adding a constant is one to one, even with a mask, if that is as wide as the slot.
fn test_new_value(block: &mut Block, step: &Step, slot_mask: u64) -> Option<()> {
    let Exit::Branch(condition, targets) = block.exit else { return None };
    let Inst::Binary(test @ (Eq | Ne), tested, last) = block[condition] else { return None };
    let Inst::Binary(op, old, amount) = block[step.sum] else { return None };
    let last = block.as_constant(last).filter(|&last| tested == old && last <= slot_mask)?;
    let mask = match block[step.stored] {
        Inst::Binary(And, _, mask) => block.as_constant(mask).filter(|&mask| mask == slot_mask)?,
        _ => u64::MAX,
    };
    let past_last = op.apply(last, block.as_constant(amount)?) & mask;
    block.exit = Exit::Branch(block.binary_with(test, step.stored, past_last), targets);
    Some(())
}

fn delay(old: &Block, steps: &[Step]) -> Block {
    let mut is_delayed = vec![false; old.insts.len()];
    for value in steps.iter().flat_map(|step| [step.sum, step.stored, step.store]) {
        is_delayed[value.index()] = true;
    }
    let mut new = Block { insts: Vec::new(), exit: old.exit.clone(), exit_origin: old.exit_origin };
    let mut renamed = vec![None; old.insts.len()];
    let others = old.iter().map(|(value, _)| value).filter(|value| !is_delayed[value.index()]);
    for value in others.chain(steps.iter().map(|step| step.store)) {
        place(old, value, &mut new, &mut renamed);
    }
    new.exit.map_operand(|operand| renamed[operand.index()].expect("every value is placed"));
    new
}

/// Adds an instruction to the new block, after any of its operands that are still missing.
fn place(old: &Block, value: Value, new: &mut Block, renamed: &mut [Option<Value>]) -> Value {
    if let Some(placed) = renamed[value.index()] {
        return placed;
    }
    let (inst, origin) = old.insts[value.index()];
    let inst = inst.map_operands(|operand| place(old, operand, new, renamed));
    new.insts.push((inst, origin));
    *renamed[value.index()].insert(Value::new(new.insts.len() - 1))
}
