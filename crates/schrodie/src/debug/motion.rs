//! The commands that run the program, and what is said when it stops.

use super::terminal::Line;
use super::{Reply, Shell};
use crate::stdio;
use schrodie_debug::{Cause, Event, InputKind, Motion, Reason, Stop};
use std::io;
use std::num::NonZeroU64;

/// How many statements run between two looks for Ctrl-C.
const STEPS_PER_SLICE: usize = 5_000;

fn step_count(text: &str) -> Reply<u64> {
    match text.parse() {
        Ok(count) => Ok(NonZeroU64::get(count)),
        Err(_) if text.is_empty() => Ok(1),
        Err(_) => Err(format!("`{text}` is not a number of steps").into()),
    }
}

impl Shell<'_> {
    pub(super) fn restart(&mut self, motion: Motion) -> Reply {
        if self.has_started {
            self.debugger = self.launch.debugger();
            for (&id, breakpoint) in &self.breakpoints {
                breakpoint.install(id, &mut self.debugger)?;
            }
        }
        self.travel(motion);
        Ok(())
    }

    /// Makes a motion `count` times, unless something else stops the program first.
    pub(super) fn advance(&mut self, motion: Motion, count: &str) -> Reply {
        let count = step_count(count)?;
        self.require_more_to_run()?;
        for _ in 0..count {
            if !self.travel(motion) {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Reply {
        self.require_more_to_run()?;
        self.require_call()?;
        self.travel(Motion::StepOut);
        Ok(())
    }

    pub(super) fn require_call(&self) -> Reply {
        if self.debugger.frames().len() < 2 {
            return Err("the NEXT stack is empty, so there is nothing to finish".into());
        }
        Ok(())
    }

    /// The same as [`Self::advance`], backwards.
    pub(super) fn retreat(&mut self, motion: Motion, count: &str) -> Reply {
        for _ in 0..step_count(count)? {
            self.debugger.reverse(motion)?;
            if !self.follow() {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn why(&mut self, text: &str) -> Reply {
        self.debugger.explain(text, self.debugger.thread(), 0)?;
        self.follow();
        Ok(())
    }

    pub(super) fn rewind(&mut self) -> Reply {
        let clock = self
            .last_write
            .ok_or("ask `why` first; `rewind` goes to the statement that it finds")?;
        self.debugger.go_back_to(clock)?;
        self.follow();
        Ok(())
    }

    pub(super) fn show_notices(&mut self) {
        for notice in self.debugger.take_notices() {
            self.terminal.say(&notice.to_string());
        }
    }

    fn require_more_to_run(&self) -> Reply {
        if self.debugger.has_ended() || self.debugger.failure().is_some() {
            return Err(
                "the program has ended; `run` starts it again, and `reverse-step` goes back".into(),
            );
        }
        Ok(())
    }

    fn travel(&mut self, motion: Motion) -> bool {
        self.has_started = true;
        self.debugger.resume(motion);
        self.follow()
    }

    /// Runs until the program stops, and says whether that is because a step is complete.
    fn follow(&mut self) -> bool {
        self.listed_to = None;
        self.last_write = None;
        while self.debugger.is_running() && self.terminal.is_open() {
            if self.terminal.take_interrupt() {
                self.debugger.pause();
            }
            let event = self.debugger.run(STEPS_PER_SLICE);
            self.terminal.write(&self.debugger.take_output_bytes());
            self.show_notices();
            match event {
                None => {}
                Some(Event::Stopped(stop)) if matches!(stop.reason, Reason::Input(kind) if self.feed(kind)) =>
                    {}
                Some(Event::Explained(explanation)) => {
                    self.terminal.say(&explanation.lines(self.program).join("\n"));
                    if let Cause::Statement(write) = explanation.cause {
                        self.last_write = Some(write.clock);
                    }
                }
                Some(Event::Stopped(stop)) => {
                    self.announce(&stop);
                    return stop.reason == Reason::Step;
                }
                Some(Event::Failed(failure)) => {
                    self.terminal.complain(&failure.render(stdio::wants_colour(&io::stderr())));
                }
                Some(Event::Ended) => self.terminal.say("The program has ended."),
            }
        }
        false
    }

    /// Gives a waiting program the next line and sets it going, unless the user declines.
    fn feed(&mut self, kind: InputKind) -> bool {
        let prompt = match kind {
            InputKind::Number => "(a number for the program) ",
            InputKind::Text => "(text for the program) ",
        };
        match self.terminal.read(prompt) {
            Line::Text(bytes) => self.debugger.add_input(&bytes),
            Line::End => self.debugger.end_input(),
            Line::Cancelled => return false,
        }
        self.debugger.resume_after_input();
        true
    }

    fn announce(&mut self, stop: &Stop) {
        match &stop.reason {
            Reason::Entry | Reason::Step => {}
            reason @ Reason::Beginning { .. } => {
                self.terminal.say(reason.remark().unwrap_or_default())
            }
            Reason::Pause => self.terminal.say("Paused."),
            Reason::Input(_) => self.terminal.say("Paused while waiting for input."),
            Reason::Breakpoint { hit, broken_condition } => {
                for id in hit {
                    self.terminal.say(&format!("Stopped at breakpoint {id}."));
                }
                if let Some(error) = broken_condition {
                    self.terminal.say(&format!("The condition has no value: {error}"));
                }
            }
            Reason::Watchpoint { changes, by } => {
                for change in changes {
                    let [old, new] = [&change.old, &change.new].map(|value| {
                        value.as_ref().map_or("no value".into(), |value| value.to_string())
                    });
                    let mut watched = self.breakpoints[&change.id].to_string();
                    watched.extend(change.element.iter().map(|element| format!(" {element}")));
                    self.terminal.say(&format!(
                        "Watchpoint {} {watched} went from {old} to {new} at {}: {}",
                        change.id,
                        by.file_and_line(),
                        by.text
                    ));
                }
            }
        }
        if let Some(takeover) = &stop.takeover {
            self.terminal.say(&takeover.to_string());
        }
        if let Some(upcoming) = &stop.upcoming {
            self.terminal.say(&upcoming.to_string());
        }
        let at = self.program.locate(self.current());
        let mut line = format!("{}  {}", at.file_and_line(), at.text);
        if self.program.has_threads {
            line.insert_str(0, &format!("thread {}  ", self.debugger.thread()));
        }
        self.terminal.say(&line);
    }
}
