//! `run --trace`, `--max-steps` and `--profile`.

use crate::support::{SCHRODIE, Scratch, assert_snapshot};
use std::io::Read;
use std::process::Stdio;

pub const ENDLESS: &str = "DO READ OUT #1
PLEASE READ OUT #2
DO COME FROM (L)
(L) DO .1 <- #1
DO GIVE UP
";

const EFFECTS: &str = "DO ,1 <- #2 BY #2
DO NOTE a comment is no step
DO ,1 SUB #2 #1 <- #7
DO .1 <- #2
DO .2 <- #3
DO (SUM) NEXT
DON'T .1 <- #9
DO %1 .1 <- #9
DO IGNORE .2
DO .2 <- #4
DO COME FROM (BACK)
DO READ OUT .3
DO GIVE UP
(SUM) DO NOTE .3 = .1 + .2
DO (ADD16) NEXT
DO RESUME #1
(BACK) DO GIVE UP
";

/// Counts .1 down from 3 by recursion, with a trampoline for its test.
const RECURSIVE: &str = "DO .1 <- #3
DO (DOWN) NEXT
DO GIVE UP
(DOWN) DO (TEST) NEXT
DO .2 <- #1
DO (MINUS16) NEXT
DO .1 <- .3
DO (DOWN) NEXT
DO RESUME #1
(TEST) DO (PICK) NEXT
DO RESUME #2
(PICK) DO RESUME '?\"'.1~.1'~#1\"$#1'~#3
";

fn run(source: &str, options: &[&str]) -> (Option<i32>, Vec<String>) {
    let scratch = Scratch::with(&[("p.schrodie", source)]);
    let ran = scratch
        .schrodie(&[&["run", "p.schrodie", "-Awarnings", "--no-politeness"], options].concat());
    (ran.status, squeezed(&ran.stderr))
}

