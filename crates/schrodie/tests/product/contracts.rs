//! Names and contracts in comments: what they promise, and where they are shown.

use crate::support::{SCHRODIE, Scratch, finish};
use schrodie_testkit::run::analyze;

#[test]
fn each_promise_of_a_contract_is_checked() {
    let messages = |caller: &str, contract: &str, body: &str| {
        let source = format!(
            "{caller}\nDO GIVE UP\n(R) DO NOTE {contract}\n{body}\n(S) DO .9 <- #1 DO RESUME #1\n"
        );
        let source = format!("DO (S) NEXT\n{source}");
        Vec::from_iter(
            analyze("c.schrodie", &source).diagnostics.into_iter().map(|found| found.message),
        )
        .join("; ")
    };
    let call = "DO .1 <- #1 DO (R) NEXT DO READ OUT .3";
    let both = "takes .1 a; gives .3 b";
    let copy = "DO .3 <- .1 DO RESUME #1";
    for (caller, contract, body, expected) in [
        (call, both, copy, ""),
        (call, "takes .1\nDO NOTE gives .3", copy, ""),
        (call, both, "DO STASH .2 DO .3 <- .2 <- .1 DO RETRIEVE .2 DO RESUME #1", ""),
        ("DO (R) NEXT", both, copy, "(R) takes .1 (a), which this caller has not set"),
        (call, both, "DO .3 <- #1 DO RESUME #1", "(R) takes .1, but never reads it"),
        (
            call,
            both,
            "DO RESUME .1~#1 DO .3 <- #1 DO RESUME #1",
            "(R) gives .3, but can return without setting it",
        ),
        (
            call,
            both,
            "DO STASH .3 DO .3 <- .1 DO RETRIEVE .3 DO RESUME #1",
            "(R) gives .3, but never sets it",
        ),
        (
            call,
            both,
            "DO (S) NEXT DO .3 <- .1 DO RESUME #1",
            "(R) changes .9, which its contract does not list",
        ),
        (call, "takes .1; changes .3", copy, "this reads .3, which (R) has changed"),
        (
            call,
            both,
            "DO .3 <- .1 DO STASH .3 DO RESUME #1",
            "(R) can return with .3 (b) still stashed",
        ),
        (call, "takes .1 and then .3", copy, "this contract does not parse"),
    ] {
        assert_eq!(messages(caller, contract, body), expected, "{contract}\n{body}");
    }
    let above = "DO .1 <- #1 DO (R) NEXT DO GIVE UP\nDO NOTE takes .1; gives .3\n(R) DO .4 <- .1 DO RESUME #1";
    assert_eq!(analyze("c.schrodie", above).diagnostics.len(), 2);
}

const GRID: &str = "        DO NOTE .10 is row, ,1 is grid, .1 is first
        DO ,1 <- #3
        DO .10 <- .1 <- #4
        PLEASE (PUT) NEXT
        DO GIVE UP
(PUT)   DO NOTE takes .1 int, ,1 state; gives ,1 state
        DO ,1 SUB .10 <- .1
        PLEASE RESUME #1
";

#[test]
fn errors_traces_and_the_debugger_use_names_and_a_routines_own_win() {
    let scratch = Scratch::with(&[("grid.schrodie", GRID)]);
    let failure = scratch.run_every_way(&["grid.schrodie"], b"");
    failure.assert_fails_with(&["here .1 is int, ,1 is state, .10 is row"]);
    scratch
        .schrodie(&["run", "--trace", "grid.schrodie"])
        .assert_fails_with(&[".1 (first) = 4; .10 (row) = 4"]);
    let commands = b"break PUT if int == 4\nrun\nset row = 0x2\nnext 2\nprint state SUB row\nprint row\nprint nobody\n";
    let session = finish(scratch.command(SCHRODIE).args(["debug", "grid.schrodie"]), commands);
    let shown = String::from_utf8_lossy(&session.stdout);
    assert!(shown.contains("state SUB row = 4 (") && shown.contains(".10 (row) = 2 ("), "{shown}");
    assert!(session.stderr.contains("no variable is called `nobody`"), "{}", session.stderr);
}

#[test]
fn an_export_follows_its_contract_and_its_names_cannot_break_the_header() {
    let scratch = Scratch::with(&[
        ("grid.schrodie", GRID),
        ("use.c", "#include \"grid.h\"\nint main(void) { return 0; }\n"),
    ]);
    let build = |export| {
        scratch.schrodie(&[
            "build",
            "grid.schrodie",
            "--emit",
            "static",
            "--export",
            export,
            "-o",
            "libgrid.a",
        ])
    };
    build("PUT").quiet_output();
    let header = scratch.read("grid.h");
    assert!(header.contains("uint16_t int_, const uint16_t *state_2, size_t state_2_length, const uint16_t **state_3"), "{header}");
    scratch.cc("-c use.c");
    build("sum=1021").assert_fails_with(&["has no contract"]);
}

#[test]
fn a_full_stack_is_blamed_on_the_limit_only_in_a_recursion() {
    let scratch = Scratch::with(&[
        (
            "deep.schrodie",
            "DO (1) NEXT DO GIVE UP (1) DO RESUME .1~#1 DO (1) NEXT PLEASE RESUME #1",
        ),
        ("leak.i", "(1) DO (1) NEXT"),
    ]);
    let run = |name| {
        scratch.run_every_way(&[name, "--next-limit", "1", "--no-politeness", "-Awarnings"], b"")
    };
    run("deep.schrodie").assert_fails_with(&["E123", "--next-limit"]);
    run("leak.i").assert_fails_with(&["E123", "FORGET"]);
}
