//! Packs the elements of each array into as few bytes as its largest number needs, so that more of
//! it is in the cache, and more of it fits in a vector.
//!
//! The runtime still makes the array at its full width, and charges for that. It is sound as long as
//! the runtime only clears the array or moves it whole, and never looks at an element. Assumes that
//! nothing has yet been added to an array's base address.
//!
//! ```text
//! variable $0 ;1       =>    variable $0 ;1
//! contents $0 0 1            contents $0 0 1
//!                            element_bytes $0 1
//! ```

use cranelift_entity::EntitySet;
use schrodie_ir::analysis::bit_length;
use schrodie_ir::{Inst, Ir};
use schrodie_runtime::RuntimeCall::{ReadText, TurnArray, WriteText};

pub fn run(ir: &mut Ir) {
    let mut is_looked_at = EntitySet::new();
    for block in ir.blocks.values() {
        for (_, inst) in block.iter() {
            let arrays = match inst {
                Inst::Call(TurnArray, arguments) => &arguments[..2],
                Inst::Call(ReadText | WriteText, arguments) => &arguments[..1],
                _ => continue,
            };
            is_looked_at.extend(arrays.iter().map(|&array| block.named_variable(array)));
        }
    }
    is_looked_at.extend(ir.store_tables.iter().flat_map(|table| &table.0).map(|store| store.array));
    for (array, variable) in &ir.variables {
        if variable.kind.is_array() && !is_looked_at.contains(array) {
            let bits = bit_length(ir.contents[array].max);
            ir.element_bytes[array] = bits.div_ceil(8).next_power_of_two();
        }
    }
}
