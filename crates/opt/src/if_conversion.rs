//! Turns a short `if` into choices between values, so that there is no branch to mispredict.
//!
//! Assumes that the NEXT stack has been resolved and dead stores removed, since each store that is
//! left costs a choice. Leaves the blocks tidy.
//!
//! It is sound because an arm may hold only reads and writes of slots, and pure operators, which
//! are defined for every operand. Computing them when the arm is not taken has no effect, and each
//! write becomes a write of either the new value or the old. So may a store of an element that has
//! just been used, if that leaves a loop of one block, which vectors may then do.
//!
//! ```text
//! b0: branch v0, b1, b2             b0: v1 = get .1
//! b1: v0 = get .1                       v2 = xor v1, 5
//!     v1 = xor v0, 5         =>         v3 = choose v0, v2, v1
//!     set .1, v1                        set .1, v3
//!     jump b2                           jump b2
//! ```

use crate::tidy;
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use schrodie_ir::{BinaryOp, Block, BlockId, Element, Exit, Inst, Ir, SlotId, UnaryOp, Value};
use std::collections::BTreeMap;
use std::mem;

/// The most instructions that are worth running to avoid one branch.
const MAX_COST: usize = 8;

pub fn run(ir: &mut Ir) {
    let mut uses = SecondaryMap::<BlockId, u32>::new();
    for block in ir.blocks.values() {
        for &target in block.exit.targets() {
            uses[target] += 1;
        }
    }
    let subscripts = subscript_slots(ir);
    // Going backward converts an inner `if` before the one around it.
    for id in ir.blocks.keys().rev() {
        let Exit::Branch(condition, targets) = ir.blocks[id].exit else { continue };
        let Some((arms, join)) = arms_of(ir, &uses, targets) else { continue };
        let is_whole_loop = uses[join] == 2 && ir.blocks[join].exit.targets().contains(&id);
        if !is_cheap(ir, &ir.blocks[id], arms, is_whole_loop) {
            continue;
        }
        // An equality is nearly always false, so the processor predicts it and runs ahead. It would
        // have to wait for a choice before it could load any element that depends on it.
        let stores_subscript = |&arm: &BlockId| {
            let mut insts = ir.blocks[arm].iter();
            insts.any(|(_, &inst)| matches!(inst, Inst::Set(slot, _) if subscripts.contains(slot)))
        };
        if is_equality(&ir.blocks[id], condition) && arms.iter().flatten().any(stores_subscript) {
            continue;
        }
        let mut block = mem::take(&mut ir.blocks[id]);
        convert(&mut block, condition, arms.map(|arm| arm.map(|arm| &ir.blocks[arm])));
        block.exit = Exit::Jump(join);
        uses[join] -= 1;
        // That may make this block an arm in its turn.
        if uses[join] == 1 && join > id && tidy::can_append(&block, &ir.blocks[join]) {
            tidy::append(&mut block, mem::take(&mut ir.blocks[join]));
        }
        ir.blocks[id] = block;
    }
    tidy::run(ir);
}

/// The slots from which some block computes the index of an element that it loads.
fn subscript_slots(ir: &Ir) -> EntitySet<SlotId> {
    let mut slots = EntitySet::new();
    for block in ir.blocks.values() {
        let mut is_index = vec![false; block.insts.len()];
        for (value, &inst) in block.iter().rev() {
            match inst {
                Inst::Load(element) => is_index[element.index.index()] = true,
                Inst::Get(slot) if is_index[value.index()] => {
                    slots.insert(slot);
                }
                _ if is_index[value.index()] => {
                    inst.for_each_operand(|a| is_index[a.index()] = true)
                }
                _ => {}
            }
        }
    }
    slots
}

/// Whether a condition tests whole numbers for equality, and not some of their bits.
fn is_equality(block: &Block, condition: Value) -> bool {
    let Inst::Binary(BinaryOp::Eq | BinaryOp::Ne, tested, _) = block[condition] else {
        return false;
    };
    let Inst::Binary(BinaryOp::And, _, mask) = block[tested] else { return true };
    block.as_constant(mask).is_some_and(|mask| mask.count_ones() > 2)
}

/// The arms of a branch and the block where they meet.
fn arms_of(
    ir: &Ir,
    uses: &SecondaryMap<BlockId, u32>,
    [first, second]: [BlockId; 2],
) -> Option<([Option<BlockId>; 2], BlockId)> {
    let leads_to = |arm: BlockId| match ir.blocks[arm].exit {
        Exit::Jump(next) if uses[arm] == 1 => Some(next),
        _ => None,
    };
    match (leads_to(first), leads_to(second)) {
        (Some(join), _) if join == second => Some(([Some(first), None], join)),
        (_, Some(join)) if join == first => Some(([None, Some(second)], join)),
        (Some(join), Some(other)) if join == other => Some(([Some(first), Some(second)], join)),
        _ => None,
    }
}

