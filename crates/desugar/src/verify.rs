//! Checks what desugaring guarantees. It runs in test builds.

use schrodie_check::{Control, Op, Program};

/// What is left that should have been expanded, if anything.
pub(crate) fn leftover(program: &Program) -> Option<&'static str> {
    for (id, statement) in &program.statements {
        if let Op::Control(Control::Created { .. }) = statement.op {
            return Some("a created statement");
        }
        // In an expanded `WHILE`, one of its steps comes just before the right body.
        let is_before_body =
            program.alongside(id).is_some_and(|next| !program.statements[next].is_implied);
        if is_before_body && !statement.is_implied {
            return Some("a WHILE");
        }
    }
    (!program.overloaded_scalars().is_empty()).then_some("a slat")
}
