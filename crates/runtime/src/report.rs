//! A run-time error as users see it.

use crate::{Fault, Stop};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

/// A statement in the user's source. Its strings are [`printable`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub text: String,
    /// Why the statement is unparsable, if it is.
    pub defect: String,
    /// What its variables are called, such as `.10 is row, ,1 is grid`, if any has a name.
    pub names: String,
    /// Whether a full NEXT stack here is due to a recursion that returns, and not to a loop that leaks.
    pub has_plain_recursion: bool,
}

impl Location {
    /// The place as short as a list can show it, such as `tour.schrodie:12`.
    pub fn file_and_line(&self) -> String {
        let name = self.file.rsplit(['/', '\\']).next().unwrap_or(&self.file);
        format!("{name}:{}", self.line)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A fault with the statement to blame and the calls that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub fault: Fault,
    pub at: Option<Location>,
    /// The newest NEXT entries, each with how many times in a row it occurs.
    calls: Vec<(Location, usize)>,
    older_calls: usize,
}

impl Failure {
    /// `calls` is the NEXT stack without the bundled library's entries, oldest first. A fault with
    /// no statement of its own, being in that library, is blamed on the newest call.
    pub fn new<Site: Copy + PartialEq>(
        stop: Stop,
        at: Option<Site>,
        mut calls: Vec<Site>,
        locate: impl Fn(Site) -> Location,
    ) -> Option<Self> {
        const LISTED: usize = 12;
        let Stop::Fault(fault) = stop else {
            return None;
        };
        let at = at.or_else(|| calls.pop()).map(&locate);
        calls.reverse();
        let runs = calls.chunk_by(|a, b| a == b).take(LISTED);
        let listed: Vec<_> = runs.map(|run| (locate(run[0]), run.len())).collect();
        let older_calls = calls.len() - listed.iter().map(|run| run.1).sum::<usize>();
        Some(Self { fault: *fault, at, calls: listed, older_calls })
    }

    /// The report, laid out like the compiler's own errors.
    pub fn render(&self, colour: bool) -> String {
        let mut report = String::new();
        // Writing to a string cannot fail.
        let _ = self.write(&mut report, colour);
        report
    }

    fn write(&self, out: &mut String, colour: bool) -> fmt::Result {
        let [red, bold, blue, plain] =
            if colour { ["\x1b[1;31m", "\x1b[0;1m", "\x1b[34m", "\x1b[0m"] } else { [""; 4] };
        let Fault { code, message, cause } = &self.fault;
        writeln!(out, "{red}error[{}]{bold}: {message}{plain}", code.name())?;
        let margin = " ".repeat(self.at.as_ref().map_or(1, |at| format!("{}", at.line).len()));
        if let Some(at) = &self.at {
            writeln!(out, "{margin} {blue}┌─{plain} {at}\n{margin} {blue}│{plain}")?;
            writeln!(out, "{blue}{} │{plain} {}\n{margin} {blue}│{plain}", at.line, at.text)?;
        }
        writeln!(out, "{margin} {blue}={plain} {cause}")?;
        if let Some(at) = self.at.as_ref().filter(|at| !at.names.is_empty()) {
            writeln!(out, "{margin} {blue}={plain} here {}", at.names)?;
        }
        if !self.calls.is_empty() {
            writeln!(out, "{margin} {blue}={plain} NEXT stack, newest first:")?;
        }
        for (call, count) in &self.calls {
            write!(out, "{margin}     {call}  {}", call.text)?;
            if *count > 1 {
                write!(out, "  ({count} times)")?;
            }
            writeln!(out)?;
        }
        if self.older_calls > 0 {
            writeln!(out, "{margin}     and {} older", self.older_calls)?;
        }
        Ok(())
    }
}

/// Whether a terminal would act on the character, or reorder the line, instead of showing it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Text from a user's file as one short line that is safe to show on a terminal.
pub fn printable(text: &str) -> String {
    const MAX_BYTES: usize = 200;
    let mut shown = String::new();
    for c in text.chars() {
        if shown.len() >= MAX_BYTES {
            shown.push('…');
            break;
        } else if c.is_whitespace() {
            if !shown.ends_with(' ') {
                shown.push(' ');
            }
        } else if is_unprintable(c) {
            shown.extend(c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    shown
}
