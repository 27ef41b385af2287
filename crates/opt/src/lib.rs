//! The optimizer: IR in, IR out, one file a pass.
//!
//! No pass changes a program's output, its errors, the statement that an error blames, or the
//! NEXT stack that it lists. No pass runs the program. Every analysis has a budget, past which it
//! gives plainer code.

mod algebra;
mod arithmetic;
mod bdd;
mod builder;
mod checks;
mod contents;
mod dead_code;
mod if_conversion;
mod intrinsics;
mod jump_threading;
mod locals;
mod lookups;
mod loops;
mod packing;
mod peephole;
mod propagate;
mod scheduling;
mod stack;
mod stashes;
mod tidy;
mod value_numbering;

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
const LOCALS: Pass = Pass { name: "locals", run: locals::run };
const PACKING: Pass = Pass { name: "packing", run: packing::run };
const SCHEDULING: Pass = Pass { name: "scheduling", run: scheduling::run };
const PROPAGATE: Pass = Pass { name: "propagate", run: propagate::run };
const JUMP_THREADING: Pass = Pass { name: "jump_threading", run: jump_threading::run };
const IF_CONVERSION: Pass = Pass { name: "if_conversion", run: if_conversion::run };
const ARITHMETIC: Pass = Pass { name: "arithmetic", run: arithmetic::run };
const DIVISION: Pass = Pass { name: "division", run: arithmetic::shorten_divisions };
const SCALING: Pass = Pass { name: "scaling", run: arithmetic::shorten_scalings };
const LOOKUPS: Pass = Pass { name: "lookups", run: lookups::run };
const CHECKS: Pass = Pass { name: "checks", run: checks::run };
const VALUE_NUMBERING: Pass = Pass { name: "value_numbering", run: value_numbering::run };
const ROTATION: Pass = Pass { name: "rotation", run: loops::rotation::run };
const VERSIONS: Pass = Pass { name: "versions", run: loops::versions::run };
const FORWARDING: Pass = Pass { name: "forwarding", run: loops::forwarding::run };
const HOISTING: Pass = Pass { name: "hoisting", run: loops::hoisting::run };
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
    LOCALS,
    PACKING,
    PROPAGATE,
    DEAD_CODE,
    JUMP_THREADING,
    IF_CONVERSION,
    ARITHMETIC,
    DIVISION,
    SCALING,
    LOOKUPS,
    CHECKS,
    VALUE_NUMBERING,
    ROTATION,
    VERSIONS,
    FORWARDING,
    HOISTING,
    SCHEDULING,
];

#[rustfmt::skip]
const OPTIMIZING: &[Pass] = &[
    INTRINSICS,
    // The stack pass must see which counts a `RESUME` can have, and which `COME FROM` sites can fire.
    TIDY, ALGEBRA, JUMP_THREADING, STACK,
    // Inlining has put statements side by side, so the algebra finds more.
    TIDY, STASHES, LOCALS, PROPAGATE, CHECKS, DEAD_CODE, ALGEBRA,
    // These need the ordinary operators, and no stores but those that matter.
    TIDY, ARITHMETIC, JUMP_THREADING, PROPAGATE, CHECKS, DEAD_CODE, ARITHMETIC, DIVISION, SCALING,
    IF_CONVERSION, ALGEBRA, VALUE_NUMBERING, PROPAGATE, DEAD_CODE, TIDY,
    // What is left is ordinary code, so these are the passes of any compiler.
    ROTATION, VERSIONS, PROPAGATE, DEAD_CODE, TIDY, IF_CONVERSION, ALGEBRA, PACKING, FORWARDING, HOISTING,
    DEMANDED_BITS, DEAD_CODE, LOOKUPS, SCHEDULING,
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
    // The second round joins the shifts that the first leaves round a constant's bits.
    algebra::run(ir);
    algebra::run(ir);
}
