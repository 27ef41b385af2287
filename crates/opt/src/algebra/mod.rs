//! Bit-level algebra: finds the ordinary operators behind mingles, selects and unary operators.
//!
//! Assumes nothing about the blocks, and works within each. It reasons about what values are, not
//! how they are written, so every spelling of an operation ends up the same.
//!
//! INTERCAL's exclusive or, `'?.1$.2'~'#0$#65535'`, for example:
//!
//! ```text
//! v2 = scatter v0, 0xaaaaaaaa
//! v3 = scatter v1, 0x55555555
//! v4 = or v2, v3
//! v5 = …v4 rotated right…         =>    v7 = xor v0, v1
//! v6 = xor v4, v5
//! v7 = gather v6, 0x55555555
//! ```

mod cases;
mod demanded;
mod form;
mod plan;
mod rotations;
mod wires;

use crate::builder::rebuild;
use schrodie_ir::Ir;

pub fn run(ir: &mut Ir) {
    rebuild(ir, &mut cases::Cases::first_round());
    rebuild(ir, &mut wires::Wires::through_mingles());
    rebuild(ir, &mut wires::Wires::from_mingled_operands());
    rebuild(ir, &mut cases::Cases::second_round());
}

/// Runs last, because a mask that nothing needs may still tell the other passes something.
pub fn drop_undemanded_bits(ir: &mut Ir) {
    rebuild(ir, &mut demanded::Demanded::default());
}
