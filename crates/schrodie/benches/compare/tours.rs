//! The two tours, against a program that only gives up and against plain Rust.

use crate::measure::{Job, median_times, milliseconds, print_header, require_equal_outputs};
use crate::{Result, SCHRODIE, repository};
use schrodie_testkit::tours;
use std::path::Path;
use std::{env, fs};

/// A run this short needs many more samples than the others.
const SHORT_RUN_FACTOR: usize = 100;

pub fn print_in_rust(arguments: &[usize]) {
    match *arguments {
        [rows, columns] => print!("{}", tours::plain(rows, columns)),
        _ => print!("{}", tours::warnsdorff(arguments[0])),
    }
}

pub fn compare(scratch: &Path, runs: usize) -> Result {
    let examples = repository().join("examples");
    let build = |output: &str| Job::new(scratch, SCHRODIE).with(["build", "-o", output]);
    let built = |name: &str| Job::new(scratch, scratch.join(name));
    let in_rust = Job::new(scratch, env::current_exe()?).with(["--rust-tour"]);
    fs::write(scratch.join("nothing.schrodie"), "PLEASE GIVE UP\n")?;

    let tour_files = ["start", "tables", "tour", "weigh"]
        .map(|name| examples.join(format!("warnsdorff/{name}.schrodie")));
    let plain_files = [
        examples.join("knight/plain.schrodie"),
        "--lib".into(),
        examples.join("knight/board.schrodie"),
    ];
    let builds = [
        build("tour").with(tour_files),
        build("plain").with(plain_files),
        build("nothing").with(["nothing.schrodie"]),
    ];
    let build_times = median_times(&builds, runs)?;

    let tour = [built("tour"), in_rust.clone().with(["29"]), built("nothing")];
    let plain = [built("plain").with(["5", "6"]), in_rust.with(["5", "6"])];
    require_equal_outputs(&tour[..2])?;
    require_equal_outputs(&plain)?;
    let (tour, plain) =
        (median_times(&tour, runs * SHORT_RUN_FACTOR)?, median_times(&plain, runs)?);

    print_header(&["Tour", "Build time", "Run time", "Against", "Which takes", "Ours takes"]);
    for (name, build, ours, other, theirs) in [
        ("Warnsdorff from e4", build_times[0], tour[0], "a program that only gives up", tour[2]),
        ("Warnsdorff from e4", build_times[0], tour[0], "plain Rust", tour[1]),
        ("`plain 5 6`", build_times[1], plain[0], "plain Rust", plain[1]),
    ] {
        let ([build, our_time, their_time], ratio) =
            ([build, ours, theirs].map(milliseconds), ours / theirs);
        println!(
            "| {name} | {build} | {our_time} | {other} | {their_time} | {ratio:.2}× as long |"
        );
    }
    Ok(())
}
