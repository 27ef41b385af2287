//! A case is `NAME.i`, `NAME.3i` to `NAME.7i` or `NAME.schrodie`, with `NAME.flags` (options),
//! `NAME.in` (input), `NAME.out` (exact output) and `NAME.err` (such as `compile E079` or
//! `run E275`) beside it where it has them.

use crate::support::{Scratch, sources_in};
use std::fs;

fn run_cases(folder: &str) {
    let scratch = Scratch::new();
    for case in sources_in(folder) {
        let beside = |extension| fs::read(case.with_extension(extension)).unwrap_or_default();
        let flags = String::from_utf8(beside("flags")).unwrap();
        let arguments: Vec<&str> = flags.split_whitespace().chain(case.to_str()).collect();
        let result = scratch.run_every_way(&arguments, &beside("in"));
        assert_eq!(result.stdout, beside("out"), "{case:?}");
        match String::from_utf8(beside("err")).unwrap().trim().split_once(' ') {
            None => assert_eq!(result.status, Some(0), "{case:?}: {}", result.stderr),
            Some((phase, code)) => {
                result.assert_fails_with(&[&format!("error[{code}]")]);
                let is_accepted =
                    scratch.schrodie(&[&["check"], &arguments[..]].concat()).status == Some(0);
                assert_eq!(is_accepted, phase == "run", "{case:?} fails in the wrong phase");
            }
        }
    }
}

#[test]
fn classic() {
    run_cases("tests/conformance/classic");
}

#[test]
fn schrodie() {
    run_cases("tests/conformance/schrodie");
}

#[test]
fn reported() {
    run_cases("tests/conformance/reported");
}

#[test]
fn extensions() {
    run_cases("tests/conformance/extensions");
}

#[test]
fn corners() {
    run_cases("tests/corners");
}
