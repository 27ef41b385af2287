//! Running a program, and deciding before each statement whether to stop.

use super::{Debugger, Goal, Motion, State};
use crate::console::InputKind;
use crate::event::{Event, Reason, Stop, Takeover};
use crate::upcoming::upcoming;
use schrodie_interp::Step;
use schrodie_runtime::Failure;
use std::mem;

impl Debugger<'_> {
    /// Sets a stopped program going. In any other state it does nothing.
    pub fn resume(&mut self, motion: Motion) {
        self.resume_thread(motion, self.thread());
    }

    /// The same, where a step is of this thread. The others take their turns meanwhile.
    pub fn resume_thread(&mut self, motion: Motion, thread: u64) {
        if let State::Stopped | State::Waiting(_) = self.state {
            let goal = self.goal_of(motion, thread);
            let is_step = matches!(goal, Goal::Depth { .. });
            self.awaited_thread = Some(thread).filter(|_| is_step && thread != self.thread());
            // What the user has set meanwhile is not the program's doing.
            self.reset_watchpoints();
            self.state = State::Running(goal);
        }
    }

    pub(super) fn goal_of(&self, motion: Motion, thread: u64) -> Goal {
        let depth = self.frames_of(thread).len().saturating_sub(1);
        match motion {
            Motion::Continue => Goal::End,
            Motion::ToEntry => Goal::Entry,
            Motion::StepIn if thread == self.thread() => Goal::Statement,
            Motion::StepIn => Goal::Depth { thread, depth: usize::MAX },
            Motion::StepOver => Goal::Depth { thread, depth },
            Motion::StepOut if depth == 0 => Goal::End,
            Motion::StepOut => Goal::Depth { thread, depth: depth - 1 },
        }
    }

    /// Takes up the motion that a lack of input interrupted, if one did.
    pub fn resume_after_input(&mut self) {
        if let State::Waiting(goal) = self.state {
            self.state = State::Running(goal);
        }
    }

    pub(super) fn run_forward(&mut self, goal: Goal, limit: usize) -> Option<Event> {
        const MUCH_OUTPUT: usize = 32 << 10;
        let looks_at_each = !matches!(goal, Goal::End) || !self.watchpoints.is_empty();
        let mut left = limit as u64;
        while left > 0 {
            if !looks_at_each && !self.program.has_threads {
                let (count, result) =
                    self.timeline.sprint(left - 1, |id| self.breakpoints.is_at(id));
                self.has_stopped_here &= count == 0;
                left -= count;
                if let Some(event) = self.ending(result) {
                    return Some(event);
                }
            }
            left -= 1;
            let has_io = self.timeline.kind().has_io;
            if (looks_at_each
                || has_io
                || self.breakpoints.is_at(self.timeline.interpreter.current()))
                && let Some(reason) = self.reason_to_stop(goal)
            {
                self.state = match (&reason, goal) {
                    // Waiting has served as the pause, and the input should not bring on another.
                    (Reason::Input(_), Goal::Pause) => State::Waiting(Goal::End),
                    (Reason::Input(_), _) => State::Waiting(goal),
                    _ => State::Stopped,
                };
                return Some(self.stop(reason));
            }
            self.has_stopped_here = false;
            let result = self.step();
            if let Some(event) = self.ending(result) {
                return Some(event);
            }
            if has_io && self.timeline.console.output_length() > MUCH_OUTPUT {
                break;
            }
        }
        None
    }

    /// The event, if a step has ended the program or failed.
    #[inline]
    fn ending(&mut self, result: Result<Step, Box<Failure>>) -> Option<Event> {
        let (state, event) = match result {
            Ok(Step::Ended) => (State::Ended, Event::Ended),
            Ok(_) => return None,
            Err(failure) => (State::Failed(failure.clone()), Event::Failed(failure)),
        };
        self.state = state;
        Some(event)
    }

    #[inline]
    pub(super) fn step(&mut self) -> Result<Step, Box<Failure>> {
        if self.program.has_threads {
            self.step_among_threads()
        } else {
            self.timeline.step(|_| {})
        }
    }

    /// Another thread has other variables, and to see those is no change.
    fn step_among_threads(&mut self) -> Result<Step, Box<Failure>> {
        let thread = self.thread();
        if self.timeline.is_at_statement() {
            self.awaited_thread.take_if(|&mut awaited| awaited == thread);
        }
        let step = self.timeline.step(|interpreter| {
            if interpreter.is_turn_over() {
                self.changes.extend(self.watchpoints.update(self.program, interpreter));
            }
        })?;
        if self.thread() != thread {
            self.watchpoints.reset(self.program, &mut self.timeline.interpreter);
        }
        Ok(step)
    }

    pub(super) fn reset_watchpoints(&mut self) {
        self.changes.clear();
        self.watchpoints.reset(self.program, &mut self.timeline.interpreter);
    }

    fn reason_to_stop(&mut self, goal: Goal) -> Option<Reason> {
        if !self.has_stopped_here && self.timeline.kind().is_users {
            let reason = self.timeline.is_at_statement().then(|| self.watched_change()).flatten();
            let reason = reason.or_else(|| self.arrival_at(goal)).or_else(|| self.breakpoint());
            if reason.is_some() {
                return reason;
            }
        }
        self.missing_input().map(Reason::Input)
    }

    pub(super) fn breakpoint(&mut self) -> Option<Reason> {
        let hits = self.breakpoints.hits(self.program, &mut self.timeline.interpreter)?;
        Some(Reason::Breakpoint { hit: hits.ids, broken_condition: hits.broken_condition })
    }

    pub(super) fn watched_change(&mut self) -> Option<Reason> {
        if self.watchpoints.is_empty() {
            return None;
        }
        let mut changes = mem::take(&mut self.changes);
        changes.extend(self.watchpoints.update(self.program, &mut self.timeline.interpreter));
        let (_, by) = self.timeline.now.latest.filter(|_| !changes.is_empty())?;
        Some(Reason::Watchpoint { changes, by: self.program.locate(by).into() })
    }

    fn arrival_at(&self, goal: Goal) -> Option<Reason> {
        match goal {
            Goal::Pause => Some(Reason::Pause),
            _ if !self.timeline.is_at_statement() => None,
            Goal::Entry => Some(Reason::Entry),
            Goal::Depth { thread, .. } if thread != self.thread() => {
                self.threads().all(|other| other != thread).then_some(Reason::Step)
            }
            _ => (self.awaited_thread.is_none() && self.is_step_to(goal)).then_some(Reason::Step),
        }
    }

    /// Whether a step toward this goal may end at the current statement.
    pub(super) fn is_step_to(&self, goal: Goal) -> bool {
        match goal {
            Goal::Statement => true,
            Goal::Depth { thread, depth } => {
                // A test's own call of a routine is no frame.
                let stack = self.timeline.interpreter.stack();
                let hidden = stack.first().is_some_and(|entry| self.program.is_bundled(entry.site));
                thread == self.thread() && stack.len() - usize::from(hidden) <= depth
            }
            Goal::End | Goal::Entry | Goal::Pause => false,
        }
    }

    pub(super) fn missing_input(&self) -> Option<InputKind> {
        let (interpreter, console) = (&self.timeline.interpreter, &self.timeline.console);
        let current = interpreter.current();
        if !self.timeline.kind().has_io
            || console.has_input_ended()
            || interpreter.abstention(current) > 0
        {
            return None;
        }
        console.missing_input(&self.program.statements[current].op, interpreter.machine())
    }

    pub(super) fn stop(&mut self, reason: Reason) -> Event {
        self.has_stopped_here = true;
        let current = &self.program.statements[self.timeline.interpreter.current()];
        let takeover = self.timeline.now.taken_from.map(|from| Takeover {
            from: self.program.locate(from),
            span: self.program.statements[from].span,
            is_next_from: current.is_next_from(),
        });
        let upcoming = upcoming(self.program, &mut self.timeline.interpreter);
        Event::Stopped(Box::new(Stop { reason, takeover, upcoming }))
    }
}
