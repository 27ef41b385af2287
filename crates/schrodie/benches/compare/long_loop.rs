//! Whether a step of a loop costs the same however many steps the loop has.

use crate::measure::{Job, median_times, print_header, require_equal_outputs};
use crate::{Result, SCHRODIE};
use schrodie_testkit::large;
use std::fs;
use std::path::Path;

/// The steps of each loop, and its rounds. The program counts rounds in 16 bits.
const LOOPS: [(usize, usize); 2] = [(50, 65_535), (1_500, 10_000)];
/// A run of this many rounds times the start of the process, and is short enough to interpret.
const FEW_ROUNDS: usize = 5;
/// The short loop ends within milliseconds, so it needs more samples.
const SAMPLE_FACTOR: usize = 3;

pub fn compare(scratch: &Path, runs: usize) -> Result {
    let input = |rounds: usize| -> Result<_> {
        let path = scratch.join(format!("rounds-{rounds}"));
        fs::write(&path, format!("{rounds}\n"))?;
        Ok(path)
    };
    let few = input(FEW_ROUNDS)?;
    let mut jobs = Vec::new();
    for (steps, rounds) in LOOPS {
        let name = format!("long-loop-{steps}");
        let source = format!("{name}.i");
        eprintln!("measuring {name}");
        fs::write(scratch.join(&source), large::long_loop(steps))?;
        Job::new(scratch, SCHRODIE).with(["build", &source]).run()?;
        let built = Job::new(scratch, scratch.join(name));
        let short = built.clone().reading(Some(&few));
        let interpreted = Job::new(scratch, SCHRODIE).with(["run", "--interpret", &source]);
        require_equal_outputs(&[short.clone(), interpreted.reading(Some(&few))])?;
        jobs.extend([built.reading(Some(&input(rounds)?)), short]);
    }
    let times = median_times(&jobs, runs * SAMPLE_FACTOR)?;

    print_header(&["Steps in the loop", "Rounds", "A step takes", "Times as long"]);
    let mut first = None;
    for ((steps, rounds), pair) in LOOPS.into_iter().zip(times.chunks(2)) {
        let nanoseconds = 1e9 * (pair[0] - pair[1]) / (steps * (rounds - FEW_ROUNDS)) as f64;
        let ratio = nanoseconds / *first.get_or_insert(nanoseconds);
        println!("| {steps} | {rounds} | {nanoseconds:.2} ns | {ratio:.2}× |");
    }
    Ok(())
}
