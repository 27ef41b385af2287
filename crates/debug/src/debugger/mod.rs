//! A program under the user's control: its breakpoints, its input and output, and its state.

mod backward;
mod forward;
mod why;

pub use why::{Cause, Explanation, Write};

use crate::breakpoints::{BreakpointId, Breakpoints};
use crate::console::{CStreams, InputKind};
use crate::error::Error;
use crate::event::{Event, Notice, Reason};
use crate::frames::{Frame, current_statement, frames, threads};
use crate::inspector::{Inspector, Item, Parent};
use crate::timeline::{Edit, Place, Timeline};
use crate::watch::Watch;
use crate::watchpoints::{Change, Watchpoints};
use schrodie_check::{Program, StatementId};
use schrodie_desugar::Desugared;
use schrodie_runtime::{Failure, Settings};

/// How far a program runs, forward or back, if no breakpoint stops it sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Continue,
    /// Up to the program's first statement.
    ToEntry,
    StepIn,
    /// One statement, with all that it calls.
    StepOver,
    /// Until the newest entry is no longer on the NEXT stack.
    StepOut,
}

/// Where a running program is to stop.
#[derive(Clone, Copy)]
enum Goal {
    End,
    Entry,
    /// At the next statement, in any thread.
    Statement,
    /// At the next statement of a thread with at most this many NEXT entries.
    Depth {
        thread: u64,
        depth: usize,
    },
    Pause,
}

enum State {
    Stopped,
    Running(Goal),
    /// Stopped on the way to a goal, for lack of input.
    Waiting(Goal),
    Failed(Box<Failure>),
    Ended,
    /// Looking through the past for the last place to stop.
    Searching(backward::Search),
    /// Replaying up to this clock.
    Seeking(u64, Reason),
    Explaining(Box<why::Inquiry>),
}

pub struct Debugger<'a> {
    program: &'a Desugared,
    timeline: Timeline<'a>,
    breakpoints: Breakpoints,
    watchpoints: Watchpoints,
    /// What a thread has changed in the turn that has just ended.
    changes: Vec<Change>,
    state: State,
    /// Whether the program has stopped before the current statement already, and so must run it
    /// before a step or a breakpoint can stop it again.
    has_stopped_here: bool,
    /// A thread that was told to step while it waited, and that has not had its turn yet.
    awaited_thread: Option<u64>,
}

impl<'a> Debugger<'a> {
    /// `program` must have no errors. Nothing runs until [`Self::resume`]. Going back may take up to
    /// `history_bytes` of memory.
    pub fn new(program: &'a Desugared, settings: Settings, history_bytes: u64) -> Self {
        Self {
            program,
            timeline: Timeline::new(program, settings, history_bytes),
            breakpoints: Breakpoints::default(),
            watchpoints: Watchpoints::default(),
            changes: Vec::new(),
            state: State::Stopped,
            has_stopped_here: false,
            awaited_thread: None,
        }
    }

    /// Takes snapshots this often, whatever they cost. With it, a test's short run has many.
    pub fn snapshot_every(&mut self, steps: u64) {
        self.timeline.snapshot_every(steps);
    }

    /// Lets imported C functions use the program's input and output.
    pub fn share_streams_with_c(&mut self, streams: Box<dyn CStreams>) {
        self.timeline.console.share_with_c(streams);
    }

    /// Stops before each of `statements` whenever `condition`, a watch expression, is not 0.
    /// It replaces any breakpoint with the same id.
    pub fn set_breakpoint(
        &mut self,
        id: BreakpointId,
        statements: &[StatementId],
        condition: Option<&str>,
    ) {
        let at = statements.first().copied().unwrap_or(Program::START);
        let condition = condition.filter(|text| !text.trim().is_empty());
        self.breakpoints.set(
            id,
            statements,
            condition.map(|text| Watch::parse(text, self.program, at)),
        );
    }

    /// Stops at each statement that changes the value of a watch expression, or an array.
    pub fn set_watchpoint(&mut self, id: BreakpointId, expression: &str) -> Result<(), Error> {
        let variable = self.inspector().variable_named(expression);
        match variable.filter(|&id| self.program.variables[id].kind.is_array()) {
            Some(array) => self.watchpoints.set_on_array(id, array),
            None => {
                self.watchpoints.set(id, Watch::parse(expression, self.program, self.current())?)
            }
        }
        Ok(())
    }

    /// Whether the text is a watch expression, though it need not have a value yet.
    pub fn check_expression(&self, text: &str) -> Result<(), Error> {
        Watch::parse(text, self.program, self.current()).map(drop)
    }

    /// Removes a breakpoint or a watchpoint.
    pub fn remove_breakpoint(&mut self, id: BreakpointId) {
        self.breakpoints.remove(id);
        self.watchpoints.remove(id);
    }

