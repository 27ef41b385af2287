//! Replaces the program with its copies.

use super::context::Node;
use super::copies::{Callee, Copies};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use schrodie_ir::{BinaryOp, Block, BlockId, Call, Exit, FrameId, Inst, Ir};
use std::mem;

pub fn install(mut copies: Copies, ir: &mut Ir) {
    let entries = copies.entries.values();
    ir.calls =
        entries.map(|entry| Call { statement: entry.statement, older: entry.older }).collect();
    let first_frames = list_frames(&copies, ir);
    renumber_frames(&mut copies, &first_frames);
    write_returns(&mut copies, &first_frames);
    drop_needless_depth_checks(&mut copies);
    ir.blocks = copies.blocks;
    if ir.is_reentered() {
        // The call before may have ended with frames on the stack.
        let mut entry = Block::default();
        let zero = entry.constant(0);
        entry.push(Inst::Set(copies.support.depth, zero));
        crate::tidy::append(&mut entry, mem::take(&mut ir.blocks[Ir::ENTRY]));
        ir.blocks[Ir::ENTRY] = entry;
    }
}

/// Numbers the frames callee by callee, which keeps each return's jump table dense. Gives the
/// number of each callee's first frame.
fn list_frames(copies: &Copies, ir: &mut Ir) -> FxHashMap<BlockId, usize> {
    let mut callees: Vec<BlockId> = copies.callees.keys().copied().collect();
    callees.sort();
    let mut first_frames = FxHashMap::default();
    for callee in callees {
        first_frames.insert(callee, ir.frames.len());
        for top in copies.callees[&callee].callers.iter().filter_map(|caller| caller.top) {
            ir.frames.push(top);
        }
    }
    first_frames
}

fn renumber_frames(copies: &mut Copies, first_frames: &FxHashMap<BlockId, usize>) {
    for (inst, _) in copies.blocks.values_mut().flat_map(|block| &mut block.insts) {
        if let Inst::PushFrame(frame) = inst {
            let (callee, position) = copies.frames[*frame];
            *frame = FrameId::new(first_frames[&callee] + position);
        }
    }
}

/// A return pops a frame, and switches on it to the caller that pushed it.
fn write_returns(copies: &mut Copies, first_frames: &FxHashMap<BlockId, usize>) {
    for (callee, Callee { callers, returns }) in &copies.callees {
        for &(id, unwinding) in returns {
            let block = &mut copies.blocks[id];
            let frame = block.push(Inst::PopFrame);
            let position = block.binary_with(BinaryOp::Sub, frame, first_frames[callee] as u64);
            let targets =
                callers.iter().map(|&caller| copies.node_ids[&Node::Unwind(unwinding, caller)]);
            block.exit = Exit::Switch(position, targets.collect());
        }
    }
}

/// The stack cannot overflow in a callee whose deepest caller leaves room for the call.
fn drop_needless_depth_checks(copies: &mut Copies) {
    let deepest = deepest_stacks(copies);
    for (id, block) in &mut copies.blocks {
        let (Node::Copy(_, context) | Node::Unwind(_, context)) = copies.nodes[id].0 else {
            continue;
        };
        let Some(&depth) = context.base.and_then(|base| deepest.get(&base)) else {
            continue;
        };
        for position in 0..block.insts.len() {
            if let Inst::FailIf(_, trap, room) = block.insts[position].0
                && trap == copies.support.stack_full
                && block.as_constant(room).is_some_and(|room| depth <= room)
            {
                block.insts[position].0 = Inst::Const(0);
            }
        }
    }
}

/// The greatest depth at which each callee is entered, unless recursion leads to it.
///
/// A callee is settled once all its callers are, which never happens on a cycle of calls.
fn deepest_stacks(copies: &Copies) -> FxHashMap<BlockId, u64> {
    let mut unsettled = FxHashMap::default();
    let mut calls_from = FxHashMap::<Option<BlockId>, Vec<(BlockId, u64)>>::default();
    for (&callee, Callee { callers, .. }) in &copies.callees {
        unsettled.insert(callee, (callers.len(), 0));
        for &caller in callers {
            calls_from.entry(caller.base).or_default().push((callee, copies.height(caller).into()));
        }
    }
    let mut deepest = FxHashMap::default();
    let mut settled = vec![(None, 0)];
    while let Some((base, depth)) = settled.pop() {
        for (callee, height) in calls_from.remove(&base).unwrap_or_default() {
            let (callers_left, most) = unsettled.entry(callee).or_default();
            *callers_left -= 1;
            *most = (depth + height).max(*most);
            if *callers_left == 0 {
                deepest.insert(callee, *most);
                settled.push((Some(callee), *most));
            }
        }
    }
    deepest
}
