//! Tests of one routine, `--bless`, `--test`, `--input` and `new`.

use crate::support::{SCHRODIE, Scratch, finish};

const SOURCE: &str = "DO NOTE ,1 is grid, .10 is scale
DO WRITE IN .1 DO READ OUT .1 DO GIVE UP
(TABLES) DO .10 <- #3 DO RESUME #1
(SCALE) DO NOTE takes ,1; gives ,1, ::3 big; changes .1, .2, .3
DO .1 <- ,1 SUB #2 #1 DO .2 <- .10 DO (1030) NEXT DO ,1 SUB #2 #1 <- .3 DO ::3 <- VOID DO RESUME #1
";

fn project(tests: &str) -> Scratch {
    let json = format!(
        r#"{{ "programs": [{{ "files": ["p.schrodie"], "politeness": false, "allow": ["W036"], "tests": [{tests}] }}] }}"#
    );
    Scratch::with(&[("p.schrodie", SOURCE), ("schrodie.json", &json), ("seven.in", "7\n")])
}

fn report(scratch: &Scratch, arguments: &[&str]) -> String {
    String::from_utf8_lossy(&scratch.schrodie(&[&["test"], arguments].concat()).stdout).into()
}

#[test]
fn a_routine_is_called_after_its_setup_and_a_failure_shows_each_variable() {
    let call = r#""call": "SCALE", "setup": ["TABLES"], "with": { "grid": [[1, 2], [3, 4]] }"#;
    let scratch = project(&format!(
        r#"{{ {call}, "name": "right", "expect": {{ ",1": [[1, 2], [9, 4]], "big": "18446744073709551615" }} }},
           {{ {call}, "expect": {{ "scale": 3, "grid": [[1, 2], [8, 4]] }} }},
           {{ "name": "unsized", "call": "SCALE", "error": "E241" }},
           {{ "name": "wide", "call": "SCALE", "with": {{ ".1": 65536 }} }},
           {{ "name": "unknown", "call": "SCALE", "expect": {{ "nobody": 1 }} }},
           {{ "name": "library", "call": 1020, "with": {{ ".1": 1 }}, "expect": {{ ".1": 2 }} }}"#
    ));
    let shown = report(&scratch, &[]);
    for line in [
        "p: right ... ok",
        "p: SCALE ... FAILED\n.10 (scale): expected 3, and it held that\n",
        ",1 (grid): expected [[1, 2], [8, 4]], but it held [[1, 2], [9, 4]]; SUB #2 #1 is 9, not 8",
        "p: unsized ... ok",
        "65536 does not fit in .1",
        "no comment gives that name",
        "3 passed, 3 failed",
    ] {
        assert!(shown.contains(line), "{line}\n{shown}");
    }
    assert!(report(&scratch, &["--test", "right"]).ends_with("1 passed, 0 failed\n"));
    let session = finish(
        scratch.command(SCHRODIE).args(["debug", "--test", "right"]),
        b"break SCALE\nrun\nprint scale\n",
    );
    assert!(
        String::from_utf8_lossy(&session.stdout).contains(".10 (scale) = 3"),
        "{}",
        session.stderr
    );
}

#[test]
fn a_malformed_call_is_an_error_with_its_place() {
    for (test, words) in [
        (r#"{ "with": { ".1": 1 } }"#, "needs a `call`"),
        (r#"{ "call": "SCALE", "with": { ",1": [[1], [2, 3]] } }"#, "same size"),
        (r#"{ "call": "SCALE", "with": { "::1": 9007199254740993 } }"#, "53 bits"),
        (r#"{ "call": "scale" }"#, "a label"),
    ] {
        project(test).schrodie(&["test"]).assert_fails_with(&["schrodie.json:1", words]);
    }
}

#[test]
fn blessing_writes_only_the_output_of_a_run_that_ends_well() {
    let scratch = project(
        r#"{ "input": "seven.in", "output": "new/seven.out" }, { "args": ["x"], "output": "bad.out" },
           { "args": ["1"], "output": "seven.in" }, { "args": ["1"], "output": "p.schrodie" }"#,
    );
    assert!(report(&scratch, &["--bless"]).ends_with("1 passed, 3 failed\n"));
    assert_eq!(
        [scratch.read("new/seven.out"), scratch.read("seven.in"), scratch.read("p.schrodie")],
        ["7\n", "7\n", SOURCE]
    );
    assert!(!scratch.path("bad.out").exists());
}

#[test]
fn a_run_takes_its_input_from_a_test_or_a_file() {
    let scratch =
        project(r#"{ "name": "seven", "input": "seven.in" }, { "name": "eight", "args": [8] }"#);
    for (arguments, printed) in [
        (["--test", "seven"], "7\n"),
        (["--test", "eight"], "8\n"),
        (["--input", "seven.in"], "7\n"),
    ] {
        assert_eq!(scratch.schrodie(&[&["run"], &arguments[..]].concat()).quiet_output(), printed);
    }
    scratch.schrodie(&["run", "--input", "none.in"]).assert_fails_with(&["cannot read none.in"]);
    let unknown = scratch.schrodie(&["run", "--test", "nine"]);
    assert!(unknown.status == Some(2) && unknown.stderr.contains("`seven`, `eight`"));
}

#[test]
fn a_new_project_passes_its_tests_and_replaces_nothing() {
    let scratch = Scratch::new();
    scratch.schrodie(&["new", "my 'first"]).quiet_output();
    assert!(
        scratch.schrodie(&["test", "my 'first"]).quiet_output().ends_with("2 passed, 0 failed\n")
    );
    scratch.schrodie(&["fmt", "--check", "my 'first"]).quiet_output();
    scratch.schrodie(&["new", "my 'first"]).assert_fails_with(&["is there already"]);
}
