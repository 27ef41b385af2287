//! Programs against their twins: the same algorithms in C.

use crate::measure::{
    Job, geometric_mean, median_times, milliseconds, name_of, print_header, programs_in,
    require_equal_outputs,
};
use crate::{Result, SCHRODIE, prose, repository};
use std::fs;
use std::path::{Path, PathBuf};

const PROSE_BYTES: usize = 20_000_000;

/// `outside` is a folder of more programs with twins, which get a table of their own.
pub fn compare(outside: Option<&Path>, scratch: &Path, runs: usize) -> Result {
    let twins = repository().join("crates/schrodie/benches/twins");
    let text = scratch.join("prose.txt");
    fs::write(&text, prose::generate(PROSE_BYTES))?;
    let measure = |program: &PathBuf| {
        let name = name_of(program);
        eprintln!("measuring {name}");
        // A program with no input of its own is a filter.
        let own_input = Some(program.with_extension("in")).filter(|input| input.exists());
        let input = own_input.unwrap_or_else(|| text.clone());
        Job::new(scratch, SCHRODIE).with(["build", "-o", "ours"]).with([program]).run()?;
        build_twin(program, scratch)?;
        let jobs = ["ours", "twin"]
            .map(|built| Job::new(scratch, scratch.join(built)).reading(Some(&input)));
        require_equal_outputs(&jobs).map_err(|error| format!("{name}: {error}"))?;
        let times = median_times(&jobs, runs)?;
        Ok((name, times[0], times[1]))
    };

    let mut own = Vec::new();
    for folder in ["standard", "styles", "variants", "text", "floats"] {
        own.extend(programs_in(&twins.join(folder))?);
    }
    for programs in [Some(own), outside.map(programs_in).transpose()?].into_iter().flatten() {
        let rows: Vec<_> = programs.iter().map(measure).collect::<Result<_>>()?;
        print_ratios(["Workload", "schrodie", "`cc -O2`"], &rows);
    }
    Ok(())
}

/// Compiles a program's twin to `twin`.
pub fn build_twin(program: &Path, scratch: &Path) -> Result {
    let headers = repository().join("crates/schrodie/benches/twins/standard");
    // A fused multiply-add would round differently.
    let compiler = Job::new(scratch, "cc").with(["-O2", "-ffp-contract=off", "-o", "twin", "-I"]);
    compiler.with([headers, program.with_extension("c")]).run().map(drop)
}

/// Prints how many times as long each first time is as the second, with the mean and the worst.
pub fn print_ratios(titles: [&str; 3], rows: &[(String, f64, f64)]) {
    print_header(&[titles[0], titles[1], titles[2], "Times as long"]);
    let mut ratios = Vec::new();
    for (name, first, second) in rows {
        let ratio = first / second;
        println!("| {name} | {} | {} | {ratio:.2}× |", milliseconds(*first), milliseconds(*second));
        ratios.push(ratio);
    }
    println!("| geometric mean | | | {:.2}× |", geometric_mean(&ratios));
    if let Some((row, ratio)) = rows.iter().zip(&ratios).max_by(|a, b| a.1.total_cmp(b.1)) {
        println!("| worst: {} | | | {ratio:.2}× |", row.0);
    }
}
