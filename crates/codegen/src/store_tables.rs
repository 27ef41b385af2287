//! Encodes the tables of constant stores.
//!
//! To blame a store takes the text of its statement, which is many times the size of its value. So
//! a table lists only the stores that can be the first to fail.

use rustc_hash::FxHashMap;
use schrodie_ir::{ConstantStore, Inst, Ir, StatementId, StoreTable};
use schrodie_native::store_table::{self, Row, Suspect};
use schrodie_runtime::RuntimeCall;

/// `location` puts one of the user's statements in the fault tables.
pub fn encode(ir: &Ir, mut location: impl FnMut(StatementId) -> Option<u32>) -> Vec<Vec<u8>> {
    let mut encoded = Vec::new();
    for (table, can_fail) in ir.store_tables.iter().zip(fallible_tables(ir)) {
        let mut suspects = Vec::new();
        if can_fail {
            for store in record_setters(table) {
                suspects.push(Suspect {
                    array: store.array.as_u32(),
                    subscripts: &store.subscripts,
                    location: location(store.statement).expect("the library has no tables"),
                });
            }
        }
        encoded.push(store_table::encode(&rows(ir, table), &suspects));
    }
    encoded
}

/// For each table, whether there is a call that is not known to fit.
fn fallible_tables(ir: &Ir) -> Vec<bool> {
    let mut can_fail = vec![false; ir.store_tables.len()];
    for block in ir.blocks.values() {
        for (_, &inst) in block.iter() {
            if let Inst::Call(RuntimeCall::StoreTable, [table, all_fit, ..]) = inst
                && block.as_constant(all_fit).is_none_or(|all_fit| all_fit == 0)
            {
                match block.as_constant(table) {
                    Some(table) => can_fail[table as usize] = true,
                    None => can_fail.fill(true),
                }
            }
        }
    }
    can_fail
}

/// The stores that go further along some axis than any before. The others fit if those did.
fn record_setters(table: &StoreTable) -> Vec<&ConstantStore> {
    let mut records = FxHashMap::default();
    let mut setters = Vec::new();
    for store in &table.0 {
        let mut sets_record = false;
        for (axis, &subscript) in store.subscripts.iter().enumerate() {
            let record = records.entry((store.array, store.subscripts.len(), axis)).or_insert(0);
            sets_record |= subscript > *record;
            *record = subscript.max(*record);
        }
        if sets_record {
            setters.push(store);
        }
    }
    setters
}

fn rows<'a>(ir: &Ir, table: &'a StoreTable) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for row in table.rows() {
        let element_bytes = ir.variables[row.array].kind.width() as usize / 8;
        let mut elements = Vec::new();
        for value in row.values {
            elements.extend(&value.to_le_bytes()[..element_bytes]);
        }
        rows.push(Row { array: row.array.as_u32(), start: row.start, elements });
    }
    rows
}
