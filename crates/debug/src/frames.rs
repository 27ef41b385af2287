//! The NEXT stack as a call stack.

use schrodie_check::{Control, Op, Program, StatementId};
use schrodie_interp::{Interpreter, ThreadView};
use schrodie_syntax::Label;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The statement to run next in the newest frame, and the call in each of the others.
    pub statement: StatementId,
    pub routine: FrameName,
}

/// INTERCAL declares no routines, so a frame is named after the call that made it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FrameName {
    Main,
    Labelled(Label),
    ThornNext,
    NextFrom,
    Created,
}

impl fmt::Display for FrameName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Main => f.write_str("main"),
            Self::Labelled(label) => label.fmt(f),
            Self::ThornNext => f.write_str("thorn NEXT"),
            Self::Created => f.write_str("created statement"),
            Self::NextFrom => f.write_str("NEXT FROM"),
        }
    }
}

/// The user's statement that is to run next, or that has called the library.
pub(crate) fn current_statement(
    program: &Program,
    interpreter: &Interpreter,
    thread: u64,
) -> StatementId {
    let thread = threads(interpreter).find(|other| other.number == thread);
    let calls = thread.iter().flat_map(|thread| thread.stack.iter().rev().map(|entry| entry.site));
    let mut statements = thread.iter().map(|thread| thread.next).chain(calls);
    statements.find(|&id| !program.is_bundled(id)).unwrap_or(Program::START)
}

/// In the order of their turns, from the one that is running.
pub(crate) fn threads<'a>(interpreter: &'a Interpreter) -> impl Iterator<Item = ThreadView<'a>> {
    let running = ThreadView {
        number: interpreter.thread(),
        next: interpreter.current(),
        stack: interpreter.stack(),
    };
    [running].into_iter().chain(interpreter.waiting_threads())
}

/// Newest first, and without the bundled library's own.
pub(crate) fn frames(program: &Program, thread: &ThreadView) -> Vec<Frame> {
    let mut frames = Vec::new();
    let mut routine = FrameName::Main;
    let calls = thread.stack.iter().map(|entry| entry.site);
    for statement in calls.chain([thread.next]) {
        if !program.is_bundled(statement) {
            frames.push(Frame { statement, routine });
        }
        // A test's call has no frame, but it names the next.
        if !program.is_bundled(statement) || frames.is_empty() {
            routine = called_by(program, statement);
        }
    }
    frames.reverse();
    frames
}

fn called_by(program: &Program, call: StatementId) -> FrameName {
    match program.statements[call].op {
        Op::Control(Control::Next(callee))
            if let Some(label) = program.statements[callee].label =>
        {
            FrameName::Labelled(label)
        }
        Op::Control(Control::ThornNext(_)) => FrameName::ThornNext,
        Op::Control(Control::CallCreated { .. }) => FrameName::Created,
        // Any other statement is on the stack because a `NEXT FROM` took control from it.
        _ => FrameName::NextFrom,
    }
}
