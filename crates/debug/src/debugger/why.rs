//! `why`: which statement last wrote a variable, under which calls, and from what values.
//!
//! The debugger replays up to now and notes each write. If there is none, it starts from twice as
//! many snapshots back. The note travels with the variables, so a write that another thread made to
//! its own copy, or that a `GO BACK` has undone, does not count. Then it visits the write to look
//! round, and comes back.

use super::{Debugger, State};
use crate::error::Error;
use crate::event::Event;
use crate::frames::Frame;
use crate::timeline::{Place, Writer};
use schrodie_check::Program;
use std::mem;

const LISTED_CALLS: usize = 12;

#[derive(Debug, PartialEq)]
pub struct Explanation {
    /// Such as `.7 (row) = 5`.
    pub subject: String,
    pub cause: Cause,
}

#[derive(Debug, PartialEq)]
pub enum Cause {
    Statement(Write),
    /// The user has set it, or a test's `with` has.
    User,
    Test,
    /// Nothing in the history has written it.
    Nothing {
        is_cut: bool,
    },
    Cancelled,
}

#[derive(Debug, PartialEq)]
pub struct Write {
    /// For [`Debugger::go_back_to`].
    pub clock: u64,
    /// 1 for the last statement that has run.
    pub statements_ago: u64,
    pub thread: u64,
    /// The statement, and then the calls that it was under.
    pub frames: Vec<Frame>,
    /// What it read, such as `.1 = 5`.
    pub sources: Vec<String>,
}

pub(super) struct Inquiry {
    subject: String,
    thread: u64,
    /// Where the program was, and is to be left.
    clock: u64,
    statements: u64,
    state: State,
    phase: Phase,
    pub is_cancelled: bool,
}

enum Phase {
    /// From the snapshot at `start`, which is `skipped` before the last.
    Scanning {
        start: u64,
        skipped: usize,
    },
    Visiting(u64),
    Returning(Cause),
}

impl Debugger<'_> {
    /// Starts to find out about a variable, a name or an element, as a thread sees it in one of its
    /// frames. [`Self::run`] gives the answer, and leaves the program where it is.
    pub fn explain(&mut self, text: &str, thread: u64, frame: usize) -> Result<(), Error> {
        if self.is_running() {
            return Err(Error::Busy);
        }
        let mut inspector = self.inspector_at(thread, frame);
        let place: Place = inspector.place(text).map_err(|error| match error {
            Error::NotAssignable => Error::NotAPlace,
            other => other,
        })?;
        let item = inspector.item_at(place);
        drop(inspector);
        let subject = format!("{} = {}", item.title(), item.value);

        let now = self.timeline.now;
        self.timeline.track(Some(place));
        self.timeline.restore_before(now.clock, 0);
        let phase = Phase::Scanning { start: self.timeline.now.clock, skipped: 0 };
        let state = mem::replace(&mut self.state, State::Stopped);
        let (clock, statements) = (now.clock, now.statements);
        let inquiry =
            Inquiry { subject, thread, clock, statements, state, phase, is_cancelled: false };
        self.state = State::Explaining(inquiry.into());
        Ok(())
    }

    pub(super) fn inquire(&mut self, limit: usize) -> Option<Event> {
        let State::Explaining(mut inquiry) = mem::replace(&mut self.state, State::Stopped) else {
            return None;
        };
        let goal = if let Phase::Visiting(clock) = inquiry.phase { clock } else { inquiry.clock };
        if inquiry.is_cancelled && matches!(inquiry.phase, Phase::Scanning { .. }) {
            inquiry.phase = self.go_home(&inquiry, Cause::Cancelled);
        } else if self.replay_to(goal, limit) {
            inquiry.phase = match inquiry.phase {
                Phase::Scanning { start, skipped } => self.after_scan(&inquiry, start, skipped),
                Phase::Visiting(clock) => {
                    let write = Write {
                        clock,
                        statements_ago: inquiry.statements - self.timeline.now.statements,
                        thread: self.thread(),
                        frames: self.frames(),
                        sources: self.inspector().sources(),
                    };
                    self.go_home(&inquiry, Cause::Statement(write))
                }
                Phase::Returning(cause) => {
                    self.state = inquiry.state;
                    self.reset_watchpoints();
                    return Some(Event::Explained(
                        Explanation { subject: inquiry.subject, cause }.into(),
                    ));
                }
            };
        }
        self.state = State::Explaining(inquiry);
        None
    }

    fn after_scan(&mut self, inquiry: &Inquiry, start: u64, skipped: usize) -> Phase {
        match self.timeline.last_writer(inquiry.thread) {
            Some(Writer::Statement(clock)) => {
                self.timeline.track(None);
                self.timeline.restore_before(clock + 1, 0);
                Phase::Visiting(clock)
            }
            Some(Writer::User) => self.go_home(inquiry, Cause::User),
            Some(Writer::Test) => self.go_home(inquiry, Cause::Test),
            None if self.timeline.reaches_before(start) => {
                let skipped = 2 * skipped + 1;
                self.timeline.restore_before(inquiry.clock, skipped);
                Phase::Scanning { start: self.timeline.now.clock, skipped }
            }
            None => self.go_home(inquiry, Cause::Nothing { is_cut: self.timeline.is_cut() }),
        }
    }

    fn go_home(&mut self, inquiry: &Inquiry, cause: Cause) -> Phase {
        self.timeline.track(None);
        self.timeline.restore_before(inquiry.clock + 1, 0);
        Phase::Returning(cause)
    }
}

impl Explanation {
    /// The first line of [`Self::lines`], without the statement that it leads up to.
    pub fn headline(&self, program: &Program) -> String {
        let subject = &self.subject;
        match &self.cause {
            Cause::Statement(Write { statements_ago, thread, .. }) => {
                let statements = if *statements_ago == 1 { "statement" } else { "statements" };
                let thread = if program.has_threads {
                    format!(" in thread {thread}")
                } else {
                    String::new()
                };
                format!("{subject} was written {statements_ago} {statements} ago{thread}, by")
            }
            Cause::User => format!("{subject} was set in the debugger."),
            Cause::Test => format!("{subject} was set by the test."),
            Cause::Nothing { is_cut: false } => {
                format!("{subject} has not been written since the start.")
            }
            Cause::Nothing { is_cut: true } => {
                format!("{subject} has not been written in the history that is kept.")
            }
            Cause::Cancelled => format!("The search for what wrote {subject} was stopped."),
        }
    }

    pub fn lines(&self, program: &Program) -> Vec<String> {
        let mut lines = vec![self.headline(program)];
        let Cause::Statement(Write { frames, sources, .. }) = &self.cause else { return lines };
        let place = |frame: &Frame| {
            let at = program.locate(frame.statement);
            format!("{}  {}", at.file_and_line(), at.text)
        };
        lines.extend(frames.first().map(|frame| format!("  {}", place(frame))));
        if !sources.is_empty() {
            lines.push(format!("  from {}", sources.join(", ")));
        }
        for pair in frames.windows(2).take(LISTED_CALLS) {
            lines.push(format!("  in {}, called at {}", pair[0].routine, place(&pair[1])));
        }
        if frames.len() > LISTED_CALLS + 1 {
            lines.push(format!("  and under {} older calls", frames.len() - LISTED_CALLS - 1));
        }
        lines
    }
}
