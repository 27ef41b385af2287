//! A run from start to end, with a trace, a profile or a limit on its steps.
//!
//! A step is one statement of the user's, whether it runs or is skipped. A call of the bundled
//! library is one step with all that it does there, and a comment is none.

use crate::profile::Profile;
use crate::trace::Trace;
use crate::visit::Visit;
use schrodie_check::StatementId;
use schrodie_desugar::Desugared;
use schrodie_interp::{Interpreter, Step};
use schrodie_runtime::{ErrorCode, Failure, Io, Settings, Stop};

pub struct Monitor<'a> {
    program: &'a Desugared,
    pub max_steps: Option<u64>,
    pub trace: Option<Trace<'a>>,
    pub profile: Option<Profile<'a>>,
}

/// Why a run ends early.
enum Ending {
    Failed(Box<Failure>),
    /// From outside, so that it is not tied to a statement yet.
    Stopped(Stop),
}

impl<'a> Monitor<'a> {
    /// One that watches for nothing but interrupts. `program` must have no errors.
    pub fn new(program: &'a Desugared) -> Self {
        Self { program, max_steps: None, trace: None, profile: None }
    }

    /// Whether it needs the interpreter for anything but interrupts.
    pub fn is_observing(&self) -> bool {
        self.max_steps.is_some() || self.trace.is_some() || self.profile.is_some()
    }

    /// Runs to the end, and returns the run-time error if there is one.
    pub fn run(
        &mut self,
        io: &mut dyn Io,
        settings: Settings,
        is_interrupted: impl Fn() -> bool,
    ) -> Option<Failure> {
        self.run_and_inspect(io, settings, is_interrupted, |_| {})
    }

    /// The same, with a look at the variables when it has ended.
    pub fn run_and_inspect(
        &mut self,
        io: &mut dyn Io,
        settings: Settings,
        is_interrupted: impl Fn() -> bool,
        inspect: impl FnOnce(&Interpreter),
    ) -> Option<Failure> {
        let mut interpreter = match self.trace {
            Some(_) => Interpreter::new(self.program, Unbuffered(io), settings),
            None => Interpreter::new(self.program, io, settings),
        };
        let result = if self.is_observing() {
            self.observe(&mut interpreter, is_interrupted)
        } else {
            run_unobserved(&mut interpreter, is_interrupted)
        };
        inspect(&interpreter);
        match result.err()? {
            Ending::Failed(failure) => Some(*failure),
            Ending::Stopped(stop) => interpreter.blame(stop),
        }
    }

    fn observe(
        &mut self,
        interpreter: &mut Interpreter,
        is_interrupted: impl Fn() -> bool,
    ) -> Result<(), Ending> {
        let mut steps = 0;
        let mut taken_from = None;
        loop {
            let statement = interpreter.current();
            let thread = interpreter.thread();
            let depth = interpreter.stack().len();
            let is_step = !interpreter.is_at_comment() && !self.program.is_bundled(statement);
            if is_step {
                if self.max_steps == Some(steps) {
                    return Err(out_of_steps(steps));
                }
                if is_interrupted() {
                    return Err(interrupted());
                }
                steps += 1;
            }
            if let Some(trace) = &mut self.trace {
                trace.arrive(interpreter);
            }

            let mut result = interpreter.step_in_thread().map_err(Ending::Failed);
            let library_entry = self.place_in_library(interpreter, &result);
            while self.place_in_library(interpreter, &result).is_some() {
                result = if is_interrupted() {
                    Err(interrupted())
                } else {
                    interpreter.step_in_thread().map_err(Ending::Failed)
                };
            }

            if is_step {
                let step = Visit { statement, thread, depth, taken_from, library_entry };
                self.record(&step, interpreter).map_err(Ending::Stopped)?;
            }
            taken_from = match result? {
                Step::Moved => None,
                Step::Taken { from } => Some(from),
                Step::Ended => return Ok(()),
            };
            if interpreter.pass_turn() {
                taken_from = None;
            }
            if let Some(profile) = &mut self.profile {
                profile.follow_stack(interpreter);
            }
        }
    }

    /// The bundled statement that is to run next, if one is.
    fn place_in_library(
        &self,
        interpreter: &Interpreter,
        last: &Result<Step, Ending>,
    ) -> Option<StatementId> {
        let goes_on = matches!(last, Ok(Step::Moved | Step::Taken { .. }));
        (goes_on && self.program.is_bundled(interpreter.current())).then(|| interpreter.current())
    }

    fn record(&mut self, step: &Visit, interpreter: &mut Interpreter) -> Result<(), Stop> {
        if let Some(profile) = &mut self.profile {
            profile.count(step);
        }
        match &mut self.trace {
            Some(trace) => trace.write(step, interpreter),
            None => Ok(()),
        }
    }
}

fn run_unobserved(
    interpreter: &mut Interpreter,
    is_interrupted: impl Fn() -> bool,
) -> Result<(), Ending> {
    while interpreter.step().map_err(Ending::Failed)? != Step::Ended {
        if is_interrupted() && !interpreter.is_at_comment() {
            return Err(interrupted());
        }
    }
    Ok(())
}

fn interrupted() -> Ending {
    Ending::Stopped(Stop::new(ErrorCode::Stopped, "the program was interrupted here"))
}

fn out_of_steps(limit: u64) -> Ending {
    let statements = if limit == 1 { "statement" } else { "statements" };
    let cause = format!("the program reached its limit of {limit} {statements} before this one");
    Ending::Stopped(Stop::new(ErrorCode::Stopped, cause))
}

/// Keeps the program's output in its place among the lines of a trace.
struct Unbuffered<'a>(&'a mut dyn Io);

impl Io for Unbuffered<'_> {
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        self.0.read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.0.write(bytes)?;
        self.0.flush()
    }
}
