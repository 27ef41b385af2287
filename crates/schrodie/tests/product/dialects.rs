//! What makes a program SCHRODIE, and the habits of its original compiler that SCHRODIE allows.

use crate::support::{Finished, Scratch};
use schrodie_check::choose_dialect;
use schrodie_syntax::{Dialect, SourceFile};
use schrodie_testkit::run::analyze;

fn run(source: &str) -> Finished {
    let scratch = Scratch::with(&[("p.schrodie", source)]);
    scratch.run_every_way(&["p.schrodie", "--no-politeness", "-Awarnings"], b"")
}

fn codes(name: &str, source: &str) -> Vec<&'static str> {
    analyze(name, source).diagnostics.iter().map(|found| found.code.name()).collect()
}

#[test]
fn only_a_statement_that_can_run_decides_the_dialect() {
    for (files, is_schrodie) in [
        (&["DO NOT ::1 <- #1"][..], false),
        (&["DON'T (ADD64) NEXT DO REINSTATE CALCULATING"], false),
        (&["(1) DO NOT ::1 <- #1 AGAIN DO REINSTATE (2)"], false),
        (&["(1) DO NOT ::1 <- #1 DO NOT REINSTATE (1)"], false),
        (&["(1) DO NOT ⟨1|ψ⟩ GIVE UP DO REINSTATE (1)"], false),
        (&["DO .1 <- #1 NOTE ::1\n$#2"], false),
        (&["DO NOT ::1 <- #1 ONCE"], true),
        (&["DO REINSTATE (1)", "(1) DO NOT ::1 <- #1"], true),
        (&["DO NOT (ADD64) NEXT DO REINSTATE STASHING + NEXTING"], true),
        (&["(1) DO NOT ::1 <- #1 (2) DO NOT REINSTATE (1) DO REINSTATE (2)"], true),
    ] {
        let sources = files.iter().map(|&text| SourceFile::new("p.i", text.into()));
        let dialect = choose_dialect(&sources.collect::<Vec<_>>());
        assert_eq!(dialect == Dialect::Schrodie, is_schrodie, "{files:?}");
    }

    let overflows = "DO .1 <- #65535 DO .2 <- #1 PLEASE (1000) NEXT DO READ OUT .3 DO GIVE UP
        PLEASE DO NOT ::1 <- #1";
    let result = Scratch::with(&[("p.i", overflows)]).run_every_way(&["p.i"], b"");
    result.assert_fails_with(&["E000", "65536"]);
}

#[test]
fn a_dialect_that_only_the_text_implies_gets_a_warning() {
    let scratch = Scratch::with(&[("a.i", "DO .1 <- #1"), ("b.i", "DO ::1 <- #1 DO GIVE UP")]);
    scratch.write("c.schrodie", "DO NOTE");
    let check = |more: &[&str]| {
        scratch.schrodie(&[&["check", "--no-politeness", "a.i", "b.i"], more].concat())
    };
    assert!(check(&[]).stderr.contains("warning[W003]") && check(&[]).stderr.contains("b.i:1:4"));
    check(&["--dialect=schrodie"]).quiet_output();
    check(&["c.schrodie"]).quiet_output();
}

#[test]
fn a_wide_constant_is_cut_only_where_that_cannot_show() {
    let store = "DO ,1 <- #1 DO ,1 SUB #1 <- ##65662";
    let printed = format!("{store} DO STASH ,1 DO RETRIEVE ,1 DO READ OUT ,1 DO GIVE UP");
    assert_eq!(run(&printed).quiet_output(), "A");
    assert_eq!(codes("p.schrodie", &printed), [""; 0]);

    for read in ["READ OUT ,1 SUB #1", ",2 <- |,1", ",1 SUB ,1 SUB #1 <- #1", "FORGET ,1 SUB #1"] {
        let source = format!("{store} DO {read} DO GIVE UP");
        run(&source).assert_fails_with(&["E275", "65662"]);
        assert_eq!(codes("p.schrodie", &source), ["W002"], "{read}");
    }
    let scratch = Scratch::with(&[("p.schrodie", &format!("(1) {store} DO GIVE UP"))]);
    for flag in ["--import=puts=F(,1)", "--export=f=1()->,1"] {
        let checked = scratch.schrodie(&["check", "p.schrodie", flag]);
        assert!(checked.stderr.contains("W002"), "{flag}");
    }
}

