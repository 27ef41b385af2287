//! `schrodie test`: runs the tests of a project's programs, each in a process of its own.

mod bless;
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
use std::path::PathBuf;
use std::{fs, io};
use tempfile::TempDir;

/// A program that prints this much more than it should is stopped, since it may never end.
const MAX_EXCESS_BYTES: usize = 64 << 10;

enum Verdict {
    Passed,
    /// It has passed, now that its output has been written to this file.
    Blessed(PathBuf),
    /// It ended with no error, but the test has no `output`, `error` or `expect`.
    NothingToCompare,
    /// With what is wrong, in whole lines.
    Failed(String),
}

struct Session<'a> {
    arguments: &'a [OsString],
    selected: &'a Selected,
    blesses: bool,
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
        let inputs = spec.tests.iter().filter_map(|test| test.input.as_ref());
        let outputs = spec.test_files().filter(|_| !command.bless);
        selected
            .require_files(spec.sources().chain(inputs).chain(outputs), MessageFormat::Human)?;
    }
    let interrupts = DeferredInterrupts::begin();
    let records = link::scratch_folder()?;
    let mut session = Session {
        arguments,
        selected: &selected,
        blesses: command.bless,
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
    if let Some(name) = &command.test {
        selected.keep_tests(name)?;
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
            self.selected.require_runnable(spec, true)?;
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
            say(&format!(
                "{} ... ",
                printable(&format!("{}: {}", spec.name_or_stem(), test.name))
            ))?;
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
        let blessed_file = test.output.as_ref().filter(|_| self.blesses);
        let is_new = blessed_file.is_some_and(|path| !path.exists());
        let expected = test.output.as_ref().filter(|_| !is_new).map(fs::read).transpose()?;
        // Decoding the expected file can make it up to three times as long.
        let output_limit = expected.as_ref().map(|bytes| 3 * bytes.len() + MAX_EXCESS_BYTES);
        let launch = Launch {
            arguments: self.arguments,
            program,
            test: index,
            libraries: &libraries.files,
            input: test.input.as_deref(),
            output_limit: blessed_file.map(|_| bless::MAX_OUTPUT_BYTES).or(output_limit),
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
        let wrong_ending = wrong_ending(test, &run);
        // A run that has ended wrongly is no model for later ones.
        if let Some((path, project)) = blessed_file.zip(self.selected.project.as_ref())
            && wrong_ending.is_none()
            && (is_new || !complaints.is_empty())
        {
            return Ok(match bless::write(path, &run.output, project) {
                Ok(()) => Verdict::Blessed(path.clone()),
                Err(error) => Verdict::Failed(format!("{}\n", printable(&error.notes.join("; ")))),
            });
        }
        complaints.extend(wrong_ending);
        let expects_values = test.call.as_ref().is_some_and(|call| !call.expect.is_empty());
        Ok(if !complaints.is_empty() {
            Verdict::Failed(complaints)
        } else if test.output.is_none() && test.error.is_none() && !expects_values {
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
            Verdict::Blessed(path) => {
                (&mut self.passed, format!("wrote {}\n", printable(&path.to_string_lossy())))
            }
            Verdict::NothingToCompare => (
                &mut self.uncompared,
                "ran, with nothing to compare: it has no `output`, `error` or `expect`\n".into(),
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

fn wrong_ending(test: &Test, run: &Run) -> Option<String> {
    let expected = test.error.map(|code| code.name());
    Some(match (&run.ending, expected) {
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
        (Some(Ending::Unmet(lines)), _) => lines.clone(),
        (Some(Ending::Error { report, .. }), None) => report.clone(),
        (Some(Ending::Error { code, .. }), Some(expected)) if code == expected => return None,
        (Some(Ending::Error { report, .. }), Some(expected)) => {
            format!("expected {expected}, but got:\n{report}")
        }
    })
}
