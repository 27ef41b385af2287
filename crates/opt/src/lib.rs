//! The optimizer: IR in, IR out, one file a pass.
//!
//! No pass changes a program's output, its errors, the statement that an error blames, or the
//! NEXT stack that it lists. No pass runs the program. Every analysis has a budget, past which it
//! gives plainer code.

mod algebra;
mod arithmetic;
mod builder;
mod checks;
mod dead_code;
mod if_conversion;
mod intrinsics;
mod jump_threading;
mod lookups;
mod peeling;
mod peephole;
mod propagate;
mod stack;
mod stashes;
mod tidy;

use schrodie_ir::{Finished, Ir};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Only what code generation needs.
    None,
    /// Everything, but the library runs from its source.
    NoIntrinsics,
    Full,
}

#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    pub run: fn(&mut Ir),
}

const INTRINSICS: Pass = Pass { name: "intrinsics", run: intrinsics::run };
const TIDY: Pass = Pass { name: "tidy", run: tidy::run };
const ALGEBRA: Pass = Pass { name: "algebra", run: algebra::run };
const STACK: Pass = Pass { name: "stack", run: stack::resolve };
const PLAIN_STACK: Pass = Pass { name: "plain_stack", run: stack::plain };
const STASHES: Pass = Pass { name: "stashes", run: stashes::run };
const PROPAGATE: Pass = Pass { name: "propagate", run: propagate::run };
const JUMP_THREADING: Pass = Pass { name: "jump_threading", run: jump_threading::run };
const IF_CONVERSION: Pass = Pass { name: "if_conversion", run: if_conversion::run };
const ARITHMETIC: Pass = Pass { name: "arithmetic", run: arithmetic::run };
const DIVISION: Pass = Pass { name: "division", run: arithmetic::shorten_divisions };
const SCALING: Pass = Pass { name: "scaling", run: arithmetic::shorten_scalings };
const LOOKUPS: Pass = Pass { name: "lookups", run: lookups::run };
const CHECKS: Pass = Pass { name: "checks", run: checks::run };
const PEELING: Pass = Pass { name: "peeling", run: peeling::run };
const DEAD_CODE: Pass = Pass { name: "dead_code", run: dead_code::run };
const DEMANDED_BITS: Pass = Pass { name: "demanded_bits", run: algebra::drop_undemanded_bits };

pub const PASSES: &[Pass] = &[
    DEMANDED_BITS,
    INTRINSICS,
    TIDY,
    ALGEBRA,
    STACK,
    PLAIN_STACK,
    STASHES,
    PROPAGATE,
    DEAD_CODE,
    JUMP_THREADING,
    IF_CONVERSION,
    ARITHMETIC,
    DIVISION,
    SCALING,
    LOOKUPS,
    CHECKS,
    PEELING,
];

#[rustfmt::skip]
const OPTIMIZING: &[Pass] = &[
    INTRINSICS,
    // The stack pass must see which counts a `RESUME` can have, and which `COME FROM` sites can fire.
    TIDY, ALGEBRA, JUMP_THREADING, STACK,
    // Inlining has put statements side by side, so the algebra finds more.
    TIDY, STASHES, PROPAGATE, CHECKS, DEAD_CODE, ALGEBRA,
    // These need the ordinary operators, and no stores but those that matter.
    TIDY, ARITHMETIC, JUMP_THREADING, PROPAGATE, CHECKS, DEAD_CODE, ARITHMETIC, DIVISION, SCALING,
    IF_CONVERSION, ALGEBRA, PROPAGATE, DEAD_CODE, DEMANDED_BITS, TIDY, LOOKUPS, PEELING,
];

/// Runs the passes of `level` on freshly lowered IR. Builds with debug assertions verify the IR
/// after every pass.
pub fn optimize(mut ir: Ir, level: Level) -> Finished {
    let passes = match level {
        Level::None => &[PLAIN_STACK, TIDY],
        Level::NoIntrinsics => &OPTIMIZING[1..],
        Level::Full => OPTIMIZING,
    };
    debug_assert_eq!(schrodie_ir::verify(&ir), Ok(()), "before the first pass");
    for pass in passes {
        (pass.run)(&mut ir);
        debug_assert_eq!(schrodie_ir::verify(&ir), Ok(()), "after {}", pass.name);
    }
    Finished::new(ir).expect("the passes keep the rules of the IR")
}

/// Rewrites mingles and selects as ordinary operators, and nothing else.
pub fn simplify_expressions(ir: &mut Ir) {
    algebra::run(ir);
}