    /// Takes at most `limit` steps of a running program, and fewer if they print much, so that the
    /// front end stays in control. An event says why the program runs no longer.
    pub fn run(&mut self, limit: usize) -> Option<Event> {
        match self.state {
            State::Running(goal) => self.run_forward(goal, limit),
            State::Searching(_) => self.search(limit),
            State::Seeking(..) => self.seek(limit),
            State::Explaining(_) => self.inquire(limit),
            _ => None,
        }
    }

    /// Makes a running program stop as soon as it is outside the bundled library.
    pub fn pause(&mut self) {
        match &mut self.state {
            State::Running(goal) => *goal = Goal::Pause,
            State::Searching(search) => search.pause(),
            State::Explaining(inquiry) => inquiry.is_cancelled = true,
            _ => {}
        }
    }

    /// Ends the program where it is.
    pub fn terminate(&mut self) {
        self.state = State::Ended;
    }

    /// Whether [`Self::run`] has anything to do.
    pub fn is_running(&self) -> bool {
        !matches!(self.state, State::Stopped | State::Waiting(_) | State::Failed(_) | State::Ended)
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.state, State::Ended)
    }

    /// The run-time error that the program is stopped at.
    pub fn failure(&self) -> Option<&Failure> {
        match &self.state {
            State::Failed(failure) => Some(failure),
            _ => None,
        }
    }

    /// What has happened to the history since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.timeline.notices)
    }

    /// How many of the user's statements have run so far.
    pub fn statements_run(&self) -> u64 {
        self.timeline.now.statements
    }

    pub fn add_input(&mut self, bytes: &[u8]) {
        self.timeline.console.add_input(bytes);
    }

    /// From now on, a program that reads beyond its input meets the end instead of waiting.
    pub fn end_input(&mut self) {
        self.timeline.console.end_input();
    }

    /// What the program has stopped for and still lacks.
    pub fn awaited_input(&self) -> Option<InputKind> {
        match self.state {
            State::Waiting(_) => self.missing_input(),
            _ => None,
        }
    }

    /// What the program has printed since the last call.
    pub fn take_output(&mut self) -> String {
        let is_final = matches!(self.state, State::Failed(_) | State::Ended);
        self.timeline.console.take_output(is_final)
    }

    /// The same, for a front end that need not have text.
    pub fn take_output_bytes(&mut self) -> Vec<u8> {
        self.timeline.console.take_bytes()
    }

    /// The user's statement that is to run next, or the one that has failed.
    pub fn current(&self) -> StatementId {
        current_statement(self.program, &self.timeline.interpreter, self.thread())
    }

    /// The call stack, newest first.
    pub fn frames(&self) -> Vec<Frame> {
        self.frames_of(self.thread())
    }

    /// The same for any thread. One that has ended has none.
    pub fn frames_of(&self, thread: u64) -> Vec<Frame> {
        let found = threads(&self.timeline.interpreter).find(|other| other.number == thread);
        found.map(|thread| frames(self.program, &thread)).unwrap_or_default()
    }

    /// The number of the thread whose turn it is.
    pub fn thread(&self) -> u64 {
        self.timeline.interpreter.thread()
    }

    /// In the order of their turns.
    pub fn threads(&self) -> impl Iterator<Item = u64> {
        threads(&self.timeline.interpreter).map(|thread| thread.number)
    }

    pub fn inspector(&mut self) -> Inspector<'_, 'a> {
        self.inspector_at(self.thread(), 0)
    }

    /// Shows the variables of any thread, with the names that hold in one of its frames.
    pub fn inspector_at(&mut self, thread: u64, frame: usize) -> Inspector<'_, 'a> {
        let at = match frame {
            0 => current_statement(self.program, &self.timeline.interpreter, thread),
            _ => self.frames_of(thread).get(frame).map_or(self.current(), |frame| frame.statement),
        };
        Inspector::new(self.program, &mut self.timeline.interpreter, thread, at)
    }

    /// Gives the item called `name` the value of an expression, even if its variable is ignored.
    pub fn assign(
        &mut self,
        thread: u64,
        parent: Parent,
        name: &str,
        expression: &str,
    ) -> Result<u64, Error> {
        let place = self.inspector_at(thread, 0).place_under(parent, name)?;
        self.store(thread, place, expression)
    }

    /// The same for a scalar or an element as a program writes it, such as `,1 SUB .2`. Returns it
    /// with its subscripts worked out.
    pub fn set(&mut self, text: &str, expression: &str) -> Result<Item, Error> {
        let place = self.inspector().place(text)?;
        self.store(self.thread(), place, expression)?;
        Ok(self.inspector().item_at(place))
    }

    fn store(&mut self, thread: u64, place: Place, expression: &str) -> Result<u64, Error> {
        if matches!(self.state, State::Searching(_) | State::Seeking(..) | State::Explaining(_)) {
            return Err(Error::Busy);
        }
        let value = self.inspector_at(thread, 0).number_for(place, expression)?;
        self.timeline.edit(Edit { thread, place, value });
        Ok(value)
    }
}
