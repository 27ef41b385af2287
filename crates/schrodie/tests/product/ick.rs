//! C-INTERCAL's command line, and the switches of the programs that it builds.

use crate::support::{Finished, SCHRODIE, Scratch, finish};
use std::env::consts::EXE_SUFFIX;

const ECHO: &str = "DO WRITE IN .1\nDO READ OUT .1\nPLEASE GIVE UP\n";
const FIVE: &str = "DO READ OUT #5\nDO GIVE UP\n";

fn start(scratch: &Scratch, program: &str, arguments: &[&str]) -> Finished {
    finish(scratch.command(scratch.path(program)).args(arguments), b"FOUR\n")
}

#[track_caller]
fn assert_wrong_usage(result: &Finished, words: &str) {
    assert_eq!(result.status, Some(2), "{}", result.stderr);
    assert!(result.stderr.contains(words), "no `{words}` in:\n{}", result.stderr);
}

#[test]
fn each_file_becomes_an_executable_beside_it() {
    let scratch = Scratch::with(&[("src/echo.i", ECHO), ("five.i", FIVE)]);
    scratch.schrodie(&["ick", "-bOf", "-b", "src/echo.i", "-aFm", "five.i"]).quiet_output();
    assert_eq!(scratch.listing(), [&format!("five{EXE_SUFFIX}"), "five.i", "src"]);
    assert_eq!(start(&scratch, "src/echo", &[]).quiet_output(), "  \nIV\n");
    assert_eq!(start(&scratch, "five", &[]).quiet_output(), " \nV\n");
}

#[test]
fn threads_and_other_bases_build_too() {
    let threaded = "MAYBE READ OUT #1\nPLEASE GO BACK\nDO GIVE UP\n";
    let scratch = Scratch::with(&[
        ("back.i", threaded),
        ("sum.3i", "DO .1 <- #^2\nDO READ OUT .1\nPLEASE GIVE UP\n"),
    ]);
    scratch.write("five.2i", FIVE);
    scratch.schrodie(&["ick", "-bm", "back.i", "sum.3i", "five.2i"]).quiet_output();
    assert_eq!(start(&scratch, "five", &[]).quiet_output(), " \nV\n");
    assert_eq!(start(&scratch, "back", &["+wimpmode"]).quiet_output(), "1\n");
    assert_eq!(start(&scratch, "sum", &["+wimpmode"]).quiet_output(), "39368\n");
}

#[test]
fn the_compiler_may_be_named_ick() {
    let scratch = Scratch::with(&[("five.i", FIVE)]);
    let ick = scratch.path(format!("ick{EXE_SUFFIX}"));
    #[cfg(unix)]
    std::os::unix::fs::symlink(SCHRODIE, &ick).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(SCHRODIE, &ick).unwrap();
    start(&scratch, "ick", &["-b", "five.i"]).quiet_output();
    assert_eq!(start(&scratch, "five", &["+wimpmode"]).quiet_output(), "5\n");
    assert!(start(&scratch, "ick", &["-@"]).quiet_output().contains("Allow threads"));
    assert_wrong_usage(&start(&scratch, "ick", &[]), "<FILE>");
}

#[test]
fn every_other_letter_is_explained() {
    let scratch = Scratch::with(&[("five.i", FIVE)]);
    for letter in "cdeghloptuvwxyCEHPUXY".chars() {
        let result = scratch.schrodie(&["ick", &format!("-b{letter}O"), "five.i"]);
        assert_wrong_usage(&result, &format!("`-{letter}` is C-INTERCAL's option for"));
    }
    assert_wrong_usage(&scratch.schrodie(&["ick", "five.i", "-y"]), "use `schrodie debug`");
    assert_wrong_usage(&scratch.schrodie(&["ick", "-bz", "five.i"]), "'-z'");
    assert_eq!(scratch.listing(), ["five.i"]);
}

#[test]
fn a_bad_file_stops_the_command() {
    let scratch = Scratch::with(&[("bad.i", "DO (1) NEXT"), ("five.i", FIVE), ("five.c", "")]);
    assert_wrong_usage(&scratch.schrodie(&["ick", "five.i", "five.c"]), "`five.c` does not end");
    scratch.schrodie(&["ick", "bad.i", "five.i"]).assert_fails_with(&["E129"]);
    scratch.schrodie(&["ick", "missing.7i"]).assert_fails_with(&["E777", "missing.7i"]);
    assert_eq!(scratch.listing(), ["bad.i", "five.c", "five.i"]);
}

#[test]
fn only_its_programs_take_switches() {
    let scratch = Scratch::with(&[("echo.i", ECHO)]);
    scratch.schrodie(&["ick", "echo.i"]).quiet_output();
    let echo = |arguments: &[&str]| start(&scratch, "echo", arguments);
    assert_eq!(echo(&["+wimpmode"]).quiet_output(), "4\n");
    assert_eq!(echo(&["12", "-printflow", "+wimpmode"]).quiet_output(), "12\n");
    assert_eq!(echo(&["+wimpmode", "-wimpmode"]).quiet_output(), "  \nIV\n");
    for switch in ["+help", "+instapipe", "+mystery", "+printflow", "+traditional", "+other"] {
        assert_wrong_usage(&echo(&[switch]), &format!("`{switch}`"));
    }
    assert!(!echo(&["+\x1b[2J"]).stderr.contains('\x1b'));

    scratch.schrodie(&["build", "echo.i"]).quiet_output();
    echo(&["+wimpmode"]).assert_fails_with(&["E579"]);
}
