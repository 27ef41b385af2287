//! Runs random programs in every way, on all cores, and compares the results.

use schrodie_testkit::differential::{Tally, compare_extended_seed, compare_seed};
use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

const USAGE: &str =
    "usage: differential COUNT [FIRST_SEED] [--extensions] [--threads N] [--seconds N]";
const REPORT_INTERVAL: Duration = Duration::from_secs(10);
/// The interpreter has a limit on steps, so only the compiler or its code can take this long.
const HANG: Duration = Duration::from_secs(120);
/// As much as a main thread has, and more.
const STACK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
struct Options {
    compare: fn(u64) -> Result<Tally, String>,
    count: usize,
    first_seed: u64,
    threads: usize,
    time_limit: Duration,
}

#[derive(Default)]
struct Progress {
    tally: Tally,
    next_seed: u64,
    /// The seeds being compared, and since when.
    running: BTreeMap<u64, Instant>,
    problem: Option<String>,
}

fn parse_options() -> Option<Options> {
    let mut threads = thread::available_parallelism().map_or(1, usize::from);
    let mut has_extensions = false;
    let mut time_limit = Duration::MAX;
    let mut numbers: Vec<u64> = Vec::new();
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--extensions" => has_extensions = true,
            "--threads" => threads = arguments.next()?.parse().ok()?,
            "--seconds" => time_limit = Duration::from_secs(arguments.next()?.parse().ok()?),
            number => numbers.push(number.parse().ok()?),
        }
    }
    let (count, first_seed) = match numbers[..] {
        [count] => (count, 0),
        [count, first_seed] => (count, first_seed),
        _ => return None,
    };
    let compare = if has_extensions { compare_extended_seed } else { compare_seed };
    (threads > 0).then_some(Options {
        compare,
        count: count as usize,
        first_seed,
        threads,
        time_limit,
    })
}

fn work(shared: &Mutex<Progress>, options: Options, start: Instant) {
    let mut progress = shared.lock().unwrap();
    while progress.problem.is_none()
        && progress.tally.compared + progress.running.len() < options.count
        && start.elapsed() < options.time_limit
    {
        let seed = progress.next_seed;
        progress.next_seed += 1;
        progress.running.insert(seed, Instant::now());
        drop(progress);

        let outcome = (options.compare)(seed);

        progress = shared.lock().unwrap();
        progress.running.remove(&seed);
        match outcome {
            Ok(tally) => progress.tally.add(&tally),
            Err(problem) => progress.problem = Some(problem),
        }
    }
}

fn main() -> ExitCode {
    let Some(options) = parse_options() else {
        eprintln!("{USAGE}");
        return ExitCode::FAILURE;
    };
    let start = Instant::now();
    let shared =
        Arc::new(Mutex::new(Progress { next_seed: options.first_seed, ..Progress::default() }));
    // The threads are not scoped, since one that hangs must not keep the process alive.
    let mut workers = Vec::new();
    for _ in 0..options.threads {
        let shared = Arc::clone(&shared);
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        workers
            .push(builder.spawn(move || work(&shared, options, start)).expect("a thread starts"));
    }

    let mut last_report = start;
    while !workers.iter().all(|worker| worker.is_finished()) {
        thread::sleep(Duration::from_millis(100));
        let mut progress = shared.lock().unwrap();
        if let Some((seed, _)) = progress.running.iter().find(|(_, since)| since.elapsed() > HANG) {
            progress.problem = Some(format!("seed {seed}: no end after {HANG:?}"));
        }
        if progress.problem.is_some() {
            break;
        }
        if last_report.elapsed() >= REPORT_INTERVAL {
            last_report = Instant::now();
            let seconds = start.elapsed().as_secs();
            let Progress { tally, next_seed, .. } = &*progress;
            eprintln!("{seconds} s: {} programs agree; next seed {next_seed}", tally.compared);
        }
    }

    let progress = shared.lock().unwrap();
    println!("{}; next seed {}", progress.tally, progress.next_seed);
    if let Some(problem) = &progress.problem {
        eprintln!("{problem}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
