//! NEXT-stack analysis: turns `NEXT`, `RESUME` and `FORGET` into jumps.
//!
//! The program is copied once for each stack that it can run on. In a copy the stack is known, so a
//! trampoline is a branch, `NEXT` with `FORGET` is a jump, and a subroutine is inlined. Only a call
//! that recurses, or whose callee is too large to copy, leaves anything at run time: one frame,
//! which stands for the call and all the inlined calls beneath it.
//!
//! Assumes tidy blocks. Guarantees that no exit uses the NEXT stack, and that every check that can fail
//! records the inlined calls that it is in. So an error lists the same calls as before.

mod context;
mod copies;
mod explore;
mod influence;
mod install;
mod plain;
mod unwind;

pub use plain::plain;

use copies::Support;
use explore::{Policy, explore};
use rustc_hash::FxHashSet;
use schrodie_ir::{Exit, Ir};

/// The code may grow to this size, plus a multiple of its own.
const BASE_BUDGET: usize = 8_000;
const GROWTH: usize = 2;
/// Each attempt that is over budget stops copying the callees larger than the next of these.
/// The first comes twice, because an attempt that was cut short has not seen every callee whole.
const CALLEE_SIZES: [usize; 5] = [400, 400, 120, SMALL_CALLEE, 16];
/// A callee of this size, such as a library routine, shrinks to a few instructions where it is
/// copied. So it is copied even past the budget, which adds only so much for each call.
const SMALL_CALLEE: usize = 56;
/// Returning through a frame is what a recursion spends most on, and unrolling it saves frames. It
/// goes on while it adds no more than this size, and a return has no more places to choose among.
const UNROLLING_BUDGET: usize = 4_000;
const MAX_FRAMES: usize = 24;
const MAX_UNROLLING: usize = 4;

pub fn resolve(ir: &mut Ir) {
    let budget = BASE_BUDGET + GROWTH * ir.size();
    let calls = ir.blocks.values().filter(|block| matches!(block.exit, Exit::Next { .. })).count();
    // An attempt may overshoot, both to learn what is large and in case nothing better turns up.
    let limit = budget + (4 * budget).min(100_000) + SMALL_CALLEE * calls;
    let support = Support::add_to(ir);
    let mut policy =
        Policy { shared: FxHashSet::default(), versioned: FxHashSet::default(), unrolling: 0 };
    let mut best = explore(ir, support, &policy, limit);
    let mut callee_sizes = best.copied_callees();
    for threshold in CALLEE_SIZES {
        if best.is_complete() && (best.size <= budget || threshold < SMALL_CALLEE) {
            break;
        }
        let count = policy.shared.len();
        policy.shared.extend(
            callee_sizes.iter().filter(|callee| callee.1 > threshold).map(|callee| callee.0),
        );
        if policy.shared.len() > count {
            let attempt = explore(ir, support, &policy, limit);
            callee_sizes = attempt.copied_callees();
            if !best.is_complete() || (attempt.is_complete() && attempt.size < best.size) {
                best = attempt;
            }
        }
    }
    if best.is_complete() && policy.shared.is_empty() && !best.callees.is_empty() {
        let limit = budget.min(best.size + UNROLLING_BUDGET);
        policy.versioned.extend(best.callees.keys());
        for unrolling in 1..=MAX_UNROLLING {
            policy.unrolling = unrolling;
            let unrolled = explore(ir, support, &policy, limit);
            if !unrolled.is_complete() || (unrolling > 1 && unrolled.frames.len() > MAX_FRAMES) {
                break;
            }
            best = unrolled;
        }
    }
    if best.is_complete() { install::install(best, ir) } else { plain(ir) }
}
