//! Reads a byte of input without a call, while the runtime has some at hand.

use super::{MEMORY, Translator};
use crate::cells::word_offset;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use schrodie_native::abi::state;
use schrodie_runtime::{Input, RuntimeCall};

impl Translator<'_> {
    /// The runtime call is `ReadByte`, `PeekByte` or `ReadElement`.
    pub fn read_input(&mut self, runtime_call: RuntimeCall) -> clif::Value {
        let done = self.b.create_block();
        let input = self.load_state(word_offset(state::INPUT));
        let field =
            |this: &mut Self, offset: usize| this.b.ins().load(I64, MEMORY, input, offset as i32);
        let consumed = field(self, Input::CONSUMED_OFFSET);
        let ready = field(self, Input::READY_OFFSET);
        let has_run_out = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, consumed, ready);
        self.rarely(has_run_out, |this| {
            this.call_rarely(runtime_call, &[]);
            let result = this.load_state(word_offset(state::RARE_RESULT));
            this.b.ins().jump(done, &[result.into()]);
        });

        let bytes = field(self, Input::ADDRESS_OFFSET);
        let address = self.b.ins().iadd(bytes, consumed);
        let mut result = self.b.ins().uload8(I64, MEMORY, address, 0);
        if runtime_call != RuntimeCall::PeekByte {
            let next = self.b.ins().iadd_imm_s(consumed, 1);
            self.b.ins().store(MEMORY, next, input, Input::CONSUMED_OFFSET as i32);
        }
        if runtime_call == RuntimeCall::ReadElement {
            let last = self.b.ins().uload8(I64, MEMORY, input, Input::LAST_BYTE_OFFSET as i32);
            self.b.ins().istore8(MEMORY, result, input, Input::LAST_BYTE_OFFSET as i32);
            let distance = self.b.ins().isub(result, last);
            result = self.masked(distance, 0xFF);
        }
        self.b.ins().jump(done, &[result.into()]);
        self.b.switch_to_block(done);
        self.b.seal_block(done);
        self.b.append_block_param(done, I64)
    }
}
