//! Running a program, and deciding before each statement whether to stop.

use crate::breakpoints::{BreakpointId, Breakpoints};
use crate::console::{CStreams, Console, InputKind};
use crate::error::Error;
use crate::event::{Event, Reason, Stop, Takeover};
use crate::frames::{Frame, current_statement, frames, threads};
use crate::inspector::Inspector;
use crate::watch::Watch;
use crate::watchpoints::{Change, Watchpoints};
use schrodie_check::{Control, Op, Program, StatementId};
use schrodie_desugar::Desugared;
use schrodie_interp::{Interpreter, Step};
use schrodie_runtime::{Failure, Settings};

/// How far a resumed program runs, if no breakpoint stops it sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Continue,
    /// Up to the program's first statement.
    ToEntry,
    StepIn,
    /// One statement, with all that it calls.
    StepOver,
    /// Until the newest entry has left the NEXT stack.
    StepOut,
}

/// Where a running program is to stop.
#[derive(Clone, Copy)]
enum Goal {
    End,
    Entry,
    /// At the next statement, in any thread.
    Statement,
    /// At the first statement of a thread with at most this many NEXT entries, or when it has ended.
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
}

pub struct Debugger<'a> {
    program: &'a Desugared,
    interpreter: Interpreter<'a>,
    console: Console,
    breakpoints: Breakpoints,
    watchpoints: Watchpoints,
    /// What a thread has changed in the turn that has just ended.
    changes: Vec<Change>,
    state: State,
    /// Whether the program has stopped before the current statement already, and so must run it
    /// before a step or a breakpoint can stop it again.
    has_stopped_here: bool,
    /// The statement that a `COME FROM` has just taken control from.
    taken_from: Option<StatementId>,
    /// The last of the user's statements to run, other than a comment.
    previous: StatementId,
}

impl<'a> Debugger<'a> {
    /// `program` must have no errors. Nothing runs until [`Self::resume`].
    pub fn new(program: &'a Desugared, settings: Settings) -> Self {
        let console = Console::default();
        Self {
            program,
            interpreter: Interpreter::new(program, console.clone(), settings),
            console,
            breakpoints: Breakpoints::default(),
            watchpoints: Watchpoints::default(),
            changes: Vec::new(),
            state: State::Stopped,
            has_stopped_here: false,
            taken_from: None,
            previous: Program::START,
        }
    }

    /// Lets imported C functions use the program's input and output.
    pub fn share_streams_with_c(&mut self, streams: Box<dyn CStreams>) {
        self.console.share_with_c(streams);
    }

    /// Stops before each of `statements` whenever `condition`, a watch expression, is not 0.
    /// It replaces any breakpoint with the same id.
    pub fn set_breakpoint(
        &mut self,
        id: BreakpointId,
        statements: &[StatementId],
        condition: Option<&str>,
    ) {
        let condition = match condition {
            Some(text) if !text.trim().is_empty() => {
                let at = statements.first().copied().unwrap_or(Program::START);
                Some(Watch::parse(text, self.program, at))
            }
            _ => None,
        };
        self.breakpoints.set(id, statements, condition);
    }

    /// Stops after each statement that changes the value of a watch expression.
    pub fn set_watchpoint(&mut self, id: BreakpointId, expression: &str) -> Result<(), Error> {
        let watch = Watch::parse(expression, self.program, self.current())?;
        let value = watch.value(self.program, &mut self.interpreter).ok();
        self.watchpoints.set(id, watch, value);
        Ok(())
    }

    /// Whether the text is a watch expression, though it need not have a value yet.
    pub fn check_expression(&self, text: &str) -> Result<(), Error> {
        Watch::parse(text, self.program, self.current()).map(drop)
    }

    /// The user's statement that is to run next, or the one that has failed.
    pub fn current(&self) -> StatementId {
        current_statement(self.program, &self.interpreter)
    }

    /// Removes a breakpoint or a watchpoint.
    pub fn remove_breakpoint(&mut self, id: BreakpointId) {
        self.breakpoints.remove(id);
        self.watchpoints.remove(id);
    }

    /// Sets a stopped program going. In any other state it does nothing.
    pub fn resume(&mut self, motion: Motion) {
        let (thread, depth) = (self.thread(), self.interpreter.stack().len());
        let goal = match motion {
            Motion::Continue => Goal::End,
            Motion::ToEntry => Goal::Entry,
            Motion::StepIn => Goal::Statement,
            Motion::StepOver => Goal::Depth { thread, depth },
            Motion::StepOut if depth == 0 => Goal::End,
            Motion::StepOut => Goal::Depth { thread, depth: depth - 1 },
        };
        if let State::Stopped | State::Waiting(_) = self.state {
            // What the user has set meanwhile is not the program's doing.
            self.watchpoints.update(self.program, &mut self.interpreter);
            self.state = State::Running(goal);
        }
    }

    /// Takes up the motion that a lack of input interrupted, if one did.
    pub fn resume_after_input(&mut self) {
        if let State::Waiting(goal) = self.state {
            self.state = State::Running(goal);
        }
    }

    /// Makes a running program stop as soon as it is outside the bundled library.
    pub fn pause(&mut self) {
        if let State::Running(_) = self.state {
            self.state = State::Running(Goal::Pause);
        }
    }

    /// Ends the program where it is.
    pub fn terminate(&mut self) {
        self.state = State::Ended;
    }

