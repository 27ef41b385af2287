//! Splits the blocks that would overfill a chunk by themselves. One enormous statement makes one.
//!
//! Assumes finished IR, and guarantees the same behaviour from blocks and switches of bounded size.
//!
//! ```text
//! b0: v0 = get .1            b0: v0 = get .1
//!     …2,000 more…     =>        set carried, v0
//!     set .2, v0                 …2,000 more…
//!                                jump b1
//!                            b1: v0 = get carried
//!                                set .2, v0
//! ```

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use schrodie_ir::{BinaryOp, Block, BlockId, Exit, Inst, Ir, SlotId, Value};
use std::mem;

const MAX_BLOCK_LENGTH: usize = 2_000;
const MAX_SWITCH_TARGETS: usize = 512;

pub fn split(ir: &mut Ir) {
    for id in ir.blocks.keys() {
        if ir.blocks[id].insts.len() > MAX_BLOCK_LENGTH {
            split_long_block(ir, id);
        }
    }
    split_large_switches(ir);
}

/// A value that a later part uses gets a slot, unless it is a constant.
fn split_long_block(ir: &mut Ir, mut id: BlockId) {
    let whole = mem::take(&mut ir.blocks[id]);
    let part_of = |value: Value| value.index() / MAX_BLOCK_LENGTH;
    let mut carriers = FxHashMap::<Value, SlotId>::default();
    let mut carry = |operand: Value, user: Value| {
        if part_of(operand) != part_of(user) && whole.as_constant(operand).is_none() {
            carriers
                .entry(operand)
                .or_insert_with(|| ir.add_slot(format!("carried/{id}/{operand}"), 64));
        }
    };
    for (user, inst) in whole.iter() {
        inst.for_each_operand(|operand| carry(operand, user));
    }
    if let Some(operand) = whole.exit.operand() {
        carry(operand, Value::new(whole.insts.len() - 1));
    }

    let mut part = Block::default();
    let mut renamed = FxHashMap::default();
    let fetch = |part: &mut Block, renamed: &mut FxHashMap<Value, Value>, operand: Value| {
        let again = || carriers.get(&operand).map_or(whole[operand], |&slot| Inst::Get(slot));
        *renamed.entry(operand).or_insert_with(|| part.push(again()))
    };
    for (value, &inst) in whole.iter() {
        if value.index() > 0 && value.index() % MAX_BLOCK_LENGTH == 0 {
            let next = ir.blocks.push(Block::default());
            ir.blocks[mem::replace(&mut id, next)] =
                Block { exit: Exit::Jump(next), ..mem::take(&mut part) };
            renamed.clear();
        }
        part.exit_origin = whole.insts[value.index()].1;
        let inst = inst.map_operands(|operand| fetch(&mut part, &mut renamed, operand));
        let new = part.push(inst);
        renamed.insert(value, new);
        if let Some(&slot) = carriers.get(&value) {
            part.push(Inst::Set(slot, new));
        }
    }
    let mut exit = whole.exit.clone();
    exit.map_operand(|operand| fetch(&mut part, &mut renamed, operand));
    ir.blocks[id] = Block { insts: part.insts, exit, exit_origin: whole.exit_origin };
}

/// Makes two levels of any switch whose exits alone would overfill a chunk.
fn split_large_switches(ir: &mut Ir) {
    let mut slot = None;
    for id in ir.blocks.keys() {
        let (index, targets) = match &mut ir.blocks[id].exit {
            Exit::Switch(index, targets) if targets.len() > MAX_SWITCH_TARGETS => {
                (*index, mem::take(targets))
            }
            _ => continue,
        };
        let slot = *slot.get_or_insert_with(|| ir.add_slot("switch_index", 64));
        let exit_origin = ir.blocks[id].exit_origin;
        let part = |(number, targets): (usize, &[BlockId])| {
            let mut part = Block { exit_origin, ..Block::default() };
            let index = part.push(Inst::Get(slot));
            let within =
                part.binary_with(BinaryOp::Sub, index, (number * MAX_SWITCH_TARGETS) as u64);
            ir.blocks.push(Block { exit: Exit::Switch(within, targets.into()), ..part })
        };
        let parts = targets.chunks(MAX_SWITCH_TARGETS).enumerate().map(part).collect();
        let block = &mut ir.blocks[id];
        block.push(Inst::Set(slot, index));
        block.exit = Exit::Switch(
            block.binary_with(BinaryOp::Shr, index, MAX_SWITCH_TARGETS.ilog2().into()),
            parts,
        );
    }
}
