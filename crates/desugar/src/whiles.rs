//! Expands each `WHILE` into a run of plainer statements, and renumbers the statements to suit.
//!
//! The order in which threads take turns is part of the language, and a turn is one statement. So
//! `DO a WHILE b` becomes a statement for each turn:
//!
//! ```text
//!  0  weave a thread at 9, and reinstate 12       the old thread
//!  1  idle, for three turns
//!  4  jump to 8, once                             abstained until `a` has finished
//!  5  idle
//!  6  b
//!  7  jump to 2
//!  8  GIVE UP
//!  9  idle, for two turns                         the new thread
//! 11  a
//! 12  REINSTATE 4, once                           abstained unless step 0 has run
//! ```
//!
//! The two threads signal through abstention counts, which all threads have in common anyway. A label
//! stays on `a`, so a `NEXT` to it runs `a` alone.

use cranelift_entity::{EntityRef, PrimaryMap};
use schrodie_check::{
    Control, Data, Op, Program, STEPS_OF_WHILE, Statement, StatementId, Target, Toggle, Trigger,
};
use std::mem;

const WEAVE: usize = 0;
const AGAIN: usize = 2;
const TEST: usize = 4;
const RIGHT: usize = 6;
const REPEAT: usize = 7;
const END: usize = 8;
const NEW_THREAD: usize = 9;
const LEFT: usize = 11;
const SIGNAL: usize = STEPS_OF_WHILE - 1;

/// Where each statement has moved to, by its old id.
type Moves = PrimaryMap<StatementId, StatementId>;

pub(crate) fn expand(program: &mut Program) {
    if !program.statements.values().any(|statement| statement.is_part) {
        return;
    }
    let mut moves = Moves::new();
    let mut old = mem::take(&mut program.statements).into_iter().map(|(_, it)| it).peekable();
    let statements = &mut program.statements;
    for (unit_id, unit) in &mut program.units {
        unit.range.start = statements.next_key();
        while let Some(statement) = old.next_if(|statement| statement.unit == unit_id) {
            let first = statements.next_key();
            if let Some(right) = old.next_if(|next| next.is_part) {
                moves.extend([step_id(first, LEFT), step_id(first, RIGHT)]);
                statements.extend(steps(first, statement, right));
            } else {
                moves.push(statements.push(statement));
            }
        }
        unit.range.end = statements.next_key();
    }
    renumber(program, &moves);
    program.build_indexes();
}

fn step_id(first: StatementId, step: usize) -> StatementId {
    StatementId::new(first.index() + step)
}

/// The statements for one `WHILE`, of which the first will have the id `first`.
fn steps(first: StatementId, left: Statement, right: Statement) -> Vec<Statement> {
    let at = |step| step_id(first, step);
    let mut steps = Vec::new();
    for step in 0..STEPS_OF_WHILE {
        let op = match step {
            WEAVE => Op::Control(Control::Weave { start: at(NEW_THREAD), armed: at(SIGNAL) }),
            TEST => Op::Control(Control::Jump(at(END))),
            REPEAT => Op::Control(Control::Jump(at(AGAIN))),
            END => Op::Control(Control::GiveUp),
            SIGNAL => Op::Control(Control::Reinstate(Target::Statement(at(TEST)))),
            _ => Op::Data(Data::Nothing),
        };
        let runs_once = matches!(step, TEST | SIGNAL);
        steps.push(Statement {
            is_part: true,
            is_implied: true,
            starts_abstained: runs_once,
            toggle: runs_once.then_some(Toggle::Abstain),
            ..Statement::plain(left.span, left.unit, op)
        });
    }
    steps[LEFT] = left;
    steps[RIGHT] = right;
    steps
}

/// Updates every reference to a statement that was written. The new steps have the right ids already.
fn renumber(program: &mut Program, moves: &Moves) {
    for statement in program.statements.values_mut().filter(|statement| !statement.is_implied) {
        if let Op::Control(control) = &mut statement.op {
            for target in targets_of(control) {
                *target = moves[*target];
            }
        }
    }
    for unit in program.units.values_mut() {
        for (_, callee) in &mut unit.created_callees {
            *callee = moves[*callee];
        }
    }
    for binding in program.imports.iter_mut().chain(&mut program.exports) {
        binding.call = moves[binding.call];
    }
    program.routines = program.routines.iter().map(|(&id, &it)| (moves[id], it)).collect();
    program.kernels = program.kernels.iter().map(|(&id, &it)| (moves[id], it)).collect();
}

/// There is no catch-all arm, so that a new operation cannot be overlooked.
fn targets_of(control: &mut Control) -> Vec<&mut StatementId> {
    match control {
        Control::Next(target)
        | Control::Jump(target)
        | Control::Abstain(_, Target::Statement(target))
        | Control::Reinstate(Target::Statement(target))
        | Control::ComeFrom { trigger: Trigger::Fixed(Target::Statement(target)), .. } => {
            vec![target]
        }
        Control::ThornNext(arms) => arms.iter_mut().map(|(_, target)| target).collect(),
        Control::Weave { start, armed } => vec![start, armed],
        Control::Abstain(..)
        | Control::Reinstate(_)
        | Control::ComeFrom { .. }
        | Control::Unparsable(_)
        | Control::Fail(..)
        | Control::Forget(_)
        | Control::Resume { .. }
        | Control::GiveUp
        | Control::TryAgain
        | Control::GoBack
        | Control::GoAhead
        | Control::Create { .. }
        | Control::Created { .. }
        | Control::CallCreated { .. } => Vec::new(),
    }
}
