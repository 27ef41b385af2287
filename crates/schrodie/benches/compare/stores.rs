//! The build of a program that is nearly all constant array stores, as one that prints a text is.

use crate::measure::{Job, median_times, milliseconds, print_header};
use crate::{Result, SCHRODIE};
use schrodie_testkit::large;
use std::fs;
use std::path::Path;

const STORES: usize = 100_000;

pub fn compare(scratch: &Path, runs: usize) -> Result {
    eprintln!("measuring constant stores");
    fs::write(scratch.join("stores.i"), large::constant_stores(STORES))?;
    let build = Job::new(scratch, SCHRODIE).with(["build", "stores.i", "-o", "stores"]);
    let time = milliseconds(median_times(&[build], runs)?[0]);
    let size = fs::metadata(scratch.join("stores"))?.len() / 1024;
    print_header(&["Constant stores", "Build time", "Size"]);
    println!("| {STORES} | {time} | {size} KiB |");
    Ok(())
}
