//! Programs that carry a copy of some library, against the same programs with the bundled one.

use crate::measure::{Job, median_times, name_of, programs_in, require_equal_outputs};
use crate::twins::print_ratios;
use crate::{Result, SCHRODIE};
use std::fs;
use std::path::Path;

pub fn compare(library: &Path, folder: &Path, scratch: &Path, runs: usize) -> Result {
    let library = fs::read(library).map_err(|error| format!("{}: {error}", library.display()))?;
    let mut rows = Vec::new();
    for program in programs_in(folder)? {
        let name = name_of(&program);
        eprintln!("measuring {name} with the library appended");
        let input = Some(program.with_extension("in")).filter(|input| input.exists());
        let alone = fs::read(&program)?;
        let appended = [&alone[..], b"\n", &library].concat();
        let mut jobs = Vec::new();
        for (built, text) in [("appended", appended), ("bundled", alone)] {
            let source =
                scratch.join(built).with_extension(program.extension().unwrap_or_default());
            fs::write(&source, text)?;
            // Two files that are polite by themselves may not be polite together.
            let build = ["build", "--no-politeness", "-o", built];
            Job::new(scratch, SCHRODIE).with(build).with([source]).run()?;
            jobs.push(Job::new(scratch, scratch.join(built)).reading(input.as_deref()));
        }
        require_equal_outputs(&jobs).map_err(|error| format!("{name}: {error}"))?;
        let times = median_times(&jobs, runs)?;
        rows.push((name, times[0], times[1]));
    }
    print_ratios(["Program", "With the library appended", "With ours"], &rows);
    Ok(())
}
