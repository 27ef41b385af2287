//! The edits that come with a mistake make a program that does what was meant.

use crate::support::{Scratch, read};
use schrodie_check::Program;
use schrodie_syntax::Edit;
use schrodie_testkit::run::analyze;

const BOTH: &[&str] = &["a.i", "a.schrodie"];

/// Applies the first warning's edits, and runs the result, which must get no warning.
#[track_caller]
fn output_when_fixed(name: &str, source: &str, flags: &[&str]) -> String {
    let analysis = analyze(name, source);
    let fix = analysis.diagnostics[0].fix.as_ref().unwrap();
    assert!(!fix.edits.is_empty(), "no edit for {name}:\n{source}");
    let fixed = Edit::apply(&fix.edits, source);
    let [before, after] = [&analysis, &analyze(name, &fixed)]
        .map(|analysis| analysis.program.units[Program::MAIN_UNIT].dialect);
    assert_eq!(before, after, "{fixed}");
    let arguments = [&["run", "--interpret", "--numerals=arabic", name], flags].concat();
    let finished = Scratch::with(&[(name, &fixed)]).schrodie(&arguments);
    assert_eq!(finished.stderr, "", "{fixed}");
    finished.quiet_output().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_mistake_is_fixed_and_stays_polite() {
    for (name, output) in [
        ("element-needs-group.i", "1"),
        ("hex.schrodie", "255"),
        ("infix-and.schrodie", "1"),
        ("list-without-plus.i", "1"),
        ("long-label.schrodie", "1"),
        ("look-alike-marks.i", "1"),
        ("mask-too-narrow.schrodie", "1099511627776"),
        ("plus.schrodie", "2"),
        ("string.schrodie", "hello"),
        ("sub-twice.i", "3"),
    ] {
        let source = read(&format!("tests/messages/{name}"));
        assert_eq!(output_when_fixed(name, &source, &[]), output, "{name}");
    }
}

#[test]
fn a_fixed_statement_changes_only_its_target() {
    let start = "DO .1 <- #12\nDO .2 <- #5\nDO .3 <- #2\nDO .4 <- #9\nDO :1 <- #256$#3\n\
                 DO ,1 <- #12\nDO ,1 SUB #12 <- #6\n";
    let end = "DO READ OUT .1 + .2 + .3 + .4 + :1 + ,1 SUB #12\nDO GIVE UP\n";
    for (mistake, output) in [
        (".4 <- .1 + .2", "12 5 2 17 131077 6"),
        (".1 <- .1 + #1", "13 5 2 9 131077 6"),
        (".3 <- #20 - .1", "12 5 8 9 131077 6"),
        (".2 <- .2 * .1", "12 60 2 9 131077 6"),
        (".1 <- .4 / .3", "4 5 2 9 131077 6"),
        (".3 <- .4 % .2", "12 5 4 9 131077 6"),
        (":1 <- :1 + .1", "12 5 2 9 131089 6"),
        (",1 SUB .1 <- .2 + ,1 SUB .1", "12 5 2 9 131077 11"),
        (".4 <- .1 & .2", "12 5 2 4 131077 6"),
        (".4 <- .1 | .2 | .3", "12 5 2 15 131077 6"),
        (".4 <- ',1 SUB .1 ^ .2'~#1", "12 5 2 1 131077 6"),
        (":1 <- :1 V .3", "12 5 2 9 131079 6"),
        (":1 <- #0x12345", "12 5 2 9 74565 6"),
        (".4 <- #0b110 & #0xC", "12 5 2 4 131077 6"),
        (".4 <- ',1 SUB .1~#6'$,1 SUB .1~#2", "12 5 2 11 131077 6"),
        (",1 SUB .1~#15 <- #7", "12 5 2 9 131077 7"),
        ("STASH .1, .2 .3", "12 5 2 9 131077 6"),
    ] {
        for name in BOTH {
            let source = format!("{start}DO {mistake}\n{end}");
            assert_eq!(output_when_fixed(name, &source, &["--no-politeness"]), output, "{mistake}");
        }
    }
}

#[test]
fn strings_and_names_are_fixed_in_both_dialects() {
    for name in BOTH {
        let string = "DO READ OUT \"It's 3.5\\tnow, é\"\nDO GIVE UP\n";
        assert_eq!(output_when_fixed(name, string, &[]), "It's 3.5 now, é");
        let label =
            "(1) DO (PRINT_ONE) NEXT\nDO GIVE UP\n(PRINT_ONE) DO READ OUT #1\nPLEASE RESUME #1";
        assert_eq!(output_when_fixed(name, label, &[]), "1");
    }
}

#[test]
fn there_is_only_advice_where_an_edit_could_change_the_meaning() {
    for source in [
        "DO %50 .1 <- .1 + #1",
        "DO .1 <- .1 + #1 ONCE",
        "DO COME FROM (1) (1) DO .1 <- .1 + #1",
        "DO ABSTAIN FROM (1) (1) DO .1 <- .1 + #1",
        "DO .1 <- .1 + #1 + #2",
        "DO ,1 SUB .3 <- .1 + #1",
        "DO .1 <- .1 + #1 DO GIVE UP (1000) DO RESUME #1",
        "(1) DO READ OUT \"again\" DO (1) NEXT",
        "DO READ OUT \"one\" DO READ OUT \"two\"",
        "DO ,1 <- #1 DO READ OUT ,1 DO READ OUT \"late\"",
    ] {
        let analysis = analyze("a.i", &format!("{source} DO GIVE UP"));
        let mistake = &analysis.diagnostics[0];
        assert!(mistake.message.starts_with("INTERCAL has no"), "{source}: {}", mistake.message);
        assert_eq!(mistake.fix.as_ref().unwrap().edits, [], "{source}");
    }
}
