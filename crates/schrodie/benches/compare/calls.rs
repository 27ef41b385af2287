//! What a call from C costs, beside a call of a C function in a shared library.

use crate::measure::{Job, median_times, print_header, require_equal_outputs};
use crate::{Result, SCHRODIE, repository};
use std::path::Path;

const CALLS: u32 = 100_000_000;

/// A C program that takes `ours` or `twin`, and how often to call that.
pub fn build_host(scratch: &Path) -> Result<Job> {
    let source = |name: &str| [repository().join("crates/schrodie/benches/calls").join(name)];
    let export = ["build", "--emit=shared", "--export=MIX(::1,::2)->::3", "-o", "libmix.so"];
    Job::new(scratch, SCHRODIE).with(export).with(source("mix.schrodie")).run()?;
    let cc = || Job::new(scratch, "cc").with(["-O2", "-I."]);
    cc().with(["-shared", "-fPIC", "-o", "libtwin.so"]).with(source("twin.c")).run()?;
    cc().with(source("host.c")).with(["./libmix.so", "./libtwin.so", "-o", "host"]).run()?;
    Ok(Job::new(scratch, scratch.join("host")))
}

pub fn compare(scratch: &Path, runs: usize) -> Result {
    eprintln!("measuring calls");
    let host = build_host(scratch)?;
    let jobs = ["ours", "twin"].map(|callee| host.clone().with([callee, &CALLS.to_string()]));
    require_equal_outputs(&jobs)?;
    let times = median_times(&jobs, runs)?;
    let [ours, twin] = [0, 1].map(|job| 1e9 * times[job] / f64::from(CALLS));
    print_header(&[
        "A call of an exported routine",
        "Of a C function",
        "Difference",
        "Times as long",
    ]);
    println!("| {ours:.1} ns | {twin:.1} ns | {:.1} ns | {:.1}× |", ours - twin, ours / twin);
    Ok(())
}
