//! Moves the test at the top of a loop to its bottom, and leaves a copy in front for the first round.
//!
//! That saves a jump in each round, and a loop that is entered is then sure to run. It is sound
//! because edges only go to a copy of their target instead.
//!
//! ```text
//! b1: v0 = get .1              b1: v0 = get .1
//!     branch v0, b2, b3   =>       branch v0, b2, b3
//! b2: …                        b2: …
//!     jump b1                      v9 = get .1
//!                                  branch v9, b2, b3
//! ```

use super::{InnerLoop, for_each_loop};
use schrodie_ir::{Exit, Ir};

const MAX_HEADER_SIZE: usize = 12;

pub fn run(ir: &mut Ir) {
    for_each_loop(ir, rotate);
}

fn rotate(ir: &mut Ir, inner: &InnerLoop) {
    let header = &ir.blocks[inner.header()];
    let is_tested_at_top =
        matches!(header.exit, Exit::Branch(..)) && inner.can_leave_from(ir, inner.header());
    let is_tested_at_bottom = inner.latches.iter().all(|&latch| inner.can_leave_from(ir, latch));
    if is_tested_at_top && !is_tested_at_bottom && header.size() <= MAX_HEADER_SIZE {
        ir.blocks[inner.preheader] = header.clone();
    }
}
