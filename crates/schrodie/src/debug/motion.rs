//! The commands that run the program, and what is said when it stops.

use super::terminal::Line;
use super::{Reply, Shell};
use crate::stdio;
use schrodie_debug::{Event, InputKind, Motion, Reason, Stop};
use std::io;
use std::num::NonZeroU64;

/// How many statements run between two looks for Ctrl-C.
const STEPS_PER_SLICE: usize = 5_000;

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
        let count = match count.parse() {
            Ok(count) => NonZeroU64::get(count),
            Err(_) if count.is_empty() => 1,
            Err(_) => return Err(format!("`{count}` is not a number of steps").into()),
        };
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
        if self.debugger.frames().len() < 2 {
            return Err("the NEXT stack is empty, so there is nothing to finish".into());
        }
        self.travel(Motion::StepOut);
        Ok(())
    }

    fn require_more_to_run(&self) -> Reply {
        if self.debugger.has_ended() || self.debugger.failure().is_some() {
            return Err("the program has ended; `run` starts it again".into());
        }
        Ok(())
    }

    /// Runs until the program stops, and says whether that is because a step is complete.
    fn travel(&mut self, motion: Motion) -> bool {
        self.has_started = true;
        self.listed_to = None;
        self.debugger.resume(motion);
        while self.debugger.is_running() && self.terminal.is_open() {
            if self.terminal.take_interrupt() {
                self.debugger.pause();
            }
            let event = self.debugger.run(STEPS_PER_SLICE);
            self.terminal.write(&self.debugger.take_output_bytes());
            match event {
                None => {}
                Some(Event::Stopped(Stop { reason: Reason::Input(kind), .. }))
                    if self.feed(kind) => {}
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
                    let [old, new] = [change.old, change.new]
                        .map(|value| value.map_or("no value".into(), |value| value.to_string()));
                    let watched = &self.breakpoints[&change.id];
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
        let at = self.program.locate(self.current());
        let mut line = format!("{}  {}", at.file_and_line(), at.text);
        if self.program.has_threads {
            line.insert_str(0, &format!("thread {}  ", self.debugger.thread()));
        }
        self.terminal.say(&line);
    }
}
