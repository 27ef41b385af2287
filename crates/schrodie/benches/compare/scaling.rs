//! How the time and memory of a build grow with the program.

use crate::measure::{Job, median_times, print_header};
use crate::{Result, SCHRODIE};
use schrodie_testkit::large;
use std::fs;
use std::path::Path;

pub fn compare(scratch: &Path, runs: usize) -> Result {
    print_header(&["Statements", "Build time", "Growth", "Peak memory", "Growth"]);
    for (small, runs) in [(5_000, runs), (schrodie_check::MAX_STATEMENTS / 10, runs.min(3))] {
        let mut builds = Vec::new();
        for size in [small, 10 * small] {
            let name = format!("large-{size}.i");
            fs::write(scratch.join(&name), large::calls_and_branches(size))?;
            builds.push(Job::new(scratch, SCHRODIE).with(["build", &name]));
        }
        let times = median_times(&builds, runs)?;
        let memory = [builds[0].peak_memory()?, builds[1].peak_memory()?];
        println!("| {small} | {:.2} s | | {:.0} MiB | |", times[0], memory[0]);
        let growth = [times[1] / times[0], memory[1] / memory[0]];
        println!(
            "| {} | {:.2} s | {:.1}× | {:.0} MiB | {:.1}× |",
            10 * small,
            times[1],
            growth[0],
            memory[1],
            growth[1]
        );
    }
    Ok(())
}
