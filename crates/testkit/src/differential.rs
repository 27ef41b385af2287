//! Holds compiled code to the interpreter, on random programs.

use crate::generate::{Case, extended, generate};
use crate::run::{COMPILED_WAYS, Runnable, Way};
use schrodie_check::Signature;
use schrodie_driver::Desugared;
use schrodie_driver::Options;
use schrodie_interp::{Interpreter, Step};
use schrodie_native::abi::task;
use schrodie_runtime::{Buffers, ErrorCode, Failure, Io, Stop};
use schrodie_syntax::SourceFile;
use std::collections::BTreeMap;
use std::{fmt, panic};

/// A long program gets more steps than its own limit, in proportion to its lines.
const MAX_STEPS_PER_LINE: usize = 300;
const MAX_WRITES: usize = 300;

/// Fails after a number of writes, which ends a loop that prints and tests the report made there.
struct Rationed {
    buffers: Buffers,
    writes_left: usize,
}

impl Rationed {
    fn new(case: &Case) -> Self {
        Self { buffers: Buffers::with_input(case.input.as_bytes()), writes_left: MAX_WRITES }
    }
}

impl Io for Rationed {
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        self.buffers.read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.writes_left = self
            .writes_left
            .checked_sub(1)
            .ok_or_else(|| Stop::new(ErrorCode::NoOutput, "enough"))?;
        self.buffers.write(bytes)
    }
}

#[derive(Default)]
pub struct Tally {
    pub compared: usize,
    pub endless: usize,
    /// The compared programs that ran more than 100 of their own statements.
    pub long_running: usize,
    pub endings: BTreeMap<&'static str, usize>,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.compared += other.compared;
        self.endless += other.endless;
        self.long_running += other.long_running;
        for (ending, count) in &other.endings {
            *self.endings.entry(ending).or_default() += count;
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let share = 100.0 * self.long_running as f64 / self.compared as f64;
        write!(f, "{} programs agree, {share:.1}% ran over 100 statements, ", self.compared)?;
        write!(f, "{} more were endless; endings: {:?}", self.endless, self.endings)
    }
}

/// Compares `count` programs, from `first_seed` on. The error describes the first disagreement.
pub fn compare(first_seed: u64, count: usize) -> Result<Tally, String> {
    compare_many(compare_seed, first_seed, count)
}

/// [`compare`] for programs that use C-INTERCAL's extensions.
pub fn compare_extended(first_seed: u64, count: usize) -> Result<Tally, String> {
    compare_many(compare_extended_seed, first_seed, count)
}

fn compare_many(
    compare_one: fn(u64) -> Result<Tally, String>,
    first_seed: u64,
    count: usize,
) -> Result<Tally, String> {
    let mut tally = Tally::default();
    let mut seeds = first_seed..;
    while tally.compared < count
        && let Some(seed) = seeds.next()
    {
        tally.add(&compare_one(seed)?);
    }
    Ok(tally)
}

/// Compares one program. A panic in the compiler is an error like any other.
pub fn compare_seed(seed: u64) -> Result<Tally, String> {
    compare_generated(generate, seed)
}

pub fn compare_extended_seed(seed: u64) -> Result<Tally, String> {
    compare_generated(extended, seed)
}

fn compare_generated(generate: fn(u64) -> Case, seed: u64) -> Result<Tally, String> {
    let case = panic::catch_unwind(|| generate(seed))
        .map_err(|_| format!("seed {seed}: the generator panicked"))?;
    let outcome = panic::catch_unwind(|| {
        let mut tally = Tally::default();
        compare_case(&case, &mut tally).map(|()| tally)
    });
    outcome.unwrap_or_else(|_| Err("a panic".into())).map_err(|problem| {
        let Case { dialect, threads, base, next_limit, source, .. } = &case;
        let memory = case.settings.memory_limit;
        let input = case.input.replace('\n', " ");
        format!(
            "seed {seed}: {problem}\n{dialect:?}, base {base}, threads {threads}, \
             {next_limit} NEXT entries, {memory} bytes\n\
             input lines: {input}\n{source}"
        )
    })
}

