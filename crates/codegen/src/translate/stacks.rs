//! The run-time stacks: the frames of the NEXT stack, and each scalar's stash.

use super::{MEMORY, Translator};
use crate::cells::{Cell, frames_offset, stash_offset, word_offset};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use schrodie_ir::{FrameId, Local, VariableId};
use schrodie_runtime::{RuntimeCall, StashWindow};

impl Translator<'_> {
    pub fn push_frame(&mut self, frame: FrameId) {
        let count = self.read(Cell::FrameCount);
        let address = self.frame_address(count);
        let id = self.constant(frame.as_u32().into());
        self.b.ins().store(MEMORY, id, address, frames_offset(self.layout.ir));
        let words = i64::from(self.frame_words());
        let count = self.b.ins().iadd_imm_s(count, words);
        self.write(Cell::FrameCount, count);
    }

    fn frame_words(&self) -> u32 {
        1 + self.layout.ir.local_count
    }

    /// A local's address, and an offset to add to that. It lies past where the next frame's id goes.
    pub fn local_address(&mut self, local: Local) -> (clif::Value, i32) {
        let count = self.read(Cell::FrameCount);
        let offset = frames_offset(self.layout.ir) + word_offset(1 + local.position as usize);
        (self.frame_address(count), offset)
    }

    /// Takes a number of words, and gives the number that remain.
    pub fn drop_frames(&mut self, dropped: clif::Value) -> clif::Value {
        let count = self.read(Cell::FrameCount);
        let count = self.b.ins().isub(count, dropped);
        self.write(Cell::FrameCount, count);
        count
    }

    pub fn pop_frame(&mut self) -> clif::Value {
        let words = self.constant(self.frame_words().into());
        let count = self.drop_frames(words);
        let address = self.frame_address(count);
        self.b.ins().load(I64, MEMORY, address, frames_offset(self.layout.ir))
    }

    /// Short of the offset at which the frames start.
    fn frame_address(&mut self, index: clif::Value) -> clif::Value {
        let state = self.state();
        self.indexed(state, index, 8)
    }

    pub fn push(&mut self, variable: VariableId, value: clif::Value) {
        let top = self.read(Cell::StashTop(variable));
        self.b.ins().store(MEMORY, value, top, 0);
        let top = self.b.ins().iadd_imm_s(top, 8);
        self.write(Cell::StashTop(variable), top);
    }

    pub fn pop(&mut self, variable: VariableId) -> clif::Value {
        let top = self.read(Cell::StashTop(variable));
        let bottom =
            self.load_state(stash_offset(self.layout.ir, variable, StashWindow::BOTTOM_OFFSET));
        let is_empty = self.b.ins().icmp(IntCC::Equal, top, bottom);
        self.fail_if(is_empty, None);
        let value = self.b.ins().load(I64, MEMORY, top, -8);
        let top = self.b.ins().iadd_imm_s(top, -8);
        self.write(Cell::StashTop(variable), top);
        value
    }

    pub fn make_room(&mut self, variable: VariableId, held: u8) {
        let ir = self.layout.ir;
        let cell = Cell::StashTop(variable);
        let top = self.read(cell);
        let entry = if held == 0 { top } else { self.b.ins().iadd_imm_s(top, 8 * i64::from(held)) };
        let end = self.load_state(stash_offset(ir, variable, StashWindow::END_OFFSET));
        let is_full = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, entry, end);
        let grow = self.b.create_block();
        let done = self.b.create_block();
        self.b.ins().brif(is_full, grow, &[], done, &[]);

        self.start_cold_block(grow);
        if self.holds(cell) {
            self.store_state(cell.offset(ir), top);
        }
        let state = self.state();
        let index = self.constant(variable.as_u32().into());
        let window = self.b.ins().iadd_imm_s(state, i64::from(stash_offset(ir, variable, 0)));
        self.call_rarely(RuntimeCall::GrowStash, &[index, window]);
        if self.holds(cell) {
            let moved = self.load_state(cell.offset(ir));
            self.write(cell, moved);
        }
        self.b.ins().jump(done, &[]);
        self.b.switch_to_block(done);
        self.b.seal_block(done);
    }
}