/// The lines that are not empty, without their padding.
pub fn squeezed(text: &str) -> Vec<String> {
    let lines = text.lines().filter(|line| !line.is_empty());
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_trace_shows_what_each_statement_did() {
    let expected = [
        "p.schrodie:1 [0] DO ,1 <- #2 BY #2 ,1 = 2 BY 2: 0 0 | 0 0",
        "p.schrodie:3 [0] DO ,1 SUB #2 #1 <- #7 ,1 SUB #2 #1 = 7",
        "p.schrodie:4 [0] DO .1 <- #2 .1 = 2",
        "p.schrodie:5 [0] DO .2 <- #3 .2 = 3",
        "p.schrodie:6 [0] DO (SUM) NEXT",
        "p.schrodie:15 [1] DO (ADD16) NEXT .3 = 5",
        "p.schrodie:16 [1] DO RESUME #1 count 1: returns to p.schrodie:6",
        "p.schrodie:7 [0] DON'T .1 <- #9 skipped: abstained",
        "p.schrodie:8 [0] DO %1 .1 <- #9 skipped: by chance",
        "p.schrodie:9 [0] DO IGNORE .2",
        "p.schrodie:10 [0] DO .2 <- #4 .2 is ignored",
        "p.schrodie:11 [0] DO COME FROM (BACK)",
        "p.schrodie:12 [0] DO READ OUT .3",
        "p.schrodie:13 [0] DO GIVE UP",
    ];
    assert_eq!(run(EFFECTS, &["--trace"]), (Some(0), expected.map(String::from).into()));
    for start in ["--trace=SUM", "--trace=(SUM)", "--trace=ADD16"] {
        assert_eq!(run(EFFECTS, &[start]).1, expected[5..]);
    }
}

#[test]
fn a_trace_shows_a_takeover_and_a_thorn() {
    let (_, lines) = run(ENDLESS, &["--trace", "--max-steps=5"]);
    assert_eq!(lines[4], "p.schrodie:3 [0] DO COME FROM (L) took control from p.schrodie:4");
    let cats = "DO []1 <- #1 DO []2 <- #2 DO ENTANGLE []1 + []2
        DO ⟨1|ψ⟩ .1 <- #1 DO ⟨2|ψ⟩ .1 <- #2 DO GIVE UP";
    let (_, lines) = run(cats, &["--trace"]);
    assert!(lines[0].ends_with("[]1 = 1, unobserved"), "{lines:?}");
    assert_eq!(lines.iter().filter(|line| line.ends_with("cat did not remain")).count(), 1);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn output_keeps_its_place_in_a_trace() {
    let scratch = Scratch::with(&[("p.schrodie", ENDLESS)]);
    let ran = scratch.shell("schrodie run p.schrodie -Awarnings --trace --max-steps 2 2>&1");
    let lines = squeezed(&String::from_utf8(ran.stdout).unwrap());
    let expected =
        ["1", "p.schrodie:1 [0] DO READ OUT #1", "2", "p.schrodie:2 [0] PLEASE READ OUT #2"];
    assert_eq!(lines[..4], expected);
}

#[test]
fn a_trace_that_nobody_reads_ends_the_run() {
    let scratch = Scratch::with(&[("p.schrodie", ENDLESS)]);
    let mut command = scratch.command(SCHRODIE);
    command.args(["run", "p.schrodie", "-Awarnings", "--trace"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    child.stderr.take().unwrap().read_exact(&mut [0; 1000]).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn the_step_limit_reports_the_statement_and_the_stack() {
    let scratch = Scratch::with(&[("sum.schrodie", EFFECTS)]);
    let ran = scratch.schrodie(&[
        "run",
        "sum.schrodie",
        "-Awarnings",
        "--no-politeness",
        "--max-steps",
        "6",
    ]);
    assert_eq!(ran.status, Some(1));
    assert_snapshot("step-limit", &ran.stderr);
    assert_eq!(run(EFFECTS, &["--max-steps=13"]).0, Some(1));
    assert_eq!(run(EFFECTS, &["--max-steps=14"]), (Some(0), Vec::new()));
}

#[test]
fn a_profile_counts_a_recursion_once_and_a_trampoline_to_its_routine() {
    let (status, lines) = run(RECURSIVE, &["--profile"]);
    assert_eq!(status, Some(0), "{lines:?}");
    let expected = [
        "profile: 31 statements",
        "calls own with callees routine",
        "4 28 90.3% 28 90.3% (DOWN) at p.schrodie:4",
        "1 3 9.7% 31 100.0% main",
        "calls library routine",
        "3 (MINUS16)",
        "statements hottest lines",
        "4 12.9% p.schrodie:4 (DOWN) DO (TEST) NEXT",
    ];
    assert_eq!(lines[..8], expected);
}

#[test]
fn a_profile_follows_an_error() {
    let (status, lines) = run(EFFECTS, &["--profile", "--max-steps=6"]);
    assert!(status == Some(1) && lines[0].starts_with("error[E700]"));
    assert!(lines.contains(&"1 1 16.7% 1 16.7% (SUM) at p.schrodie:14".into()), "{lines:?}");
}

#[test]
fn a_project_can_set_them() {
    let project = r#"{ "programs": [{ "files": ["p.schrodie"], "allow": ["warnings"],
        "trace": "L", "maxSteps": 4, "profile": true, "tests": [{ "error": "E700" }] }] }"#;
    let scratch = Scratch::with(&[("p.schrodie", ENDLESS), ("schrodie.json", project)]);
    let ran = scratch.schrodie(&["run"]);
    ran.assert_fails_with(&["limit of 4 statements", "profile: 4 statements"]);
    assert!(ran.stderr.starts_with("p.schrodie:4"));
    let ran = scratch.schrodie(&["run", "--trace", "--max-steps=9"]);
    assert!(ran.stderr.starts_with("p.schrodie:1") && ran.stderr.contains("limit of 9"));
    assert!(scratch.schrodie(&["test"]).quiet_output().ends_with("1 passed, 0 failed\n"));

    scratch.write("p.schrodie", "DO .1 <- #1 DO GIVE UP");
    assert_eq!(scratch.schrodie(&["run", "--no-interpret"]).quiet_output(), "");
    assert_eq!(scratch.schrodie(&["test"]).status, Some(1));
    assert_eq!(scratch.schrodie(&["test", "--max-steps=1"]).status, Some(0));

    scratch.write("schrodie.json", project.replace("\"L\"", "[]"));
    scratch.schrodie(&["run"]).assert_fails_with(&["true, false or a label"]);
}

#[test]
fn wrong_usage_is_refused() {
    for options in [
        &["--trace=NOWHERE"][..],
        &["--trace=not a label"],
        &["--max-steps=0"],
        &["--profile", "--no-interpret"],
    ] {
        assert_eq!(run(EFFECTS, options).0, Some(2), "{options:?}");
    }
}
