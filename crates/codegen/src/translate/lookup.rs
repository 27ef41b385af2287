//! Reads a lookup table.

use super::Translator;
use crate::cells::word_offset;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use cranelift_entity::EntityRef;
use schrodie_ir::{Lookup, LookupId, Value};
use schrodie_native::abi::state;

/// The tables are set before the program starts.
const READ_ONLY: MemFlagsData = MemFlagsData::trusted().with_readonly();

impl Translator<'_> {
    pub fn lookup(&mut self, table: LookupId, operand: Value) -> clif::Value {
        let operand = self.word(operand);
        let shift = self.layout.ir.lookups[table].shift;
        let shifted = self.b.ins().ushr_imm_u(operand, i64::from(shift));
        let mask = self.constant(Lookup::LENGTH as u64 - 1);
        let index = self.b.ins().band(shifted, mask);
        let tables = self.load_state(word_offset(state::LOOKUPS));
        let address = self.indexed(tables, index, I64.bytes());
        self.b.ins().load(I64, READ_ONLY, address, word_offset(table.index() * Lookup::LENGTH))
    }
}
