//! `schrodie test`: runs the tests of a project's programs, each in a process of its own.

mod diff;
mod ending;
mod process;
mod worker;

use crate::cli::{self, MessageFormat};
use crate::imports::Libraries;
use crate::report::{self, CommandResult, Error};
use crate::select::{self, Selected};
use crate::{link, settings, stdio};
use ending::Ending;
use process::{Launch, Run};
use schrodie_driver::{Disk, Outcome, PROJECT_FILE, ProgramSpec, Test, reason};
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_runtime::printable;
use schrodie_syntax::{Code, Diagnostic};
use std::ffi::OsString;
use std::{fs, io};
use tempfile::TempDir;

/// A program that prints this much more than it should is stopped, since it may never end.
const MAX_EXCESS_BYTES: usize = 64 << 10;

enum Verdict {
    Passed,
    /// It ended with no error, but the test has neither `output` nor `error`.
    NothingToCompare,
    /// With what is wrong, in whole lines.
    Failed(String),
}

struct Session<'a> {
    arguments: &'a [OsString],
    selected: &'a Selected,
    passed: usize,
    uncompared: usize,
    failed: usize,
    records: TempDir,
    /// It comes last, so that the folder is gone before an interrupt ends the process.
    interrupts: DeferredInterrupts,
}

/// `arguments` are the whole command line.
pub fn run(command: &cli::Test, arguments: &[OsString]) -> CommandResult {
    let worker = &command.worker;
    if let Some(record) = &worker.worker_record {
        let selected = select_programs(command, MessageFormat::Silent)?;
        let spec = selected.programs.get(worker.worker_program).ok_or(Error::Reported)?;
        let test = spec.tests.get(worker.worker_test).ok_or(Error::Reported)?;
        return worker::run(spec, test, &worker.worker_library, record);
    }

    let selected = select_programs(command, MessageFormat::Human)?;
    // A malformed variable is reported once, and not by each test.
    settings::settings()?;
    for spec in &selected.programs {
        selected.require_files(spec.sources().chain(spec.test_files()), MessageFormat::Human)?;
    }
    let interrupts = DeferredInterrupts::begin();
    let records = link::scratch_folder()?;
    let mut session = Session {
        arguments,
        selected: &selected,
        passed: 0,
        uncompared: 0,
        failed: 0,
        records,
        interrupts,
    };
    for position in 0..selected.programs.len() {
        session.test_program(position)?;
    }
    session.conclude()
}

fn select_programs(command: &cli::Test, format: MessageFormat) -> CommandResult<Selected> {
    let source = &command.source;
    let mut selected =
        select::programs(&source.selection, &source.libraries, &command.flags.0, format)?;
    if selected.project.is_none() {
        let message = format!("tests are listed in {PROJECT_FILE}; give its folder, not files");
        return Err(Error::usage(&message));
    }
    for spec in &mut selected.programs {
        if spec.options.max_steps.is_some() && command.flags.0.interpret != Some(false) {
            spec.options.interpret = Some(true);
        }
    }
    Ok(selected)
}

