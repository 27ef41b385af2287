//! Counts of steps, by routine and by line.
//!
//! A routine is taken to be running while the NEXT entry of its call is on the stack. The entry
//! of a jump or of a trampoline belongs to the routine that made it.

use crate::visit::Visit;
use cranelift_entity::SecondaryMap;
use schrodie_check::{Program, StatementId};
use schrodie_interp::{Interpreter, NextEntry};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

const LISTED_ROUTINES: usize = 30;
const LISTED_LINES: usize = 10;

/// A routine by its first statement, or `None` for the main program.
type RoutineId = Option<StatementId>;

pub struct Profile<'a> {
    program: &'a Program,
    steps: u64,
    by_statement: SecondaryMap<StatementId, u64>,
    routines: BTreeMap<RoutineId, Tally>,
    library_calls: BTreeMap<&'static str, u64>,
    /// A copy of the NEXT stack, with the routine that each entry belongs to.
    stack: Vec<(NextEntry, RoutineId)>,
}

#[derive(Default)]
struct Tally {
    calls: u64,
    own: u64,
    /// With its callees, up to the last time that it left the stack.
    inclusive: u64,
    /// How many entries it has on the stack, and the step at which it got the first of them.
    /// Counting from there counts a recursion once.
    entries: usize,
    since: u64,
}

impl<'a> Profile<'a> {
    pub fn new(program: &'a Program) -> Self {
        let main = Tally { calls: 1, entries: 1, ..Tally::default() };
        Self {
            program,
            steps: 0,
            by_statement: SecondaryMap::new(),
            routines: BTreeMap::from([(None, main)]),
            library_calls: BTreeMap::new(),
            stack: Vec::new(),
        }
    }

    fn running(&self) -> RoutineId {
        self.stack.last().and_then(|&(_, routine)| routine)
    }

    pub(crate) fn count(&mut self, step: &Visit) {
        self.steps += 1;
        self.by_statement[step.statement] += 1;
        self.routines.entry(self.running()).or_default().own += 1;
        if let Some(entry) = step.library_entry
            && let Some(routine) = self.program.routines.get(&entry)
        {
            *self.library_calls.entry(routine.label).or_default() += 1;
        }
    }

    /// Catches up with a statement, which may have removed any number of entries and added one.
    pub(crate) fn follow_stack(&mut self, interpreter: &Interpreter) {
        let actual = interpreter.stack();
        while let Some(&(entry, routine)) = self.stack.last()
            && actual.get(self.stack.len() - 1) != Some(&entry)
        {
            self.stack.pop();
            let tally = self.routines.entry(routine).or_default();
            tally.entries -= 1;
            if tally.entries == 0 {
                tally.inclusive += self.steps - tally.since;
            }
        }
        if let Some(&entry) = actual.get(self.stack.len()) {
            let is_call = self.program.statements[interpreter.current()].starts_routine;
            let routine = if is_call { Some(interpreter.current()) } else { self.running() };
            self.stack.push((entry, routine));
            let tally = self.routines.entry(routine).or_default();
            tally.calls += u64::from(is_call);
            if tally.entries == 0 {
                tally.since = self.steps;
            }
            tally.entries += 1;
        }
    }

    /// Steps and their share of all, in 19 columns.
    fn share(&self, steps: u64) -> String {
        let percent = 100.0 * steps as f64 / self.steps.max(1) as f64;
        format!("{steps:>12} {percent:>5.1}%")
    }

    fn name(&self, routine: RoutineId) -> String {
        let Some(entry) = routine else {
            return "main".into();
        };
        let place = self.program.locate(entry).file_and_line();
        match self.program.statements[entry].label {
            Some(label) => format!("{label} at {place}"),
            None => format!("NEXT FROM at {place}"),
        }
    }

    fn write_routines(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut routines = Vec::from_iter(&self.routines);
        routines.sort_by_key(|(_, tally)| Reverse(tally.own));
        writeln!(f, "\n{:>12} {:>19} {:>19}  routine", "calls", "own", "with callees")?;
        for &(&routine, tally) in routines.iter().take(LISTED_ROUTINES) {
            let unfinished = if tally.entries > 0 { self.steps - tally.since } else { 0 };
            let own = self.share(tally.own);
            let inclusive = self.share(tally.inclusive + unfinished);
            writeln!(f, "{:>12} {own} {inclusive}  {}", tally.calls, self.name(routine))?;
        }
        if routines.len() > LISTED_ROUTINES {
            writeln!(f, "{:54}and {} more", "", routines.len() - LISTED_ROUTINES)?;
        }
        Ok(())
    }

    fn write_library_calls(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut routines = Vec::from_iter(&self.library_calls);
        routines.sort_by_key(|&(_, &calls)| Reverse(calls));
        if !routines.is_empty() {
            writeln!(f, "\n{:>12}  library routine", "calls")?;
        }
        for (label, calls) in routines {
            writeln!(f, "{calls:>12}  ({label})")?;
        }
        Ok(())
    }

    fn write_lines(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line_of = |id: StatementId| {
            let span = self.program.statements[id].span;
            (span.file, self.program.sources[span.file].line_index(span.start))
        };
        let ran: Vec<_> = self.by_statement.iter().filter(|&(_, &steps)| steps > 0).collect();
        let mut lines = Vec::new();
        for line in ran.chunk_by(|a, b| line_of(a.0) == line_of(b.0)) {
            let steps: u64 = line.iter().map(|&(_, steps)| steps).sum();
            lines.push((steps, line));
        }
        lines.sort_by_key(|&(steps, _)| Reverse(steps));
        writeln!(f, "\n{:>19}  hottest lines", "statements")?;
        for &(steps, line) in lines.iter().take(LISTED_LINES) {
            let at = self.program.locate(line[0].0);
            let more = if line.len() > 1 { " …" } else { "" };
            writeln!(f, "{}  {}  {}{more}", self.share(steps), at.file_and_line(), at.text)?;
        }
        Ok(())
    }
}

impl fmt::Display for Profile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let statements = if self.steps == 1 { "statement" } else { "statements" };
        writeln!(f, "profile: {} {statements}", self.steps)?;
        self.write_routines(f)?;
        self.write_library_calls(f)?;
        self.write_lines(f)
    }
}
