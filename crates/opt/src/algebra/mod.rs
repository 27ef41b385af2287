//! Bit-level algebra: finds the ordinary operators behind mingles, selects and unary operators.
//!
//! Assumes nothing about the blocks, and works within each. It reasons about what values are, not
//! how they are written, so every spelling of an operation ends up the same.

mod cases;
mod demanded;
mod form;
mod plan;
mod wires;

use crate::builder::rebuild;
use schrodie_ir::Ir;

pub fn run(ir: &mut Ir) {
    rebuild(ir, &mut cases::Cases::before_untangling());
    rebuild(ir, &mut wires::Wires::default());
    rebuild(ir, &mut cases::Cases::after_untangling());
}

/// Runs last, because a mask that nothing needs may still tell the other passes something.
pub fn drop_undemanded_bits(ir: &mut Ir) {
    rebuild(ir, &mut demanded::Demanded::default());
}
