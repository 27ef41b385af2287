//! The NEXT stack with no analysis: a frame for each entry, and one dispatch for every `RESUME`.
//!
//! It assumes nothing, and guarantees that no exit uses the NEXT stack.
//!
//! ```text
//! b0: next b1, b2        b0: v0 = frame_count
//! b1: resume 1      =>       v1 = le 80, v0
//!                            fail_if v1, stack_full, 80
//!                            push_frame 0
//!                            jump b1
//!                        b1: …check that there is a frame…
//!                            v0 = pop_frame
//!                            switch v0, b2
//! ```

use cranelift_entity::EntityRef;
use schrodie_ir::{BinaryOp, Block, Call, Exit, Inst, Ir};
use schrodie_runtime::{Trap, TrapKind};
use std::mem;

pub fn plain(ir: &mut Ir) {
    let [stack_full, resume_zero, too_deep] =
        [TrapKind::StackFull, TrapKind::ResumeZero, TrapKind::ResumeTooDeep]
            .map(|kind| ir.trap(Trap::new(kind)));
    let dispatch = ir.blocks.next_key();
    let mut returns = Vec::new();
    for block in ir.blocks.values_mut() {
        block.exit = match mem::take(&mut block.exit) {
            Exit::Next { blocks: [callee, back], limited } => {
                if limited {
                    let limit = block.constant(ir.next_limit.into());
                    let depth = block.push(Inst::FrameCount);
                    let is_full = block.binary(BinaryOp::Le, limit, depth);
                    block.push(Inst::FailIf(is_full, stack_full, limit));
                }
                let frame = ir.frames.push(
                    ir.calls.push(Call { statement: block.exit_origin.statement, older: None }),
                );
                debug_assert_eq!(frame.index(), returns.len());
                returns.push(back);
                block.push(Inst::PushFrame(frame));
                Exit::Jump(callee)
            }
            Exit::Forget(count, then) => {
                let depth = block.push(Inst::FrameCount);
                let dropped = block.binary(BinaryOp::Min, count, depth);
                block.push(Inst::DropFrames(dropped));
                Exit::Jump(then)
            }
            Exit::Resume { count, strict, on_zero } => {
                let depth = block.push(Inst::FrameCount);
                let pops = block.binary_with(BinaryOp::Ne, count, 0);
                if strict {
                    let is_zero = block.binary_with(BinaryOp::Eq, count, 0);
                    block.push(Inst::FailIf(is_zero, resume_zero, count));
                }
                let is_too_deep =
                    block.binary(BinaryOp::Lt, depth, if strict { count } else { pops });
                block.push(Inst::FailIf(is_too_deep, too_deep, count));
                // The dispatch pops the last frame itself.
                let popped = block.binary(BinaryOp::Min, count, depth);
                let dropped = block.binary(BinaryOp::Sub, popped, pops);
                block.push(Inst::DropFrames(dropped));
                on_zero
                    .map_or(Exit::Jump(dispatch), |on_zero| Exit::Branch(pops, [dispatch, on_zero]))
            }
            exit => exit,
        };
    }
    let mut block = Block::default();
    if !returns.is_empty() {
        block.exit = Exit::Switch(block.push(Inst::PopFrame), returns);
    }
    ir.blocks.push(block);
}