    pub fn is_running(&self) -> bool {
        matches!(self.state, State::Running(_))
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

    /// Runs at most `limit` statements of a running program, and fewer if they print much, so that
    /// the front end stays in control. An event says why the program runs no longer.
    pub fn run(&mut self, limit: usize) -> Option<Event> {
        const MUCH_OUTPUT: usize = 32 << 10;
        let State::Running(goal) = self.state else {
            return None;
        };
        for _ in 0..limit {
            if let Some(reason) = self.reason_to_stop(goal) {
                return Some(Event::Stopped(self.stop(reason, goal)));
            }
            self.has_stopped_here = false;
            self.taken_from = None;
            let current = self.interpreter.current();
            if !self.program.is_bundled(current) && !self.interpreter.is_at_comment() {
                self.previous = current;
            }
            match self.step() {
                Ok(Step::Moved) => {}
                Ok(Step::Taken { from }) => self.taken_from = Some(from),
                Ok(Step::Ended) => {
                    self.state = State::Ended;
                    return Some(Event::Ended);
                }
                Err(failure) => {
                    self.state = State::Failed(failure.clone());
                    return Some(Event::Failed(failure));
                }
            }
            if self.console.output_length() > MUCH_OUTPUT {
                break;
            }
        }
        None
    }

    /// Another thread has other variables, and to see those is no change.
    fn step(&mut self) -> Result<Step, Box<Failure>> {
        let thread = self.thread();
        let step = self.interpreter.step_in_thread()?;
        if self.interpreter.is_turn_over() {
            self.changes.extend(self.watchpoints.update(self.program, &mut self.interpreter));
        }
        self.interpreter.pass_turn();
        if self.thread() == thread {
            return Ok(step);
        }
        self.watchpoints.update(self.program, &mut self.interpreter);
        Ok(Step::Moved)
    }

    fn reason_to_stop(&mut self, goal: Goal) -> Option<Reason> {
        if !self.has_stopped_here && !self.program.is_bundled(self.interpreter.current()) {
            if let Some(reason) = self.watched_change() {
                return Some(reason);
            }
            if let Some(reason) = self.arrival_at(goal) {
                return Some(reason);
            }
            let hits = self.breakpoints.hits(self.program, &mut self.interpreter);
            if !hits.ids.is_empty() {
                let broken_condition = hits.broken_condition;
                return Some(Reason::Breakpoint { hit: hits.ids, broken_condition });
            }
        }
        self.missing_input().map(Reason::Input)
    }

    fn watched_change(&mut self) -> Option<Reason> {
        if self.interpreter.is_at_comment() {
            return None;
        }
        let mut changes = std::mem::take(&mut self.changes);
        changes.extend(self.watchpoints.update(self.program, &mut self.interpreter));
        (!changes.is_empty())
            .then(|| Reason::Watchpoint { changes, by: self.program.locate(self.previous).into() })
    }

    fn arrival_at(&self, goal: Goal) -> Option<Reason> {
        match goal {
            Goal::End => None,
            Goal::Pause => Some(Reason::Pause),
            _ if self.interpreter.is_at_comment() => None,
            Goal::Entry => Some(Reason::Entry),
            Goal::Statement => Some(Reason::Step),
            Goal::Depth { thread, depth } if thread == self.thread() => {
                (self.interpreter.stack().len() <= depth).then_some(Reason::Step)
            }
            Goal::Depth { thread, .. } => {
                self.threads().all(|other| other != thread).then_some(Reason::Step)
            }
        }
    }

    fn current_op(&self) -> &'a Op {
        &self.program.statements[self.interpreter.current()].op
    }

    fn is_abstained(&self) -> bool {
        self.interpreter.abstention(self.interpreter.current()) > 0
    }

    fn missing_input(&self) -> Option<InputKind> {
        if self.console.has_input_ended() || self.is_abstained() {
            return None;
        }
        self.console.missing_input(self.current_op(), self.interpreter.machine())
    }

    fn stop(&mut self, reason: Reason, goal: Goal) -> Stop {
        self.has_stopped_here = true;
        self.state = match (&reason, goal) {
            // Waiting has served as the pause, and the input should not bring on another.
            (Reason::Input(_), Goal::Pause) => State::Waiting(Goal::End),
            (Reason::Input(_), _) => State::Waiting(goal),
            _ => State::Stopped,
        };
        let takeover = self.taken_from.map(|from| Takeover {
            from: self.program.locate(from),
            span: self.program.statements[from].span,
            is_next_from: matches!(
                self.current_op(),
                Op::Control(Control::ComeFrom { pushes: true, .. })
            ),
        });
        Stop { reason, takeover }
    }

    pub fn add_input(&mut self, bytes: &[u8]) {
        self.console.add_input(bytes);
    }

    /// From now on, a program that reads beyond its input meets the end instead of waiting.
    pub fn end_input(&mut self) {
        self.console.end_input();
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
        self.console.take_output(is_final)
    }

    /// The same, for a front end that need not have text.
    pub fn take_output_bytes(&mut self) -> Vec<u8> {
        self.console.take_bytes()
    }

    /// The call stack, newest first.
    pub fn frames(&self) -> Vec<Frame> {
        self.frames_of(self.thread())
    }

    /// The same for any thread. One that has ended has none.
    pub fn frames_of(&self, thread: u64) -> Vec<Frame> {
        let found = threads(&self.interpreter).find(|other| other.number == thread);
        found.map(|thread| frames(self.program, &thread)).unwrap_or_default()
    }

    /// The number of the thread whose turn it is. The inspector shows its variables.
    pub fn thread(&self) -> u64 {
        self.interpreter.thread()
    }

    pub fn threads(&self) -> impl Iterator<Item = u64> {
        threads(&self.interpreter).map(|thread| thread.number)
    }

    pub fn inspector(&mut self) -> Inspector<'_, 'a> {
        Inspector::new(self.program, &mut self.interpreter)
    }
}
