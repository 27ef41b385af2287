//! The build of a program that is nearly all constant array stores, as one that prints a text is.

use crate::measure::{Job, median_times, milliseconds, print_header, require_equal_outputs};
use crate::{Result, SCHRODIE};
use schrodie_testkit::large;
use std::fs;
use std::path::Path;

const STORES: usize = 100_000;

pub fn compare(baseline: Option<&Path>, scratch: &Path, runs: usize) -> Result {
    eprintln!("measuring constant stores");
    fs::write(scratch.join("stores.i"), large::constant_stores(STORES))?;
    let mut compilers = vec![("schrodie", Path::new(SCHRODIE))];
    compilers.extend(baseline.map(|path| ("baseline", path)));

    let mut builds = Vec::new();
    let mut executables = Vec::new();
    for (name, compiler) in &compilers {
        builds.push(Job::new(scratch, compiler).with(["build", "stores.i", "-o", name]));
        executables.push(Job::new(scratch, scratch.join(name)));
    }
    let times = median_times(&builds, runs)?;
    require_equal_outputs(&executables)?;

    print_header(&[&format!("{STORES} constant stores"), "Build time", "Times as long", "Size"]);
    for ((name, _), time) in compilers.iter().zip(&times) {
        let size = fs::metadata(scratch.join(name))?.len() / 1024;
        let ratio = match times.get(1) {
            Some(baseline) => format!("{:.2}×", time / baseline),
            None => "–".into(),
        };
        println!("| {name} | {} | {ratio} | {size} KiB |", milliseconds(*time));
    }
    Ok(())
}
