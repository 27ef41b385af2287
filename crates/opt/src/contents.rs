//! Finds the range of all that each array or stash can ever hold, so that what comes out has one.
//!
//! A table of small numbers then needs no overflow checks on its sums, and no subscript checks where
//! its entries are subscripts. The range is that of all that goes in, and for an array also 0. What
//! goes in may have come out, with the range that was found last time. That is sound because the first
//! range is the variable's whole width, and each time can only narrow it.
//!
//! This is part of `propagate`, which knows the facts of each value as it goes.
//!
//! ```text
//! v1 = shr v0, 12             =>    contents $0 0 15
//! store $0, base, index, v1
//! ```

use crate::builder::Builder;
use cranelift_entity::SecondaryMap;
use schrodie_ir::analysis::Facts;
use schrodie_ir::{Element, Inst, Ir, Local, VariableId};
use schrodie_runtime::RuntimeCall::{ReadText, TurnArray};

#[derive(Default)]
pub struct Contents(SecondaryMap<VariableId, Option<Facts>>);

impl Contents {
    /// Notes what an instruction stores, just before it is added.
    pub fn note(&mut self, builder: &Builder, inst: Inst) {
        match inst {
            Inst::Store(Element { array: variable, .. }, value)
            | Inst::Push(variable, value)
            | Inst::SetLocal(Local { variable, .. }, value) => {
                self.add(variable, builder.facts(value))
            }
            Inst::Call(ReadText | TurnArray, [array, ..]) => {
                self.add(builder.block.named_variable(array), Facts::ANY)
            }
            _ => {}
        }
    }

    fn add(&mut self, variable: VariableId, facts: Facts) {
        self.0[variable] = Some(self.0[variable].map_or(facts, |known| known.join(facts)));
    }

    /// Every instruction of the program must have been noted.
    pub fn record(mut self, ir: &mut Ir) {
        // C can write to an array that it has been handed, and with threads the runtime has the stashes.
        if ir.is_reentered() || !ir.imports.is_empty() {
            return;
        }
        for store in ir.store_tables.iter().flat_map(|table| &table.0) {
            self.add(store.array, Facts::exactly(store.value));
        }
        for (id, variable) in &ir.variables {
            if let Some(Facts { min, max, .. }) = self.0[id] {
                let min = if variable.kind.is_array() { 0 } else { min };
                ir.contents[id] = ir.contents[id].meet(Facts::range(min, max));
            }
        }
    }
}
