//! What must hold on every platform, and what `--target` says when it cannot help.

use crate::support::{SCHRODIE, Scratch, finish, read, repository};
use std::env::consts::EXE_SUFFIX;

const GIVES_UP: (&str, &str) = ("p.i", "PLEASE GIVE UP\n");

#[test]
fn every_byte_passes_through_unchanged() {
    // It reads each byte from the tape, and writes it back with its bits reversed, as the tape wants.
    let copy = "DO ,1 <- #1 DO COME FROM (1) DO WRITE IN ,1 DO .1 <- ,1 SUB #1
        DO .5 <- '?\".1~#256\"$#2'~#3 DO (2) NEXT
        DO .2 <- .10 DO (1000) NEXT DO .10 <- .3~#255 DO .2 <- .10
        DO .2 <- '.2~#15'$'.2~#240' DO .2 <- '.2~#15'$'.2~#240' DO .2 <- '.2~#15'$'.2~#240'
        DO .1 <- .11 DO .11 <- .2 DO (1010) NEXT DO ,1 SUB #1 <- .3 (1) DO READ OUT ,1
        (2) DO (3) NEXT DO GIVE UP (3) DO RESUME .5";
    let bytes: Vec<u8> = (0..=255).chain(*b"\r\n\n\r\x1Aafter").collect();
    let copied =
        Scratch::with(&[("copy.i", copy)]).run_every_way(&["copy.i", "--no-politeness"], &bytes);
    assert_eq!((copied.status, copied.stdout), (Some(0), bytes));
}

#[test]
fn the_original_command_line_writes_an_executable_of_this_platform() {
    let scratch = Scratch::new();
    let mut command = scratch.command(SCHRODIE);
    for name in ["start", "tables", "tour", "weigh"] {
        command.arg(repository(&format!("examples/warnsdorff/{name}.schrodie")));
    }
    finish(command.args(["-b", "-r:syslib64.dll", "-noplease"]), b"").quiet_output();
    let name = format!("start{EXE_SUFFIX}");
    assert_eq!(scratch.listing(), [name.as_str()]);
    let tour = finish(&mut scratch.command(scratch.path(name)), b"").quiet_output();
    assert_eq!(tour, read("examples/warnsdorff/e4.out"));
}

#[test]
fn an_unknown_target_lists_those_on_board() {
    let scratch = Scratch::with(&[GIVES_UP]);
    let host = schrodie_native::RUNTIMES[0].triple;
    for form in [&[][..], &["--emit", "obj"], &["--emit", "asm"]] {
        let refused =
            scratch.schrodie(&[&["build", "p.i", "--target", "vax-dec-vms"], form].concat());
        refused.assert_fails_with(&["`vax-dec-vms`", host, "SCHRODIE_TARGETS"]);
    }
    assert_eq!(scratch.listing(), ["p.i"]);
    scratch.schrodie(&["build", "p.i", "--target", host]).quiet_output();
}

#[test]
fn line_tables_are_written_or_refused_by_name() {
    let built = Scratch::with(&[GIVES_UP]).schrodie(&["build", "-g", "p.i"]);
    if cfg!(target_os = "linux") {
        built.quiet_output();
    } else {
        built.assert_fails_with(&["`-g` works only for Linux"]);
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_program_needs_no_recent_glibc() {
    let symbols = Scratch::with(&[GIVES_UP]).shell("schrodie build p.i && ./p && objdump -T p");
    let symbols = symbols.quiet_output();
    let minor = |version: &str| version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    let newest: Option<u32> = symbols.split("GLIBC_2.").skip(1).filter_map(minor).max();
    assert!(newest.unwrap() <= 17, "{symbols}");
}

#[test]
#[cfg(windows)]
fn wildcards_are_expanded_in_order() {
    let scratch = Scratch::with(&[
        ("c.schrodie", "DO READ OUT #3 PLEASE GIVE UP"),
        ("a.schrodie", "DO READ OUT #1"),
        ("b.schrodie", "DO READ OUT #2"),
    ]);
    assert_eq!(scratch.schrodie(&["run", "*.schrodie"]).quiet_output(), "1\n2\n3\n");
    scratch.schrodie(&["run", "*.i"]).assert_fails_with(&["E777", "*.i"]);
}

#[test]
#[cfg(windows)]
fn no_file_is_made_beside_a_device() {
    let scratch = Scratch::with(&[GIVES_UP]);
    scratch.schrodie(&["build", "p.i", "--emit", "obj", "-o", "NUL"]).quiet_output();
    assert_eq!(scratch.listing(), ["p.i"]);
}

#[test]
fn fmt_keeps_hard_links_and_line_ends() {
    let scratch = Scratch::with(&[("p.i", "DO READ OUT#1\r\nPLEASE GIVE UP\r\n")]);
    std::fs::hard_link(scratch.path("p.i"), scratch.path("twin.i")).unwrap();
    scratch.schrodie(&["fmt", "p.i"]).quiet_output();
    assert_eq!(scratch.read("twin.i"), "        DO READ OUT #1\r\n        PLEASE GIVE UP\r\n");
    assert_eq!(scratch.listing(), ["p.i", "twin.i"]);
}