/// Whether both arms can run, and that is cheap enough.
fn is_cheap(ir: &Ir, head: &Block, arms: [Option<BlockId>; 2], may_store: bool) -> bool {
    let mut total = 0;
    let may_store = may_store && arms.contains(&None);
    for arm in arms.into_iter().flatten().map(|arm| &ir.blocks[arm]) {
        for (_, &inst) in arm.iter() {
            total += match inst {
                Inst::Store(element, _) if may_store && is_accessed(head, arm, element) => 2,
                _ => cost(inst).unwrap_or(MAX_COST + 1),
            };
            if total > MAX_COST {
                return false;
            }
        }
    }
    true
}

/// Whether the head loads or stores an element of the arm's, which is therefore within its array.
fn is_accessed(head: &Block, arm: &Block, element: Element) -> bool {
    head.iter().any(|(_, inst)| {
        matches!(*inst, Inst::Load(loaded) | Inst::Store(loaded, _) if loaded.array == element.array
            && are_equal(head, loaded.base, arm, element.base)
            && are_equal(head, loaded.index, arm, element.index))
    })
}

/// Whether a value of the head and one of the arm are computed alike, from the same contents of slots.
fn are_equal(head: &Block, earlier: Value, arm: &Block, later: Value) -> bool {
    let last_store = |block: &Block, slot| {
        block.iter().rev().find_map(|(_, &inst)| match inst {
            Inst::Set(stored, value) if stored == slot => Some(value),
            _ => None,
        })
    };
    match (head[earlier], arm[later]) {
        (_, Inst::Get(slot)) if last_store(arm, slot).is_some() => false,
        (inst, Inst::Get(slot)) => {
            last_store(head, slot).map_or(inst == arm[later], |value| value == earlier)
        }
        (Inst::Const(a), Inst::Const(b)) => a == b,
        (Inst::Binary(op, a, b), Inst::Binary(other, c, d)) => {
            op == other && are_equal(head, a, arm, c) && are_equal(head, b, arm, d)
        }
        _ => false,
    }
}

/// `None` for what must not run, or is too slow to run, when its arm is not taken.
fn cost(inst: Inst) -> Option<usize> {
    match inst {
        Inst::Const(_) | Inst::Get(_) => Some(0),
        Inst::Unary(UnaryOp::Reverse | UnaryOp::FloatRoot, _) => None,
        Inst::Binary(op, ..) if op.is_slow() => None,
        Inst::Binary(BinaryOp::Mul, ..) => Some(3),
        // The choice lengthens a chain of dependences that a predicted branch would have cut.
        Inst::Set(..) => Some(2),
        _ => inst.is_pure().then_some(1),
    }
}

fn convert(block: &mut Block, condition: Value, arms: [Option<&Block>; 2]) {
    let stores = [true, false].map(|is_first| {
        let arm = arms[usize::from(!is_first)];
        arm.map(|arm| speculate(block, arm, condition, is_first)).unwrap_or_default()
    });
    let mut slots: Vec<SlotId> = stores.iter().flat_map(BTreeMap::keys).copied().collect();
    slots.sort();
    slots.dedup();
    for slot in slots {
        let old = block.push(Inst::Get(slot));
        let [if_so, if_not] = stores.each_ref().map(|stores| *stores.get(&slot).unwrap_or(&old));
        let chosen = block.push(Inst::Choose(condition, if_so, if_not));
        block.push(Inst::Set(slot, chosen));
    }
}

/// Adds an arm's computations to `block`, and gives what the arm would have put in slots.
fn speculate(
    block: &mut Block,
    arm: &Block,
    condition: Value,
    is_first: bool,
) -> BTreeMap<SlotId, Value> {
    let mut stores = BTreeMap::new();
    let mut renamed: Vec<Value> = Vec::new();
    for (_, inst) in arm.iter() {
        let value = match inst.map_operands(|operand| renamed[operand.index()]) {
            Inst::Get(slot) if let Some(&stored) = stores.get(&slot) => stored,
            Inst::Set(slot, value) => {
                stores.insert(slot, value);
                value
            }
            Inst::Store(element, new) => {
                let old = block.push(Inst::Load(element));
                let [if_so, if_not] = if is_first { [new, old] } else { [old, new] };
                let chosen = block.push(Inst::Choose(condition, if_so, if_not));
                block.push(Inst::Store(element, chosen))
            }
            inst => block.push(inst),
        };
        renamed.push(value);
    }
    stores
}
