//! `schrodie test`: runs the tests of a project's programs.

use crate::cli::{self, MessageFormat};
use crate::report::{self, CommandResult, Error};
use crate::run::{settings, with_project_seed};
use crate::select::{self, Selected};
use crate::{diff, stdio};
use schrodie_check::Program;
use schrodie_debug::Monitor;
use schrodie_driver::{Disk, Outcome, PROJECT_FILE, ProgramSpec, Reader, Runnable, Test};
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_runtime::{Buffers, Failure, Io, Settings, Stop, printable};
use schrodie_syntax::{Code, Diagnostic};

/// A program that prints this much more than it should is stopped, since it may never end.
const MAX_EXCESS_BYTES: usize = 64 << 10;

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

pub fn run(command: &cli::Test) -> CommandResult {
    let source = &command.source;
    let options = command.options();
    let mut selected =
        select::programs(&source.selection, &source.libraries, &options, MessageFormat::Human)?;
    if selected.project.is_none() {
        let message = format!("tests are listed in {PROJECT_FILE}; give its folder, not files");
        return Err(Error::usage(&message));
    }
    let settings = settings()?;

    for spec in &mut selected.programs {
        if spec.options.max_steps.is_some() && !command.engine.no_interpret {
            spec.options.interpret = Some(true);
        }
    }
    for spec in &selected.programs {
        selected.require_files(spec.sources().chain(spec.test_files()), MessageFormat::Human)?;
    }

    let mut tally = Tally::default();
    for spec in selected.programs.iter().filter(|spec| !spec.tests.is_empty()) {
        let imports = crate::imports::load(&spec.options)?;
        let settings = Settings { imports, ..with_project_seed(settings, &spec.options) };
        test_program(&selected, spec, settings, &mut tally)?;
    }
    if tally.passed + tally.failed == 0 {
        say(&format!("there are no `tests` to run in {PROJECT_FILE}\n"))?;
    } else {
        say(&format!("\n{} passed, {} failed\n", tally.passed, tally.failed))?;
    }
    if tally.failed > 0 { Err(Error::Reported) } else { Ok(()) }
}

fn test_program(
    selected: &Selected,
    spec: &ProgramSpec,
    settings: Settings,
    tally: &mut Tally,
) -> CommandResult {
    selected.require_runnable(spec)?;
    let analysis = schrodie_driver::check(spec, &Disk)?;
    let diagnostics = &analysis.diagnostics;
    let is_refused_as_expected = |test| expects_compile_error(test, diagnostics);
    if !spec.tests.iter().all(is_refused_as_expected) {
        report::show(diagnostics, &analysis.program.sources, MessageFormat::Human)?;
    }
    let runnable = match analysis.has_errors() {
        true => None,
        false => Some(Runnable::new(&analysis.program, &spec.options)?),
    };

    for (index, test) in spec.tests.iter().enumerate() {
        // The name comes first, so that a test that never ends can be told.
        say(&format!("{} ... ", printable(&title(spec, test, index))))?;
        let complaints = match &runnable {
            Some(runnable) => run_test(runnable, spec, test, settings)?,
            None if is_refused_as_expected(test) => String::new(),
            None => "the program does not compile\n".into(),
        };
        if complaints.is_empty() {
            tally.passed += 1;
            say("ok\n")?;
        } else {
            tally.failed += 1;
            say(&format!("FAILED\n{complaints}"))?;
        }
    }
    Ok(())
}

fn say(text: &str) -> Outcome {
    stdio::print(text.as_bytes())
}

fn expects_compile_error(test: &Test, diagnostics: &[Diagnostic]) -> bool {
    let expected = test.error.map(Code::Error);
    diagnostics.iter().any(|diagnostic| Some(diagnostic.code) == expected)
}

/// The program's name, and the test's: its own, or its output file's, or its number.
fn title(spec: &ProgramSpec, test: &Test, index: usize) -> String {
    let output_stem = test.output.as_ref().and_then(|path| path.file_stem());
    let name = match (&test.name, output_stem) {
        (Some(name), _) => name.clone(),
        (None, Some(stem)) => stem.to_string_lossy().into(),
        (None, None) => format!("test {}", index + 1),
    };
    format!("{}: {name}", spec.name_or_stem())
}

/// What is wrong with the run, in lines. A test that passes gives none.
fn run_test(
    runnable: &Runnable,
    spec: &ProgramSpec,
    test: &Test,
    mut settings: Settings,
) -> Outcome<String> {
    let mut input = Vec::new();
    for line in test.args.as_ref().or(spec.options.args.as_ref()).into_iter().flatten() {
        input.extend(line);
        input.push(b'\n');
    }
    if let Some(path) = &test.input {
        input.extend(Reader::new(&Disk).bytes(path)?);
    }
    let expected = match &test.output {
        Some(path) => Some((path, Reader::new(&Disk).bytes(path)?)),
        None => None,
    };
    if let Some(seed) = test.seed {
        settings.seed = seed;
    }

    let mut capture = Capture {
        buffers: Buffers::with_input(&input),
        // Decoding the expected file can make it up to three times as long.
        limit: expected.as_ref().map(|(_, bytes)| 3 * bytes.len() + MAX_EXCESS_BYTES),
        was_stopped: false,
    };
    let failure = match runnable {
        Runnable::Interpreted(program) => interpret(program, spec, &mut capture, settings),
        Runnable::Compiled(_) => runnable.run(&mut capture, settings),
    };

    let mut complaints = String::new();
    if let Some((path, bytes)) = &expected
        && let Some(diff) =
            diff::difference(&path.to_string_lossy(), bytes, &capture.buffers.output)
    {
        complaints += &diff;
    }
    if capture.was_stopped {
        complaints += "the program printed far more than expected, and was stopped\n";
    } else if let Some(complaint) = wrong_ending(test, failure.as_ref()) {
        complaints += &complaint;
    }
    Ok(complaints)
}

/// An interrupt ends the process, once the place that the program had reached has been reported.
fn interpret(
    program: &Program,
    spec: &ProgramSpec,
    capture: &mut Capture,
    settings: Settings,
) -> Option<Failure> {
    let interrupts = DeferredInterrupts::with_deadline();
    let mut monitor = Monitor::new(program);
    monitor.max_steps = spec.options.max_steps;
    let failure = monitor.run(capture, settings, || interrupts.is_pending());
    if interrupts.is_pending()
        && let Some(failure) = &failure
    {
        // The test's name is still on the line.
        stdio::complain(format!("\n{}", failure.render(false)).as_bytes());
    }
    failure
}

fn wrong_ending(test: &Test, failure: Option<&Failure>) -> Option<String> {
    match (test.error, failure) {
        (None, None) => None,
        (None, Some(failure)) => Some(failure.render(false)),
        (Some(code), None) => Some(format!("expected {}, but there was no error\n", code.name())),
        (Some(code), Some(failure)) if failure.fault.code == code => None,
        (Some(code), Some(failure)) => {
            Some(format!("expected {}, but got:\n{}", code.name(), failure.render(false)))
        }
    }
}

/// A test's input and output.
struct Capture {
    buffers: Buffers,
    /// The most output to take. With `None` nobody will look at it, so none is kept.
    limit: Option<usize>,
    was_stopped: bool,
}

impl Io for Capture {
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        self.buffers.read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        let Some(limit) = self.limit else {
            return Ok(());
        };
        if self.buffers.output.len() > limit {
            self.was_stopped = true;
            return Err(Stop::ClosedPipe);
        }
        self.buffers.write(bytes)
    }
}
