//! `WHILE` as a run of plainer statements, and whether a program needs threads at all.
//!
//! The order of turns is part of the language, so `DO a WHILE b` becomes a statement for each turn:
//!
//! ```text
//!  0  weave a thread at 9, and reinstate 12       the old thread
//!  1  idle, for three turns
//!  4  jump to 8, once                             abstained until "stop" is set
//!  5  idle
//!  6  b
//!  7  jump to 2
//!  8  GIVE UP
//!  9  idle, for two turns                         the new thread
//! 11  a
//! 12  REINSTATE 4, once                           abstained unless "armed"
//! ```
//!
//! The two flags are abstention counts, which all threads have in common anyway.

use crate::units::Trees;
use crate::{Control, Data, Op, Options, Program, Statement, StatementId, Target, Toggle, Unit};
use schrodie_syntax::ast::{self, Body};
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode};

const TEST: u8 = 4;
const RIGHT: u8 = 6;
const REPEAT: u8 = 7;
const END: u8 = 8;
const LEFT: u8 = 11;
const SETTLE: u8 = 12;

/// Adds a statement's tree, or those of all its steps if it has a `WHILE`.
pub(crate) fn push_expanded(trees: &mut Trees, tree: ast::Statement) {
    let (Some(right), Some(word)) = (&tree.alongside, tree.identifier) else {
        trees.push(tree);
        return;
    };
    for step in 0..=SETTLE {
        trees.push(match step {
            LEFT => tree.clone(),
            RIGHT => (**right).clone(),
            _ => ast::Statement::part(tree.span, word, Body::Implied(step), tree.body_span),
        });
    }
}

/// Makes the statement at `id` do this step of its `WHILE`.
pub(crate) fn imply(statement: &mut Statement, id: StatementId, step: u8) {
    let at = |other: u8| StatementId::from_u32(id.as_u32() - u32::from(step) + u32::from(other));
    statement.is_implied = true;
    statement.op = match step {
        0 => Op::Control(Control::Weave { start: at(END + 1), armed: at(SETTLE) }),
        TEST => Op::Control(Control::Jump(at(END))),
        REPEAT => Op::Control(Control::Jump(at(2))),
        END => Op::Control(Control::GiveUp),
        SETTLE => Op::Control(Control::Reinstate(Target::Statement(at(TEST)))),
        _ => Op::Data(Data::Nothing),
    };
    if let TEST | SETTLE = step {
        statement.starts_abstained = true;
        statement.toggle = Some(Toggle::Abstain);
    }
}

/// Sets [`Program::has_threads`]. A program that does not use the option compiles as without it.
pub(crate) fn settle(program: &mut Program, options: &Options, errors: &mut Vec<Diagnostic>) {
    let has_rival_takers = |unit: &Unit| {
        let is_taken = |id| program.statements[id].static_taker.is_some();
        unit.dynamic_takers.len() + usize::from(unit.statements().any(is_taken)) > 1
    };
    let uses_threads = |statement: &Statement| {
        use Control::{GoAhead, GoBack, Weave};
        statement.maybe || matches!(statement.op, Op::Control(GoBack | GoAhead | Weave { .. }))
    };
    program.has_threads = options.threads
        && (!program.earlier_takers.is_empty()
            || program.units.values().any(has_rival_takers)
            || program.statements.values().any(uses_threads));

    let main = &program.units[Program::MAIN_UNIT];
    let refusal = if options.threads && main.dialect == Dialect::Schrodie && !main.files.is_empty()
    {
        let threads = options.interface.words_for(schrodie_runtime::Switch::Threads);
        format!("{threads} is for classic INTERCAL, but this program is SCHRODIE")
    } else if program.has_threads && !options.exports.is_empty() {
        "a library for C cannot have threads or backtracking".into()
    } else {
        return;
    };
    errors.push(Diagnostic::error(ErrorCode::NotCovered).note(refusal));
}