#[test]
fn a_missing_label_is_forgiven_only_in_a_dead_call() {
    for (before, is_dead) in [
        ("DO GIVE UP", true),
        ("DO GIVE UP (1) DO .1 <- #1", true),
        ("DO (1) NEXT DO GIVE UP (1) DO RESUME #1", true),
        ("DO (1) NEXT DO GIVE UP (1) DO RESUME .1 DO NOTE\n(2)", true),
        ("DO COME FROM (1) (1) DO .1 <- #1", true),
        ("DO GIVE UP DO COME FROM .1", true),
        ("", false),
        ("DO %1 GIVE UP", false),
        ("DO NOT GIVE UP", false),
        ("DO ABSTAIN FROM (1) (1) DO GIVE UP", false),
        ("DO (1) NEXT (1) DO RESUME .1", false),
        ("DO (1) NEXT DO GIVE UP (1)", false),
        ("(1) DO .1 <- #1 DO GIVE UP DO COME FROM .1", false),
        ("DO .1 <- #1 DO GIVE UP DO COME FROM CALCULATING", false),
        ("DO NEXT FROM (1) (1) DO .1 <- #1", false),
    ] {
        let codes = codes("p.schrodie", &format!("{before} DO (7400) NEXT DO GIVE UP"));
        assert_eq!(
            [codes.contains(&"W046"), codes.contains(&"E129")],
            [is_dead, !is_dead],
            "{before}"
        );
    }
    assert_eq!(codes("p.i", "DO GIVE UP DO (7400) NEXT"), ["E129"]);

    let scratch = Scratch::with(&[("p.schrodie", "DO GIVE UP (F) DO (7400) NEXT")]);
    scratch.schrodie(&["check", "p.schrodie", "--export=F()"]).assert_fails_with(&["E129"]);
}

#[test]
fn a_dead_call_that_is_reached_after_all_fails() {
    for call in ["(7400) NEXT", "⟨1|ψ⟩ (7400) ⟨2|ψ⟩ (7401) NEXT"] {
        let source = format!(
            "DO []1 <- []2 <- #1 DO []2 <- #1 DO []1 <- #1 DO ENTANGLE []1 + []2
            DO READ OUT #1 DO RESUME .1\n(1) DO {call}"
        );
        let result = run(&source);
        assert_eq!(result.stdout, b"1\n");
        result.assert_fails_with(&["error[E129]", "p.schrodie:3:1"]);
    }
}

#[test]
fn a_note_after_a_statement_takes_the_rest_of_its_line() {
    let source = "DO .1 <- '#1$#2' NOTE see (5), then DO GIVE UP
        NOTE and a second line
        DO PLEASE READ OUT .1NOTE fused
        DO READ OUT #1 NOTE a list may go on
            + #2
        DO COME FROM (6) NOTE
        DO PLEASE DO GIVE UP ONCE NOTE last
        (6) DO NOTE";
    assert_eq!(run(source).quiet_output(), "6\n1\n2\n");
    assert_eq!(codes("p.schrodie", source), ["W022"]);
    run("DO .1 <- NOTE too soon").assert_fails_with(&["E000"]);
    run("DO .1 <- #1 NOTE one line\nbut not two").assert_fails_with(&["E000"]);
    assert_eq!(codes("p.i", "DO .1 <- #1 NOTE classic\nDO GIVE UP"), ["W010"]);
}

#[test]
fn fmt_wakes_no_comment_of_the_other_dialect() {
    let source = "DO NOTE was: DO .2 <- #2 DO .1 <- #99\nDO READ OUT.1   NOTE kept\nDO GIVE UP\n";
    let scratch = Scratch::with(&[("first.schrodie", ""), ("p.i", source), ("p.schrodie", source)]);
    scratch.schrodie(&["fmt", "p.i", "p.schrodie"]).quiet_output();
    let run = scratch.schrodie(&["run", "first.schrodie", "p.i", "--no-politeness", "-Awarnings"]);
    assert_eq!(run.quiet_output(), "0\n");
    let lines =
        ["DO NOTE was: DO .2 <- #2 DO .1 <- #99", "DO READ OUT .1   NOTE kept", "DO GIVE UP"];
    assert_eq!(scratch.read("p.schrodie"), lines.map(|line| format!("        {line}\n")).concat());
}
