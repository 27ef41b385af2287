//! Cleans up the control-flow graph.
//!
//! Assumes nothing. Guarantees that every block is reachable, that they are numbered in reverse
//! postorder, and that straight-line code is one block, up to a length that later passes handle well.
//!
//! ```text
//! b0: set .1, 5
//!     jump b1             b0: set .1, 5
//! b1: jump b2       =>        set .2, 6
//! b2: set .2, 6               halt
//!     halt
//! ```

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use schrodie_ir::{Block, BlockId, Exit, Ir, Value};
use std::mem;

const MAX_MERGED_LENGTH: usize = 1000;

pub fn run(ir: &mut Ir) {
    ir.kernels.clear();
    bypass_empty_blocks(ir);
    let order = ir.reverse_postorder();
    let mut uses = SecondaryMap::<BlockId, u32>::new();
    for &id in &order {
        for &target in ir.blocks[id].exit.targets() {
            uses[target] += 1;
        }
    }

    let mut blocks = PrimaryMap::<BlockId, Block>::new();
    let mut renamed = SecondaryMap::with_default(Ir::ENTRY);
    let mut is_absorbed = SecondaryMap::<BlockId, bool>::new();
    for id in order {
        if is_absorbed[id] {
            continue;
        }
        let mut block = mem::take(&mut ir.blocks[id]);
        // A block with one use comes after its user in the order, so it has not been taken yet.
        while let Exit::Jump(next) = block.exit
            && uses[next] == 1
            && can_append(&block, &ir.blocks[next])
        {
            is_absorbed[next] = true;
            append(&mut block, mem::take(&mut ir.blocks[next]));
        }
        renamed[id] = blocks.push(block);
    }
    for block in blocks.values_mut() {
        for target in block.exit.targets_mut() {
            *target = renamed[*target];
        }
    }
    ir.blocks = blocks;
}

pub fn can_append(block: &Block, next: &Block) -> bool {
    block.insts.len() + next.insts.len() <= MAX_MERGED_LENGTH
}

/// Continues `block` with `next`, in place of its exit.
pub fn append(block: &mut Block, next: Block) {
    let offset = block.insts.len();
    let shift = |value: Value| Value::new(value.index() + offset);
    block
        .insts
        .extend(next.insts.into_iter().map(|(inst, origin)| (inst.map_operands(shift), origin)));
    block.exit = next.exit;
    block.exit_origin = next.exit_origin;
    block.exit.map_operand(shift);
}

fn bypass_empty_blocks(ir: &mut Ir) {
    let mut destinations = SecondaryMap::<BlockId, Option<BlockId>>::new();
    let mut chain = Vec::new();
    for start in ir.blocks.keys() {
        let mut at = start;
        // Marking each block before moving on also ends the walk round an empty loop.
        while destinations[at].is_none() {
            destinations[at] = Some(at);
            if let Block { insts, exit: Exit::Jump(next), .. } = &ir.blocks[at]
                && insts.is_empty()
            {
                chain.push(at);
                at = *next;
            }
        }
        let destination = destinations[at];
        for empty in chain.drain(..) {
            destinations[empty] = destination;
        }
    }
    for block in ir.blocks.values_mut() {
        for target in block.exit.targets_mut() {
            *target = destinations[*target].unwrap_or(*target);
        }
        if let Exit::Branch(_, [first, second]) = block.exit
            && first == second
        {
            block.exit = Exit::Jump(first);
        }
    }
}