/// Compares a program as a library. Its start and a few of its labels are called in turn, whatever
/// errors they end in. Returns how many calls agreed.
pub fn compare_as_library(seed: u64) -> Result<usize, String> {
    const START: u32 = 65_535;
    let mut case = generate(seed);
    case.source.insert_str(0, &format!("({START}) DO NOTE\n"));
    let mut random = fastrand::Rng::with_seed(seed);
    let labels = case.source.lines().filter_map(|line| line.strip_prefix('(')?.split(')').next());
    let labels = random.choose_multiple(labels, 3);
    let export = |(index, label)| Signature::of_export(&format!("f{index}={label}()"));
    let start = START.to_string();
    let exports = [start.as_str()].into_iter().chain(labels).enumerate().map(export);
    let exports: Vec<Signature> = exports.collect::<Result<_, _>>()?;
    let calls: Vec<usize> =
        (0..6).map(|call| if call == 0 { 0 } else { random.usize(..exports.len()) }).collect();
    let program = check(&case, exports.clone())?;

    let mut expected = Rationed::new(&case);
    let mut interpreter = Interpreter::new(&program, &mut expected, case.settings);
    let endings: Vec<Option<Failure>> = (calls.iter())
        .map_while(|&call| {
            interpreter.enter(&program.exports[call]);
            interpret(&program, &mut interpreter, &case).map(|(failure, _)| failure)
        })
        .collect();
    drop(interpreter);
    if endings.len() < calls.len() {
        return Ok(0);
    }
    for way in COMPILED_WAYS {
        let options = Options { exports: exports.clone(), ..way.options() };
        let code = schrodie_driver::in_memory(&program, &options).map_err(|e| format!("{e:?}"))?;
        let mut actual = Rationed::new(&case);
        let mut instance = code.instantiate(&mut actual, case.settings);
        instance.perform(task::INITIALIZE);
        let found: Vec<Option<Failure>> =
            calls.iter().map(|&call| instance.perform(task::FIRST_EXPORT + call as u64)).collect();
        drop(instance);
        if found != endings || actual.buffers.output != expected.buffers.output {
            return Err(format!(
                "seed {seed}: {way:?} differs on {calls:?} of {exports:?}:\n{found:#?}\n\
                 instead of\n{endings:#?}\n{}",
                case.source
            ));
        }
    }
    Ok(calls.len())
}

pub fn check(case: &Case, exports: Vec<Signature>) -> Result<Desugared, String> {
    let options = Options {
        dialect: Some(case.dialect),
        threads: Some(case.threads),
        politeness: Some(false),
        next_limit: Some(case.next_limit),
        exports,
        ..Options::default()
    };
    let analysis = schrodie_driver::check_sources(
        vec![SourceFile::new(case.file_name(), case.source.clone())],
        Vec::new(),
        &options,
    );
    if let Some(error) = analysis.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(format!("the generator wrote a program with an error: {error:?}"));
    }
    Ok(schrodie_driver::desugar(analysis.program))
}

fn compare_case(case: &Case, tally: &mut Tally) -> Result<(), String> {
    let program = check(case, Vec::new())?;
    let mut expected = Rationed::new(case);
    let ending =
        interpret(&program, &mut Interpreter::new(&program, &mut expected, case.settings), case);
    let Some((failure, statements)) = ending else {
        tally.endless += 1;
        return Ok(());
    };
    for way in [Way::InterpretedWithIntrinsics].into_iter().chain(COMPILED_WAYS) {
        let mut actual = Rationed::new(case);
        let actual_failure = Runnable::new(&program, way).run_on(&mut actual, case.settings);
        if actual.buffers.output != expected.buffers.output || actual_failure != failure {
            let show = |io: &Rationed, failure: &Option<Failure>| {
                let report =
                    failure.as_ref().map(|failure| failure.render(false)).unwrap_or_default();
                format!("{:?}\n{report}", String::from_utf8_lossy(&io.buffers.output))
            };
            return Err(format!(
                "{way:?} gave\n{}\ninstead of\n{}",
                show(&actual, &actual_failure),
                show(&expected, &failure)
            ));
        }
    }
    tally.compared += 1;
    tally.long_running += usize::from(statements > 100);
    *tally
        .endings
        .entry(failure.map_or("none", |failure| failure.fault.code.name()))
        .or_default() += 1;
    Ok(())
}

/// What the interpreter prints, and the error that it ends with. `None` if it does not end soon.
pub fn reference_run(case: &Case) -> Option<(Vec<u8>, Option<ErrorCode>)> {
    let program = check(case, Vec::new()).expect("a generated program has no error");
    let mut io = Rationed::new(case);
    let (failure, _) =
        interpret(&program, &mut Interpreter::new(&program, &mut io, case.settings), case)?;
    let code = failure.map(|failure| failure.fault.code);
    (code != Some(ErrorCode::NoOutput)).then_some((io.buffers.output, code))
}

/// How the program ends, and how many of its own statements it ran.
fn interpret(
    program: &Desugared,
    interpreter: &mut Interpreter,
    case: &Case,
) -> Option<(Option<Failure>, usize)> {
    let mut statements = 0;
    for _ in 0..case.step_limit.max(MAX_STEPS_PER_LINE * case.source.lines().count()) {
        statements += usize::from(!program.is_bundled(interpreter.current()));
        match interpreter.step() {
            Ok(Step::Ended) => return Some((None, statements)),
            Ok(_) => {}
            Err(failure) => return Some((Some(*failure), statements)),
        }
    }
    None
}
