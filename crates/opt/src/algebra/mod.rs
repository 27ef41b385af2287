//! Bit-level algebra: finds the ordinary operators behind mingles, selects and unary operators.
//!
//! Assumes nothing about the blocks, and works within each. It reasons about what values are, not
//! how they are written, so every spelling of an operation ends up the same.

mod cases;
mod form;
mod wires;

use crate::builder::rebuild;
use schrodie_ir::Ir;

pub fn run(ir: &mut Ir) {
    rebuild(ir, &mut cases::Cases::everywhere());
    rebuild(ir, &mut wires::Wires::default());
    // Untangling can expose a test that was buried in a mingle.
    rebuild(ir, &mut cases::Cases::where_selects_remain());
}
