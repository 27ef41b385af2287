//! The reference interpreter. It runs the checked tree one statement at a time.
//!
//! It is written to be plainly right. Without intrinsics it runs the library's source too, and every
//! other way of running is tested against that. The debugger steps it.

mod control;
mod created;
mod data;
mod journal;
mod overloading;
mod shortcuts;
mod snapshot;
mod step;
mod threads;

pub use journal::{Journal, Resumption, Skip, Store};
pub use snapshot::{CCall, CRecorder, Snapshot};
pub use step::{NextEntry, Step};
pub use threads::ThreadView;

use cranelift_entity::SecondaryMap;
use schrodie_check::{Access, Binding, Control, Op, StatementId, VariableId};
use schrodie_desugar::Desugared;
use schrodie_runtime::{Failure, Io, Machine, Settings, Stop};
use step::{Cause, Interruption};

pub struct Interpreter<'a> {
    program: &'a Desugared,
    machine: Machine<'a>,
    scalars: SecondaryMap<VariableId, u64>,
    ignored: SecondaryMap<VariableId, bool>,
    abstentions: SecondaryMap<StatementId, u64>,
    stack: Vec<NextEntry>,
    /// The statement to run next, or the one at fault after a failure.
    current: StatementId,
    journal: Option<Journal>,
    /// The label for each shape of created statement, or 0.
    created_labels: Vec<u64>,
    /// The meanings that are under way: their scalars, numbers and uses.
    following: Vec<(usize, u64, Access)>,
    /// The scalars, the stack and the current statement above are those of the thread whose turn it is.
    scheduler: Option<Box<threads::Scheduler>>,
    /// Without intrinsics there are none.
    shortcuts: shortcuts::Shortcuts,
    c_recorder: Option<Box<dyn CRecorder + 'a>>,
}

impl<'a> Interpreter<'a> {
    /// `program` must have been checked without errors.
    pub fn new(program: &'a Desugared, io: impl Io + 'a, settings: Settings) -> Self {
        let mut machine = Machine::new(program.variables.values().copied().collect(), io, settings);
        let start = program.start();
        Self {
            program,
            scheduler: program
                .has_threads
                .then(|| threads::Scheduler::new(&mut machine, start).into()),
            machine,
            scalars: SecondaryMap::new(),
            ignored: SecondaryMap::new(),
            abstentions: program
                .statements
                .iter()
                .map(|(id, s)| (id, s.starts_abstained.into()))
                .collect(),
            stack: Vec::new(),
            current: start,
            journal: None,
            created_labels: Vec::new(),
            following: Vec::new(),
            shortcuts: if settings.intrinsics {
                shortcuts::Shortcuts::of(program)
            } else {
                Default::default()
            },
            c_recorder: None,
        }
    }

    /// Readies a call of one of the program's exports, in whatever state the last has left.
    pub fn enter(&mut self, export: &Binding) {
        self.machine.drop_pending();
        self.stack.clear();
        self.current = export.call;
    }

    /// Runs to the end, and returns the run-time error if there is one.
    pub fn run(&mut self) -> Option<Failure> {
        loop {
            match self.step() {
                Ok(Step::Ended) => return None,
                Ok(_) => {}
                Err(failure) => return Some(*failure),
            }
        }
    }

    /// Runs the current statement, or with intrinsics, several of the library's. After a failure
    /// the state stays as it was when that occurred.
    #[inline(always)]
    pub fn step(&mut self) -> Result<Step, Box<Failure>> {
        let result = self.step_in_thread();
        if result.is_ok() && self.pass_turn() { Ok(Step::Moved) } else { result }
    }

    /// The first half of a [`Self::step`], after which the thread's variables can still be seen.
    /// [`Self::pass_turn`] must follow.
    #[inline(always)]
    pub fn step_in_thread(&mut self) -> Result<Step, Box<Failure>> {
        self.advance_by_shortcut().or_else(|interruption| self.end_by(interruption))
    }

    #[cold]
    fn end_by(&self, interruption: Interruption) -> Result<Step, Box<Failure>> {
        match self.failure(interruption) {
            Some(failure) => Err(failure.into()),
            None => Ok(Step::Ended),
        }
    }

    /// The report for a stop that comes from outside, at the current statement.
    pub fn blame(&self, stop: Stop) -> Option<Failure> {
        self.failure(stop.into())
    }

    fn failure(&self, interruption: Interruption) -> Option<Failure> {
        let is_visible = |id: &StatementId| !self.program.is_bundled(*id);
        let calls: Vec<_> = self.stack.iter().map(|entry| entry.site).filter(is_visible).collect();
        let at = is_visible(&self.current).then_some(self.current);
        let stop = match *interruption.0 {
            Cause::Stop(stop) => stop,
            Cause::Trap(trap, value) => {
                let location = at.map(|id| self.program.locate(id));
                self.machine.explain(trap, value, location.as_ref(), calls.len())
            }
        };
        Failure::new(stop, at, calls, |id| self.program.locate(id))
    }

    #[inline]
    pub fn current(&self) -> StatementId {
        self.current
    }

    /// Whether the current statement is a comment that has not been reinstated, or a step of a
    /// `WHILE` that nobody wrote.
    pub fn is_at_comment(&self) -> bool {
        let statement = &self.program.statements[self.current];
        let is_unparsable = matches!(statement.op, Op::Control(Control::Unparsable(_)));
        statement.is_implied || (is_unparsable && self.abstentions[self.current] > 0)
    }

    /// The NEXT stack, oldest first.
    pub fn stack(&self) -> &[NextEntry] {
        &self.stack
    }

    pub fn scalar(&self, variable: VariableId) -> u64 {
        self.scalars[variable]
    }

    /// Sets a scalar, ignored or not, to a value that fits it.
    pub fn set_scalar(&mut self, variable: VariableId, value: u64) {
        self.scalars[variable] = value;
    }

    pub fn is_ignored(&self, variable: VariableId) -> bool {
        self.ignored[variable]
    }

    #[inline]
    pub fn abstention(&self, statement: StatementId) -> u64 {
        self.abstentions[statement]
    }

    pub fn machine(&self) -> &Machine<'a> {
        &self.machine
    }

    pub fn machine_mut(&mut self) -> &mut Machine<'a> {
        &mut self.machine
    }
}
