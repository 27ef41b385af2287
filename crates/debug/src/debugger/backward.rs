//! Running a program backwards.
//!
//! The place to stop is the last one before now that would have stopped a forward run. To find it,
//! the debugger replays the window from the last snapshot up to now, and notes each such place. If
//! there is none, it tries the window before. Then it replays once more, up to the place.

use super::{Debugger, Goal, Motion, State};
use crate::error::Error;
use crate::event::{Event, Reason};
use std::mem;

pub(super) struct Search {
    goal: Goal,
    /// The clocks of the window that is being replayed.
    start: u64,
    end: u64,
    found: Option<(u64, Reason)>,
    /// The earliest statement so far.
    earliest: Option<u64>,
}

impl Search {
    pub fn pause(&mut self) {
        self.goal = Goal::Pause;
    }
}

impl Debugger<'_> {
    /// Sets a program going backwards. It may have failed or ended, but must not be running.
    pub fn reverse(&mut self, motion: Motion) -> Result<(), Error> {
        self.reverse_thread(motion, self.thread())
    }

    /// The same, where a step is of this thread.
    pub fn reverse_thread(&mut self, motion: Motion, thread: u64) -> Result<(), Error> {
        if self.is_running() {
            return Err(Error::Busy);
        }
        let goal = self.goal_of(motion, thread);
        let end = self.timeline.now.clock;
        if self.timeline.now.statements == 0 || !self.timeline.restore_before(end, 0) {
            return Err(Error::NoPast { is_cut: self.timeline.is_cut() });
        }
        self.reset_watchpoints();
        let start = self.timeline.now.clock;
        self.state = State::Searching(Search { goal, start, end, found: None, earliest: None });
        Ok(())
    }

    /// Goes to a clock that [`Self::explain`] has given.
    pub fn go_back_to(&mut self, clock: u64) -> Result<(), Error> {
        if self.is_running() {
            return Err(Error::Busy);
        }
        if clock > self.timeline.now.clock || !self.timeline.restore_before(clock + 1, 0) {
            return Err(Error::NoPast { is_cut: self.timeline.is_cut() });
        }
        self.state = State::Seeking(clock, Reason::Step);
        Ok(())
    }

    pub(super) fn search(&mut self, limit: usize) -> Option<Event> {
        let State::Searching(mut search) = mem::replace(&mut self.state, State::Stopped) else {
            return None;
        };
        for _ in 0..limit {
            let clock = self.timeline.now.clock;
            let is_at_statement = self.timeline.is_at_statement();
            // Going back, a watchpoint stops before the statement that made the change.
            if (is_at_statement || clock == search.end)
                && let Some(reason) = self.watched_change()
            {
                search.found = self.timeline.now.latest.map(|(clock, _)| (clock, reason));
            }
            if clock == search.end {
                self.leave_window(search);
                return None;
            }
            if is_at_statement {
                search.earliest =
                    Some(search.earliest.map_or(clock, |earliest| earliest.min(clock)));
            }
            if is_at_statement && self.is_step_to(search.goal) {
                search.found = Some((clock, Reason::Step));
            } else if let Some(reason) = self.breakpoint() {
                search.found = Some((clock, reason));
            }
            // Only the window's last step can fail or end, and then the clock says so.
            let _ = self.step();
        }
        self.state = State::Searching(search);
        None
    }

    fn leave_window(&mut self, search: Search) {
        let Search { goal, start, end, found, earliest } = search;
        let is_paused = matches!(goal, Goal::Pause) && earliest.is_some();
        if found.is_none() && !is_paused && self.timeline.restore_before(start, 0) {
            self.reset_watchpoints();
            self.state = State::Searching(Search {
                goal,
                start: self.timeline.now.clock,
                end: start,
                found,
                earliest,
            });
            return;
        }
        let last_resort = if is_paused {
            Reason::Pause
        } else {
            Reason::Beginning { is_cut: self.timeline.is_cut() }
        };
        let (clock, reason) = found.unwrap_or((earliest.unwrap_or(end), last_resort));
        self.timeline.restore_before(clock + 1, 0);
        self.state = State::Seeking(clock, reason);
    }

    pub(super) fn seek(&mut self, limit: usize) -> Option<Event> {
        let State::Seeking(clock, _) = self.state else { return None };
        if !self.replay_to(clock, limit) {
            return None;
        }
        let State::Seeking(_, reason) = mem::replace(&mut self.state, State::Stopped) else {
            return None;
        };
        Some(self.stop(reason))
    }

    /// Takes at most `limit` steps toward a clock, and says whether it is there.
    pub(super) fn replay_to(&mut self, clock: u64, limit: usize) -> bool {
        for _ in 0..(clock - self.timeline.now.clock).min(limit as u64) {
            let _ = self.timeline.step(|_| {});
        }
        // Nobody has been reading the journal, which a watchpoint on an array keeps.
        self.timeline.interpreter.take_journal();
        self.timeline.now.clock == clock
    }
}
