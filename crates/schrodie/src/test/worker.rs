//! The process in which one test runs. It is `schrodie run`, with a time limit and a record of its ending.

use super::ending::Ending;
use crate::interpret::read_until_interrupted;
use crate::report::{CommandResult, Error};
use crate::settings::with_options;
use crate::{imports, stdio};
use schrodie_debug::Monitor;
use schrodie_driver::{Disk, ProgramSpec, Runnable, Test, expectations, unwritable};
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_native::{os, process};
use schrodie_runtime::{Failure, Settings};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

pub fn time_limit(test: &Test) -> Duration {
    test.timeout.unwrap_or(DEFAULT_TIME_LIMIT)
}

pub fn run(spec: &ProgramSpec, test: &Test, libraries: &[PathBuf], record: &Path) -> CommandResult {
    let mut spec = spec.clone();
    spec.start_as(test);
    let spec = &spec;
    let analysis = schrodie_driver::check(spec, &Disk)?;
    let finish =
        |ending: Ending| Ok(ending.write(record).map_err(|error| unwritable(record, &error))?);
    if let Some(error) = analysis.diagnostics.iter().find(|it| it.is_error() && test.call.is_some())
    {
        return finish(Ending::Unmet(format!("{}\n", error.notes.join("\n"))));
    }
    if analysis.has_errors() {
        return Err(Error::usage("the program has changed while its tests were running"));
    }
    let program = schrodie_driver::desugar(analysis.program);
    let runnable = Runnable::new(&program, &spec.options)?;
    // The time for compiling does not count, but that for C's constructors does.
    start_clock(time_limit(test), record.into());
    let imports = imports::load_from(libraries, &spec.options)?;

    let lines = spec.options.args.iter().flatten().map(Vec::as_slice);
    let with_seed = |settings| {
        let settings = with_options(settings, &spec.options);
        Settings { seed: test.seed.unwrap_or(settings.seed), ..settings }
    };
    let mut ending = Ending::Normal;
    // An error may be what the test expects, so it is shown only if there will be no verdict.
    let mut note_ending = |failure: Option<Failure>| {
        ending = Ending::of(failure.as_ref());
        if os::was_interrupted() {
            // The test's name is still on the line.
            stdio::complain(b"\n");
            return failure;
        }
        None
    };
    let mut unmet = None;
    let status = match runnable {
        Runnable::Interpreted(program) => {
            let interrupts = DeferredInterrupts::with_deadline();
            let mut monitor = Monitor::new(program);
            monitor.max_steps = spec.options.max_steps;
            process::run_polling(read_until_interrupted, lines, imports, |io, settings| {
                let is_interrupted = || interrupts.is_pending();
                note_ending(monitor.run_and_inspect(
                    io,
                    with_seed(settings),
                    is_interrupted,
                    |state| {
                        unmet = test
                            .call
                            .as_ref()
                            .and_then(|call| expectations::unmet(call, program, state));
                    },
                ))
            })
        }
        Runnable::Compiled(_) => process::run(lines, imports, |io, settings| {
            note_ending(runnable.run(io, with_seed(settings)))
        }),
    };
    if status != 0 {
        return Err(Error::Reported);
    }
    let expected_code = test.error.map(|code| code.name());
    let ends_as_expected = match &ending {
        Ending::Error { code, .. } => Some(code.as_str()) == expected_code,
        _ => expected_code.is_none(),
    };
    finish(unmet.filter(|_| ends_as_expected).map_or(ending, Ending::Unmet))
}

/// The limit is kept here, so that an endless test ends even if the process that started it is killed.
fn start_clock(limit: Duration, record: PathBuf) {
    thread::spawn(move || {
        thread::sleep(limit);
        // Without the record, the test still fails.
        let _ = Ending::TimedOut.write(&record);
        // An orderly exit could wait for a lock that the program holds.
        signal_hook::low_level::exit(1)
    });
}
