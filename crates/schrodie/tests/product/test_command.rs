//! `schrodie test` says ok only for what it has checked.

use crate::projects::{assert_report, project};
use serde_json::json;

const ONE: (&str, &str) = ("one.schrodie", "DO READ OUT #1 DO GIVE UP");
const PRINTS_ONE: (&str, &str) = ("1.out", "1\n");

#[test]
fn a_test_with_an_unknown_key_fails() {
    let tests = json!([{ "expect_output": "2.out" }, { "output": "1.out" }]);
    let scratch = project(&[ONE, PRINTS_ONE], json!([{ "files": [ONE.0], "tests": tests }]));
    let words = ["test 1 ... FAILED", "`expect_output`", "1 passed, 1 failed"];
    assert_report(scratch.schrodie(&["test"]), 1, &words);
    assert_report(scratch.schrodie(&["test", "-Awarnings"]), 1, &words);
    assert_report(scratch.schrodie(&["run"]), 0, &["warning[W050]"]);
}

#[test]
fn nothing_checked_is_never_a_plain_pass() {
    let files = [ONE, PRINTS_ONE, ("lost.i", "DO (1) NEXT")];
    let good = json!({ "files": [ONE.0], "tests": [{ "output": "1.out" }] });
    for (programs, status, words) in [
        (json!([{ "files": [ONE.0] }]), 1, "no `tests`"),
        (json!([{ "files": [ONE.0], "tests": [] }]), 1, "no `tests`"),
        (
            json!([good, { "files": ["lost.i"] }]),
            1,
            "lost ... FAILED\nthe program does not compile",
        ),
        (
            json!([{ "files": [ONE.0], "tests": [{}] }]),
            0,
            "0 passed, 0 failed, 1 with nothing to compare",
        ),
    ] {
        assert_report(project(&files, programs).schrodie(&["test"]), status, &[words]);
    }
}

#[test]
fn c_is_compared_and_cannot_end_the_other_tests() {
    let own = r#"#include <stdio.h>
    #include <stdlib.h>
    static int calls;
    void act(unsigned short what) {
        printf("%d\n", ++calls);
        fflush(stdout);
        if (what == 2) exit(0);
        if (what == 3) _Exit(3);
        while (what == 4) {}
        if (what == 5) *(volatile int *)8 = 0;
    }"#;
    let main = ("main.schrodie", "DO WRITE IN .1 DO (ACT) NEXT DO GIVE UP");
    let test = |name, what, output| json!({ "name": name, "args": [what], "output": output });
    let mut tests = vec![
        test("wrong", 1, "empty.out"),
        test("exits", 2, "1.out"),
        test("fails", 3, "1.out"),
        json!({ "name": "hangs", "args": [4], "timeout": 0.5 }),
    ];
    // Windows may answer a crash with a dialog.
    tests.extend(cfg!(unix).then(|| test("crashes", 5, "1.out")));
    let failures = format!("2 passed, {} failed", tests.len());
    tests.extend([test("first", 1, "1.out"), test("second", 1, "1.out")]);
    let program =
        json!({ "files": [main.0], "import": ["ACT(.1)"], "link": ["own.c"], "tests": tests });
    let scratch = project(&[main, ("own.c", own), PRINTS_ONE, ("empty.out", "")], json!([program]));
    for flag in ["--interpret", "--no-interpret"] {
        let words = ["+1\n", "`exit` in C", "timed out after 0.5 s", "second ... ok", &failures];
        assert_report(scratch.schrodie(&["test", flag]), 1, &words);
    }
}

#[test]
fn an_endless_test_runs_out_of_time() {
    let endless = ("endless.i", "DO COME FROM (1) (1) PLEASE .1 <- #1");
    let tests = json!([{ "timeout": 0.2 }, { "timeout": 0.2, "error": "E700" }]);
    let scratch = project(&[endless], json!([{ "files": [endless.0], "tests": tests }]));
    for flag in ["--interpret", "--no-interpret"] {
        assert_report(scratch.schrodie(&["test", flag]), 1, &["timed out", "0 passed, 2 failed"]);
    }
}

#[test]
fn input_may_be_larger_than_any_source() {
    let first = ("first.schrodie", "DO WRITE IN .1 DO READ OUT .1 DO GIVE UP");
    let tests = json!([{ "input": "in", "output": "1.out" }]);
    let scratch = project(&[first, PRINTS_ONE], json!([{ "files": [first.0], "tests": tests }]));
    scratch.write("in", "1\n".repeat(33 << 20));
    assert_report(scratch.schrodie(&["test"]), 0, &["1 passed"]);
}
