//! The run-time stacks: the frames of the NEXT stack, and each scalar's stash.

use super::{FIXED, MEMORY, Translator, word_offset};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use cranelift_entity::EntityRef;
use schrodie_ir::VariableId;
use schrodie_native::abi::state;
use schrodie_runtime::{Service, Stash};

/// Where the address and the length of a run-time stack are kept.
#[derive(Clone, Copy)]
pub struct Stack {
    header: clif::Value,
    items_offset: i32,
    length_offset: i32,
    item: clif::Type,
}

impl Translator<'_> {
    pub fn frames(&self) -> Stack {
        let items_offset = word_offset(state::FRAMES);
        let length_offset = word_offset(state::FRAME_COUNT);
        Stack { header: self.state, items_offset, length_offset, item: I32 }
    }

    pub fn stash(&mut self, variable: VariableId) -> Stack {
        let header = self.b.ins().load(I64, FIXED, self.state, word_offset(state::STASHES));
        let [items_offset, length_offset] = [Stash::ENTRIES_OFFSET, Stash::LENGTH_OFFSET]
            .map(|field| stash_offset(variable, field));
        Stack { header, items_offset, length_offset, item: I64 }
    }

    pub fn length(&mut self, stack: Stack) -> clif::Value {
        self.b.ins().load(I64, MEMORY, stack.header, stack.length_offset)
    }

    fn item_address(&mut self, stack: Stack, index: clif::Value) -> clif::Value {
        let items = self.b.ins().load(I64, MEMORY, stack.header, stack.items_offset);
        self.indexed(items, index, stack.item.bytes())
    }

    pub fn push(&mut self, stack: Stack, item: clif::Value) {
        let length = self.length(stack);
        let address = self.item_address(stack, length);
        let longer = self.b.ins().iadd_imm_s(length, 1);
        self.b.ins().store(MEMORY, item, address, 0);
        self.b.ins().store(MEMORY, longer, stack.header, stack.length_offset);
    }

    pub fn pop(&mut self, stack: Stack, length: clif::Value) -> clif::Value {
        let shorter = self.b.ins().iadd_imm_s(length, -1);
        self.b.ins().store(MEMORY, shorter, stack.header, stack.length_offset);
        let address = self.item_address(stack, shorter);
        self.b.ins().load(stack.item, MEMORY, address, 0)
    }

    pub fn make_room(&mut self, variable: VariableId, held: u8) {
        let stash = self.stash(variable);
        let length = self.length(stash);
        let needed = self.b.ins().iadd_imm_s(length, i64::from(held));
        let capacity = self.b.ins().load(
            I64,
            MEMORY,
            stash.header,
            stash_offset(variable, Stash::CAPACITY_OFFSET),
        );
        let has_room = self.b.ins().icmp(IntCC::UnsignedLessThan, needed, capacity);
        let grow = self.b.create_block();
        let done = self.b.create_block();
        self.b.ins().brif(has_room, done, &[], grow, &[]);
        self.b.switch_to_block(grow);
        self.b.seal_block(grow);
        self.b.set_cold_block(grow);
        let index = self.constant(variable.as_u32().into());
        self.call(Service::GrowStash, &[index]);
        if let Some(grown) = self.b.current_block() {
            self.b.set_cold_block(grown);
        }
        self.b.ins().jump(done, &[]);
        self.b.switch_to_block(done);
        self.b.seal_block(done);
    }
}

fn stash_offset(variable: VariableId, field: usize) -> i32 {
    (variable.index() * size_of::<Stash>() + field) as i32
}
