//! The interpreter against C and against the plain reference, and what going back costs.

use crate::measure::{
    Job, geometric_mean, median, median_times, milliseconds, name_of, print_header, programs_in,
    require_equal_outputs,
};
use crate::twins::build_twin;
use crate::{Result, SCHRODIE, prose, repository};
use schrodie_debug::{Debugger, Motion};
use schrodie_driver::Options;
use schrodie_runtime::Settings;
use schrodie_testkit::run;
use std::fs;
use std::path::Path;
use std::time::Instant;

const PROSE_BYTES: usize = 200_000;
/// A twin ends within milliseconds, so it needs more samples.
const SAMPLE_FACTOR: usize = 20;
const LONG_RUN: u64 = 100_000_000;
const SLICE: usize = 10_000;

/// Programs with a `NAME.in` need a `NAME.small` too, since the reference would take hours on that.
pub fn compare(outside: Option<&Path>, scratch: &Path, runs: usize) -> Result {
    let own = repository().join("crates/schrodie/benches/twins/standard");
    for folder in [Some(own.as_path()), outside].into_iter().flatten() {
        compare_folder(folder, scratch, runs)?;
    }
    print_header(&["After 100,000,000 statements of", "A step back takes", "`reverse-next`"]);
    for name in ["fib.i", "quicksort.i", "sieve.schrodie"] {
        time_going_back(&own.join(name), runs)?;
    }
    Ok(())
}

fn compare_folder(folder: &Path, scratch: &Path, runs: usize) -> Result {
    let text = scratch.join("prose.txt");
    fs::write(&text, prose::generate(PROSE_BYTES))?;
    let commands = scratch.join("commands");
    fs::write(&commands, "run\n")?;
    fs::write(scratch.join("idle.c"), "int main(void) { return 0; }")?;
    Job::new(scratch, "cc").with(["-O2", "-o", "idle", "idle.c"]).run()?;

    print_header(&[
        "Workload",
        "Interpreted",
        "Times as long as C",
        "Faster than `--no-intrinsics` by",
        "Recording takes",
    ]);
    let mut columns = [const { Vec::new() }; 3];
    for program in programs_in(folder)? {
        let is_filter = !program.with_extension("in").exists();
        let input = if is_filter { text.clone() } else { program.with_extension("small") };
        if !input.exists() {
            eprintln!("{} is left out, for lack of {}", name_of(&program), input.display());
            continue;
        }
        build_twin(&program, scratch)?;
        let [twin, idle] = ["twin", "idle"]
            .map(|name| Job::new(scratch, scratch.join(name)).reading(Some(&input)));
        let ours = |command: &[&str]| {
            Job::new(scratch, SCHRODIE)
                .with(command)
                .with([&program])
                .with(["--input"])
                .with([&input])
        };
        let plain = ours(&["run", "--interpret"]);
        let reference = ours(&["run", "--interpret", "--no-intrinsics"]);
        let recorded = ours(&["debug"]).reading(Some(&commands));
        require_equal_outputs(&[twin.clone(), plain.clone()])?;

        let c = median_times(&[twin, idle], runs * SAMPLE_FACTOR)?;
        let times = median_times(&[plain, recorded], runs)?;
        // The start of a process would flatter us.
        let ratios = [times[0] / (c[0] - c[1]), reference.run()? / times[0], times[1] / times[0]];
        print_row(&name_of(&program), &milliseconds(times[0]), ratios);
        for (column, ratio) in columns.iter_mut().zip(ratios) {
            column.push(ratio);
        }
    }
    print_row("geometric mean", "", columns.map(|column| geometric_mean(&column)));
    Ok(())
}

fn print_row(name: &str, time: &str, [against_c, gain, recording]: [f64; 3]) {
    println!("| {name} | {time} | {against_c:.0}× | {gain:.1}× | {recording:.2}× |");
}

/// Prints the median time of each motion, as the debugger's core takes it.
fn time_going_back(path: &Path, runs: usize) -> Result {
    let name = name_of(path);
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let program = run::program(&file_name, &fs::read_to_string(path)?);
    let settings = Settings { intrinsics: true, ..Settings::with_seed(0) };
    let mut debugger = Debugger::new(&program, settings, Options::default().history_bytes());
    debugger.add_input(&fs::read(path.with_extension("in"))?);
    debugger.resume(Motion::Continue);
    while debugger.statements_run() < LONG_RUN {
        if let Some(event) = debugger.run(SLICE) {
            return Err(format!("{name} stopped too soon: {event:?}").into());
        }
    }
    debugger.pause();
    while debugger.run(SLICE).is_none() {}

    let mut medians = Vec::new();
    for motion in [Motion::StepIn, Motion::StepOver] {
        let mut times = Vec::new();
        for _ in 0..runs {
            let start = Instant::now();
            debugger.reverse(motion).map_err(|error| error.to_string())?;
            while debugger.run(SLICE).is_none() {}
            times.push(start.elapsed().as_secs_f64());
        }
        medians.push(milliseconds(median(times)));
    }
    println!("| {name} | {} |", medians.join(" | "));
    Ok(())
}
