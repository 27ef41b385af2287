//! When the machine lets us down, nothing is lost and nothing is left behind.

use crate::support::{SCHRODIE, Scratch, assert_snapshot, finish};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const FILES: [(&str, &str); 3] = [
    ("one.i", "DO READ OUT #1 PLEASE GIVE UP"),
    ("endless.i", "DO COME FROM (1) (1) PLEASE READ OUT #1"),
    ("one", "an earlier build"),
];

/// Runs a script that must fail and change nothing, and gives its message.
#[track_caller]
fn harmless_failure(script: &str, words: &[&str]) -> String {
    let scratch = Scratch::with(&FILES);
    let result = scratch.shell(script);
    result.assert_fails_with(words);
    assert_eq!(scratch.listing(), ["endless.i", "one", "one.i"]);
    FILES.iter().for_each(|(name, text)| assert_eq!(scratch.read(name), *text));
    result.stderr
}

#[test]
fn a_missing_source() {
    assert_snapshot(
        "missing-file",
        &harmless_failure("schrodie build one.schrodie", &["did you mean `one.i`"]),
    );
    harmless_failure("schrodie build .", &["E777", "*.schrodie"]);
    harmless_failure("schrodie fmt one.i gone.i", &["E777", "gone.i"]);
}

#[test]
fn a_missing_or_failing_linker() {
    assert_snapshot(
        "missing-linker",
        &harmless_failure(&format!("PATH=/nowhere '{SCHRODIE}' build one.i"), &["E888"]),
    );
    for (behaviour, words) in [
        ("echo 'ld: no luck' >&2; exit 3", "no luck"),
        ("kill -9 $$", "signal"),
        ("true", "no executable"),
    ] {
        let tools = Scratch::with(&[("cc", &format!("#!/bin/sh\n{behaviour}\n"))]);
        let script = format!(
            "chmod +x '{0}/cc'; PATH='{0}':$PATH schrodie build one.i",
            tools.path("").display()
        );
        harmless_failure(&script, &["E888", words]);
    }
}

#[test]
fn an_unwritable_output() {
    assert_snapshot(
        "unwritable-output",
        &harmless_failure("schrodie build one.i -o nowhere/one", &["E888"]),
    );
    harmless_failure("schrodie build one.i -o .", &["E888"]);
    harmless_failure("TMPDIR=/nowhere schrodie build one.i", &["E888", "/nowhere"]);
}

#[test]
fn no_output_overwrites_an_input() {
    assert_snapshot(
        "output-is-input",
        &harmless_failure("schrodie build one.i -o ./one.i", &["E888"]),
    );
    harmless_failure("schrodie build one.i --lib endless.i --emit ir -o endless.i", &["E888"]);
    let scratch = Scratch::with(&[("bare", FILES[0].1)]);
    scratch.schrodie(&["build", "bare"]).assert_fails_with(&["-o"]);
    assert_eq!(scratch.read("bare"), FILES[0].1);
}

#[test]
fn a_full_disk() {
    // A limit on file size makes writes fail part of the way through, as a full disk does.
    for command in [
        "build one.i",
        "build one.i --emit obj -o one",
        "build one.i --emit ir -o one",
        "fmt one.i",
    ] {
        harmless_failure(&format!("ulimit -f 0; schrodie {command}"), &["E888"]);
    }
    harmless_failure("ulimit -f 16; schrodie build one.i --emit obj -o one", &["E888"]);
    assert_snapshot("full-disk", &harmless_failure("schrodie run one.i > /dev/full", &["E888"]));
    for command in [
        "run --interpret endless.i",
        "run endless.i",
        "text Hello",
        "build one.i --emit ir",
        "--help",
        "--version",
        "help run",
        "fmt - < one.i",
    ] {
        harmless_failure(&format!("schrodie {command} > /dev/full"), &["E888", "No space left"]);
    }
    Scratch::with(&FILES)
        .shell("schrodie build one.i && ./one > /dev/full")
        .assert_fails_with(&["E888"]);
    assert_eq!(Scratch::new().shell("schrodie check gone.i 2> /dev/full").status, Some(1));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = Scratch::with(&FILES);
    scratch.schrodie(&["build", "endless.i"]).quiet_output();
    for command in ["./endless", "schrodie run endless.i", "schrodie run --interpret endless.i"] {
        let script = format!("{{ {command}; echo $? > status; }} | head -n 2; cat status");
        assert_eq!(scratch.shell(&script).quiet_output(), " \nI\n0\n");
    }
}

#[test]
fn builds_at_once_in_one_folder_do_not_meet() {
    let scratch = Scratch::with(&FILES);
    let script = "rm one; for n in 1 2 3 4; do schrodie build one.i & schrodie build endless.i & done; wait; ./one";
    assert_eq!(scratch.shell(script).quiet_output(), " \nI\n");
    assert_eq!(scratch.listing(), ["endless", "endless.i", "one", "one.i"]);
}

#[test]
fn output_is_flushed_before_input_is_awaited() {
    let scratch =
        Scratch::with(&[("ask.schrodie", "DO READ OUT #1 DO WRITE IN .1 PLEASE GIVE UP")]);
    finish(scratch.command(SCHRODIE).args(["build", "ask.schrodie"]), b"").quiet_output();
    let mut child = scratch
        .command(scratch.path("ask"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "1");
    child.stdin.take().unwrap().write_all(b"2\n").unwrap();
    assert!(child.wait().unwrap().success());
}
