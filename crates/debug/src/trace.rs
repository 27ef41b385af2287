//! A line for each step: its place, the NEXT depth, its text and its effects.
//!
//! ```text
//! sum.schrodie:4   [0] (AGAIN) DO (ADD16) NEXT                  .3 = 5
//! sum.schrodie:2   [0] DO COME FROM (AGAIN)                     took control from sum.schrodie:4
//! ```

use crate::inspector::{Inspector, element_name};
use crate::value::PREVIEW_LENGTH;
use crate::visit::Visit;
use cranelift_entity::EntityRef;
use schrodie_check::{Control, Op, Program, StatementId};
use schrodie_interp::{Interpreter, Resumption, Skip, Store};
use schrodie_runtime::Stop;
use schrodie_syslib::Ending;

const TEXT_WIDTH: usize = 40;

pub struct Trace<'a> {
    program: &'a Program,
    /// The statements, in order, of which the first to be reached starts it. `None` once one has.
    awaited: Option<Vec<StatementId>>,
    place_width: usize,
    write_line: fn(&str) -> Result<(), Stop>,
}

impl<'a> Trace<'a> {
    /// It starts at the first of `start` to be reached. An error from `write_line` ends the run.
    pub fn new(
        program: &'a Program,
        mut start: Vec<StatementId>,
        write_line: fn(&str) -> Result<(), Stop>,
    ) -> Self {
        start.sort();
        let file = |id: StatementId| program.statements[id].span.file;
        let is_last_in_file =
            |&id: &StatementId| program.successor(id).is_none_or(|next| file(next) != file(id));
        let last_statements = program.user_statements().filter(is_last_in_file);
        let widths = last_statements.map(|id| program.locate(id).file_and_line().chars().count());
        Self { program, awaited: Some(start), place_width: widths.max().unwrap_or(0), write_line }
    }

    /// Called before each statement, even a comment.
    pub(crate) fn arrive(&mut self, interpreter: &mut Interpreter) {
        let current = interpreter.current();
        self.awaited.take_if(|start| start.binary_search(&current).is_ok());
        if self.awaited.is_none() {
            interpreter.start_journal();
        }
    }

    pub(crate) fn write(&self, step: &Visit, interpreter: &mut Interpreter) -> Result<(), Stop> {
        if self.awaited.is_some() {
            return Ok(());
        }
        let at = self.program.locate(step.statement);
        let has_threads = self.program.has_threads;
        let thread =
            if has_threads { format!("thread {:<2} ", step.thread) } else { String::new() };
        let line = format!(
            "{thread}{:width$} {:>4} {:TEXT_WIDTH$}  {}",
            at.file_and_line(),
            format!("[{}]", step.depth),
            at.text,
            self.effects(step, interpreter).join("; "),
            width = self.place_width,
        );
        (self.write_line)(&format!("{}\n", line.trim_end()))
    }

    fn effects(&self, step: &Visit, interpreter: &mut Interpreter) -> Vec<String> {
        let journal = interpreter.take_journal();
        let mut effects = Vec::new();
        if let Some(from) = step.taken_from {
            let from = self.program.locate(from).file_and_line();
            effects.push(format!("took control from {from}"));
        }
        if let Some(skip) = journal.skipped {
            effects.push(String::from(match skip {
                Skip::Abstained => "skipped: abstained",
                Skip::Chance => "skipped: by chance",
                Skip::Thorn => "skipped: the thorn's cat did not remain",
                Skip::Retried => "skipped: a GO BACK is trying the other way",
            }));
        }
        // Of the library's routines, only one that may return past its caller has a count to show.
        let is_resume = matches!(
            self.program.statements[step.statement].op,
            Op::Control(Control::Resume { .. })
        );
        let routine = step.library_entry.and_then(|entry| self.program.routines.get(&entry));
        if let Some(Resumption { count, site }) = journal.resumed
            && (is_resume || routine.is_some_and(|routine| routine.ending == Ending::ReachesOut))
        {
            effects.push(match site {
                Some(site) if self.program.is_bundled(site) => {
                    format!("count {count}: returns to the test")
                }
                Some(site) => format!(
                    "count {count}: returns to {}",
                    self.program.locate(site).file_and_line()
                ),
                None if count == 0 && interpreter.current() != step.statement => {
                    "count 0: goes on".into()
                }
                None => format!("count {count}"),
            });
        }
        let mut shown = Vec::new();
        for store in journal.stores {
            if shown.contains(&store) {
                continue;
            }
            if shown.len() == PREVIEW_LENGTH {
                effects.push("…".into());
                break;
            }
            shown.push(store);
            effects.push(self.describe(store, step.statement, interpreter));
        }
        effects
    }

    fn describe(&self, store: Store, at: StatementId, interpreter: &mut Interpreter) -> String {
        let name = self.program.with_name(store.variable, at);
        if interpreter.is_ignored(store.variable) {
            return format!("{name} is ignored");
        }
        if let Some(index) = store.element
            && let Some(array) = interpreter.machine().array(store.variable.index())
        {
            return format!("{name} {} = {}", element_name(array, index), array.get(index));
        }
        let value = Inspector::new(self.program, interpreter, interpreter.thread(), at)
            .variable(store.variable)
            .value;
        format!("{name} = {value}")
    }
}