impl Session<'_> {
    fn test_program(&mut self, position: usize) -> CommandResult {
        let spec = &self.selected.programs[position];
        if !spec.tests.is_empty() {
            self.selected.require_runnable(spec)?;
        }
        let analysis = schrodie_driver::check(spec, &Disk)?;
        let diagnostics = &analysis.diagnostics;
        let is_refused_as_expected =
            |test| analysis.has_errors() && expects_one_of(test, diagnostics);
        if spec.tests.is_empty() || !spec.tests.iter().all(is_refused_as_expected) {
            report::show(diagnostics, &analysis.program.sources, MessageFormat::Human)?;
        }
        let libraries = match analysis.has_errors() {
            true => Err("the program does not compile\n"),
            false => link_for_tests(spec)?.ok_or("the program does not link\n"),
        };
        if let (Err(complaint), []) = (&libraries, &spec.tests[..]) {
            say(&format!("{} ... ", printable(&spec.name_or_stem())))?;
            self.announce(Verdict::Failed(complaint.to_string()))?;
        }

        for (index, test) in spec.tests.iter().enumerate() {
            // The name comes first, so that a slow test can be told.
            say(&format!("{} ... ", printable(&title(spec, test, index))))?;
            let verdict = match (&libraries, test.unknown_keys.first()) {
                (_, Some(key)) => Verdict::Failed(format!(
                    "a test has no key `{}`, so it checks nothing\n",
                    printable(key)
                )),
                (Err(_), _) if is_refused_as_expected(test) => Verdict::Passed,
                (Err(complaint), _) => Verdict::Failed(complaint.to_string()),
                (Ok(libraries), _) => {
                    self.run_test(position, index, libraries).unwrap_or_else(|error| {
                        Verdict::Failed(format!("cannot run the test: {}\n", reason(&error)))
                    })
                }
            };
            self.announce(verdict)?;
        }
        Ok(())
    }

    fn run_test(&self, program: usize, index: usize, libraries: &Libraries) -> io::Result<Verdict> {
        let test = &self.selected.programs[program].tests[index];
        let expected = test.output.as_ref().map(fs::read).transpose()?;
        let launch = Launch {
            arguments: self.arguments,
            program,
            test: index,
            libraries: &libraries.files,
            input: test.input.as_deref(),
            // Decoding the expected file can make it up to three times as long.
            output_limit: expected.as_ref().map(|bytes| 3 * bytes.len() + MAX_EXCESS_BYTES),
            record: &self.records.path().join(format!("{program}-{index}")),
        };
        let run = launch.run(&self.interrupts)?;

        let mut complaints = String::new();
        // The output of a run that was cut short says little.
        if let Some((path, expected)) = test.output.as_ref().zip(expected)
            && !matches!(run.ending, Some(Ending::TimedOut))
        {
            complaints.extend(diff::difference(&path.to_string_lossy(), &expected, &run.output));
        }
        complaints.extend(wrong_ending(test, run));
        Ok(if !complaints.is_empty() {
            Verdict::Failed(complaints)
        } else if test.output.is_none() && test.error.is_none() {
            Verdict::NothingToCompare
        } else {
            Verdict::Passed
        })
    }

    fn announce(&mut self, verdict: Verdict) -> CommandResult {
        if self.interrupts.is_pending() {
            return Err(Error::Reported);
        }
        let (count, words) = match verdict {
            Verdict::Passed => (&mut self.passed, "ok\n".into()),
            Verdict::NothingToCompare => (
                &mut self.uncompared,
                "ran, with nothing to compare: it has no `output` or `error`\n".into(),
            ),
            Verdict::Failed(complaints) => (&mut self.failed, format!("FAILED\n{complaints}")),
        };
        *count += 1;
        Ok(say(&words)?)
    }

    fn conclude(&self) -> CommandResult {
        let Self { passed, uncompared, failed, .. } = *self;
        if passed + uncompared + failed == 0 {
            say(&format!("FAILED: there are no `tests` to run in {PROJECT_FILE}\n"))?;
            return Err(Error::Reported);
        }
        let mut summary = format!("\n{passed} passed, {failed} failed");
        if uncompared > 0 {
            summary += &format!(", {uncompared} with nothing to compare");
        }
        say(&format!("{summary}\n"))?;
        if failed > 0 { Err(Error::Reported) } else { Ok(()) }
    }
}

/// Compiles the program's C, once for all its tests. `None` if that has failed, and the error is shown.
fn link_for_tests(spec: &ProgramSpec) -> Outcome<Option<Libraries>> {
    match Libraries::prepare(&spec.options) {
        Ok(libraries) => Ok(Some(libraries)),
        Err(error) => {
            report::show(&[*error], &Default::default(), MessageFormat::Human).map(|()| None)
        }
    }
}

fn say(text: &str) -> Outcome {
    stdio::print(text.as_bytes())
}

fn expects_one_of(test: &Test, diagnostics: &[Diagnostic]) -> bool {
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

fn wrong_ending(test: &Test, run: Run) -> Option<String> {
    let expected = test.error.map(|code| code.name());
    Some(match (run.ending, expected) {
        _ if run.was_stopped => {
            "the program printed far more than expected, and was stopped\n".into()
        }
        (Some(Ending::TimedOut), _) => {
            let seconds = worker::time_limit(test).as_secs_f64();
            format!(
                "the program timed out after {seconds} s; the test's `timeout` sets that limit\n"
            )
        }
        // C's own handlers for the exit may crash too.
        _ if !run.status.success() => {
            format!("the process was ended early, by C or by a crash ({})\n", run.status)
        }
        (None, _) => "the process was ended early, by a call of `exit` in C\n".into(),
        (Some(Ending::Normal), None) => return None,
        (Some(Ending::Normal), Some(code)) => format!("expected {code}, but there was no error\n"),
        (Some(Ending::Error { report, .. }), None) => report,
        (Some(Ending::Error { code, .. }), Some(expected)) if code == expected => return None,
        (Some(Ending::Error { report, .. }), Some(expected)) => {
            format!("expected {expected}, but got:\n{report}")
        }
    })
}
