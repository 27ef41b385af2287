//! A program and the C functions that it imports have one input and one output between them.

use crate::debugger::client::Debugger;
use crate::support::{SCHRODIE, Scratch, finish};
use serde_json::json;

/// Reads by turns with C, and prints by turns too.
const TAKES_TURNS: &str = "DO WRITE IN .1
    PLEASE (GET) NEXT
    DO READ OUT .1 + :2
    DO (GETINT) NEXT
    PLEASE (SCAN) NEXT
    DO (GETBYTE) NEXT
    DO READ OUT ::3 + .3
    DO GIVE UP";
const OWN: &str = r#"#include <stdio.h>
void scan(void) {
    int number = 0, sign = getchar();
    if (scanf("%d", &number) == 1) printf("%c%d\n", sign, number);
}"#;
const IMPORTS: [&str; 2] = ["getchar=GET()->:2", "SCAN()"];
const INPUT: &str = "5\r\nA-12+34!\n";
const OUTPUT: &str = "5\n65\n+34\n18446744073709551604\n33\n";

fn project() -> String {
    let program = json!({ "files": ["main.schrodie"], "import": IMPORTS, "link": ["own.c"] });
    json!({ "programs": [program] }).to_string()
}

fn scratch() -> Scratch {
    let project = project();
    Scratch::with(&[
        ("main.schrodie", TAKES_TURNS),
        ("own.c", OWN),
        ("schrodie.json", &project),
        ("in", INPUT),
    ])
}

#[test]
fn neither_side_reads_ahead_of_the_other() {
    assert_eq!(scratch().run_every_way(&["."], INPUT.as_bytes()).quiet_output(), OUTPUT);
}

#[test]
fn c_reads_the_arguments_too() {
    let scratch = scratch();
    let lines = ["5", "A-12+34!"];
    assert_eq!(scratch.schrodie(&["run", "--", lines[0], lines[1]]).quiet_output(), OUTPUT);
    scratch.schrodie(&["build"]).quiet_output();
    let built = finish(scratch.command(scratch.path("main")).args(lines), b"");
    assert_eq!(built.quiet_output(), OUTPUT);
}

#[test]
fn under_the_debug_adapter_c_has_the_programs_streams() {
    let project = project();
    let files = [("main.schrodie", TAKES_TURNS), ("own.c", OWN), ("schrodie.json", &project)];
    let keys = json!({ "program": "main.schrodie", "input": INPUT });
    assert_eq!(Debugger::with_files(&files).output_of(keys), OUTPUT);
}

#[test]
fn under_the_terminal_debugger_c_reads_no_commands() {
    let scratch = scratch();
    let debug =
        |flags: &[&str]| finish(scratch.command(SCHRODIE).arg("debug").args(flags), b"run\nrun\n");
    let transcript = debug(&["--input", "in"]).quiet_output();
    assert_eq!(transcript.matches(OUTPUT).count(), 2, "{transcript}");

    let starved = debug(&["--", "5"]);
    let transcript = String::from_utf8(starved.stdout).unwrap() + &starved.stderr;
    assert!(transcript.contains("E562") && transcript.contains("C function"), "{transcript}");
}
