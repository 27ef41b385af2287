//! The elements of arrays.

use super::{MEMORY, Translator};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use schrodie_ir::{BinaryOp, Block, Element, Inst, Value};

/// An index without its constant term, and that term, if it is small enough for an instruction.
pub fn split_index(block: &Block, index: Value) -> (Value, i32) {
    if let Inst::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), rest, term) = block[index]
        && let Some(term @ ..0x100_0000) = block.as_constant(term)
    {
        return (rest, op.apply(0, term) as i32);
    }
    (index, 0)
}

impl Translator<'_> {
    pub fn load(&mut self, block: &Block, element: Element) -> clif::Value {
        let (address, offset) = self.address(block, element);
        match self.layout.ir.element_bytes[element.array] {
            1 => self.b.ins().uload8(I64, MEMORY, address, offset),
            2 => self.b.ins().uload16(I64, MEMORY, address, offset),
            4 => self.b.ins().uload32(MEMORY, address, offset),
            _ => self.b.ins().load(I64, MEMORY, address, offset),
        }
    }

    pub fn store(&mut self, block: &Block, element: Element, value: Value) {
        let (address, offset) = self.address(block, element);
        let value = self.sized(value, 8 * self.layout.ir.element_bytes[element.array]);
        self.b.ins().store(MEMORY, value, address, offset);
    }

    /// An element's address, and an offset to add to that.
    pub fn address(&mut self, block: &Block, element: Element) -> (clif::Value, i32) {
        let bytes = self.layout.ir.element_bytes[element.array];
        // Addresses wrap as the sum does, so a constant term can move into the instruction.
        let (index, term) = split_index(block, element.index);
        let base = self.word(element.base);
        let index = self.word(index);
        (self.indexed(base, index, bytes), term * bytes as i32)
    }

    pub fn indexed(
        &mut self,
        base: clif::Value,
        index: clif::Value,
        item_bytes: u32,
    ) -> clif::Value {
        let offset = match item_bytes {
            1 => index,
            _ => self.b.ins().ishl_imm_u(index, i64::from(item_bytes.ilog2())),
        };
        self.b.ins().iadd(base, offset)
    }
}
