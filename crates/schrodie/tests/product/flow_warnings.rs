//! The warnings that depend on where control can go.

use crate::support::Scratch;
use fastrand::Rng;
use schrodie_driver::{Desugared, desugar};
use schrodie_interp::{Interpreter, Step};
use schrodie_runtime::{Buffers, Settings};
use schrodie_syntax::{Code, Span, Warning};
use schrodie_testkit::run::analyze;

const LENGTH: u32 = 10;

/// Jumps and counts at random. Nothing is abstained, so a `RESUME` that is passed has succeeded.
fn tangle(random: &mut Rng) -> String {
    let mut statement = |label| {
        let (target, count) = (random.u32(1..=LENGTH), random.u32(..4));
        let body = match random.u32(..16) {
            0..=3 => format!("({target}) NEXT"),
            4 => format!("%50 ({target}) NEXT"),
            5 | 6 => format!("RESUME #{count}"),
            7 => "RESUME .5".into(),
            8 => format!("FORGET {}", ["#1", ".5"][random.usize(..2)]),
            9 => format!("%50 .5 <- #{count}"),
            10 => format!("%50 .6 <- #{count} DO .5 <- .6"),
            11 => ".1 <- .2 DO .2 <- #1 DO .1 <- '?.1$.2'~'#0$#65535'".into(),
            12 => ".1 <- '?.2$#12345'~'#0$#65535'".into(),
            13 => "(1009) NEXT DO .5 <- .4".into(),
            _ => format!("{} \"?'.1~.1'$#1\"~#3", ["RESUME", ".5 <-"][random.usize(..2)]),
        };
        format!("({label}) DO {body}\n")
    };
    format!("DO WRITE IN .2\n{}DO GIVE UP\n", (1..=LENGTH).map(&mut statement).collect::<String>())
}

/// The statements that a run gets past, and the one that it fails at.
fn trace(program: &Desugared, input: u32, seed: u64) -> (Vec<Span>, Option<Span>) {
    let input = Buffers::with_input(input.to_string().as_bytes());
    let mut interpreter = Interpreter::new(program, input, Settings::with_seed(seed));
    let mut passed = Vec::new();
    while passed.len() < 2000 {
        let span = program.statements[interpreter.current()].span;
        match interpreter.step() {
            Ok(Step::Ended) => break,
            Ok(_) => passed.push(span),
            Err(_) => return (passed, Some(span)),
        }
    }
    (passed, None)
}

#[test]
fn a_resume_that_is_bound_to_fail_never_succeeds_or_ends_every_run() {
    let mut warned = 0;
    for seed in 0..6000 {
        let source = tangle(&mut Rng::with_seed(seed));
        let analysis = analyze("tangle.i", &source);
        let doomed =
            analysis.diagnostics.iter().filter(|d| d.code == Code::Warning(Warning::BadResume));
        let program = desugar(analysis.program);
        for span in doomed.filter_map(|warning| warning.span()) {
            let runs: Vec<_> = (0..20)
                .zip([0, 1, 2, 12345, 65535].into_iter().cycle())
                .map(|(seed, input)| trace(&program, input, seed))
                .collect();
            let never_succeeds = runs.iter().all(|(passed, _)| !passed.contains(&span));
            let ends_every_run = runs.iter().all(|&(_, failure)| failure == Some(span));
            let blamed = program.sources.text(span);
            assert!(never_succeeds || ends_every_run, "{blamed} in\n{source}");
            warned += 1;
        }
    }
    assert!(warned > 1000, "{warned}");
}

#[test]
fn prose_that_control_cannot_fall_into_gets_no_warning() {
    let scratch = Scratch::with(&[
        ("main.i", "DO (1) NEXT\nPLEASE GIVE UP\nDO LINK THE OTHER FILE TOO\n"),
        ("other.i", "PLEASE CALL ONE OF THESE ROUTINES\n(1) DO RESUME #1\n"),
    ]);
    assert_eq!(scratch.schrodie(&["check", "main.i", "--lib", "other.i"]).quiet_output(), "");
    let alone = scratch.schrodie(&["check", "main.i"]);
    alone.assert_fails_with(&["error[E129]"]);
    assert!(!alone.stderr.contains("warning"), "{}", alone.stderr);
}

#[test]
fn files_in_the_wrong_order_are_named() {
    let scratch = Scratch::with(&[
        ("table.i", "DO NOTE A TABLE\nDO ,1 <- #1\nPLEASE ,1 SUB #1 <- #7\n"),
        ("main.i", "DO (1) NEXT\nDO GIVE UP\n"),
        ("print.i", "(1) DO READ OUT ,1 SUB #1\nPLEASE RESUME #1\n"),
        ("guard.i", "DO GIVE UP\n(2) DO RESUME #1\n"),
    ]);
    let run = |files: &[&str]| scratch.schrodie(&[&["run"], files].concat());
    assert_eq!(run(&["table.i", "main.i", "print.i", "guard.i"]).quiet_output().trim(), "VII");
    let late = run(&["main.i", "print.i", "table.i"]);
    late.assert_fails_with(&["list table.i before main.i", "E241"]);
    crate::support::assert_snapshot("file-order", &late.stderr);
    run(&["print.i", "table.i", "main.i"])
        .assert_fails_with(&["list table.i, main.i before print.i"]);
    run(&["table.i", "print.i", "main.i"])
        .assert_fails_with(&["list main.i before print.i", "E632"]);
}
