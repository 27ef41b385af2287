//! Each source file in three folders of `tests/` is a test, named for its path: for example
//! `conformance::classic::mingle`, `corners::thorn` or `messages::unparsable`.
//!
//! A case in `conformance` or `corners` may have these beside it: `NAME.flags` (options), `NAME.in`
//! (input), `NAME.out` (the exact output) and `NAME.err` (such as `compile E079` or `run E275`). It runs
//! in all six ways, and as its decompiled C. A case in `messages` has what it prints on standard error in a snapshot.
//!
//! `CASE_COMMAND` may name a script that stands for `schrodie run` on another platform. The cases then
//! run by that alone, and `CASE_STEP=N` tries only every Nth.

#![allow(clippy::disallowed_methods, reason = "files are read and written here")]

#[allow(dead_code, reason = "the product's other tests use the rest")]
mod support;

use libtest_mimic::{Arguments, Trial};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};
use support::{Finished, Scratch, assert_snapshot, finish, repository, sources_in};

fn main() -> ExitCode {
    let step = env::var("CASE_STEP").map_or(1, |step| step.parse().unwrap());
    let mut trials = Vec::new();
    for (folder, check) in [
        ("conformance", check_run as fn(&Path)),
        ("corners", check_run),
        ("messages", check_message),
    ] {
        for case in sources_in(&format!("tests/{folder}")).into_iter().step_by(step) {
            let stem = case.strip_prefix(repository("tests")).unwrap().with_extension("");
            let name = stem.to_str().unwrap().replace(['/', '\\'], "::");
            trials.push(Trial::test(name, move || {
                check(&case);
                Ok(())
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn beside(case: &Path, extension: &str) -> Vec<u8> {
    fs::read(case.with_extension(extension)).unwrap_or_default()
}

fn check_run(case: &Path) {
    let scratch = Scratch::new();
    let flags = String::from_utf8(beside(case, "flags")).unwrap();
    let arguments: Vec<&str> = flags.split_whitespace().chain(case.to_str()).collect();
    let input = beside(case, "in");
    let result = match env::var_os("CASE_COMMAND") {
        Some(command) => finish(scratch.command(command).args(&arguments), &input),
        None => {
            let result = scratch.run_every_way(&arguments, &input);
            // The C is the same everywhere, and a C compiler under Wine is slow to start.
            if !cfg!(windows) {
                check_decompiled(&scratch, &arguments, &input, &result);
            }
            result
        }
    };
    assert_eq!(
        result.stdout.escape_ascii().to_string(),
        beside(case, "out").escape_ascii().to_string()
    );

    let error = String::from_utf8(beside(case, "err")).unwrap();
    let Some((phase, code)) = error.trim().split_once(' ') else {
        return assert_eq!(result.status, Some(0), "{}", result.stderr);
    };
    result.assert_fails_with(&[&format!("error[{code}]")]);
    let is_accepted = scratch.schrodie(&[&["check"], &arguments[..]].concat()).status == Some(0);
    assert_eq!(is_accepted, phase == "run", "it fails in the wrong phase");
}

fn check_decompiled(scratch: &Scratch, arguments: &[&str], input: &[u8], expected: &Finished) {
    match scratch.build_decompiled(arguments, &[]) {
        Ok(mut program) => assert_eq!(finish(&mut program, input).outcome(), expected.outcome()),
        Err(refusal) if refusal.stderr.contains("cannot be shown as C") => {}
        Err(error) => assert_eq!(error.outcome(), expected.outcome()),
    }
}

fn check_message(case: &Path) {
    let scratch = Scratch::new();
    let name = case.file_name().unwrap().to_str().unwrap();
    scratch.write(name, fs::read(case).unwrap());
    let result = scratch.run_every_way(&[name], &beside(case, "in"));
    assert_snapshot(case.file_stem().unwrap().to_str().unwrap(), &result.stderr);
}
