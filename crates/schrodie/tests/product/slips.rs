//! Each kind of slip, in other spellings than that of its snapshot.

use crate::support::read;
use schrodie_syntax::Edit;
use schrodie_testkit::run::analyze;

fn codes(name: &str, source: &str) -> String {
    Vec::from_iter(analyze(name, source).diagnostics.iter().map(|found| found.code.name()))
        .join(" ")
}

#[test]
fn the_fix_for_a_slip_of_the_pen_gives_what_was_meant() {
    for (written, meant) in [
        ("DO .4 <- 'V-.1c|#2'~#3", "DO .4 <- '?.1$#2'~#3"),
        ("DO .4 <- .1/c#2", "DO .4 <- .1$#2"),
        ("DO .4 <- .1c\\b/#2", "DO .4 <- .1$#2"),
        ("DO .4 <- .1 # twice", "DO .4 <- .1 DO NOTE twice"),
        ("DO .4 <- .1 ; twice", "DO .4 <- .1 DO NOTE twice"),
        ("DO .4 <- #1 -- twice", "DO .4 <- #1 DO NOTE twice"),
        ("DO .4 <- .1//twice", "DO .4 <- .1 DO NOTE twice"),
        ("DO .4 <- .1\n// one\n  // two", "DO .4 <- .1\nDO NOTE one\n  DO NOTE two"),
        ("DO .4 <- .1 /* twice */", "DO .4 <- .1 DO NOTE twice */"),
        ("DO ,1 <- 3 BY 4", "DO ,1 <- #3 BY #4"),
        ("DO .4 <- .1~255", "DO .4 <- .1~#255"),
        ("DO :4 <- 65536", "DO :4 <- '#0$#256'"),
        ("DO READ OUT 5", "DO READ OUT #5"),
        ("DO 1020 NEXT", "DO (1020) NEXT"),
        ("DO CALL (1020)", "DO (1020) NEXT"),
        ("DO .4 <- ((.1$#2)~#255)~[#3$#0]", "DO .4 <- '\".1$#2\"~#255'~'#3$#0'"),
        ("DO ,1 <- #3 DO ,1[2] <- #1", "DO ,1 <- #3 DO ,1 SUB #2 <- #1"),
        ("DO ,1 <- #3 DO .4 <- .1 SUB #2", "DO ,1 <- #3 DO .4 <- ,1 SUB #2"),
        ("DO PLEASE DO .4 <- .1", "PLEASE DO .4 <- .1"),
        (
            "10 DO .4 <- #1\n11 DO .5 <- #2\n12\n13 DO .6 <- #3",
            "DO .4 <- #1\nDO .5 <- #2\n\nDO .6 <- #3",
        ),
        ("  9 | DO .4 <- #1\n 10 | (5) DO .5 <- #2", "DO .4 <- #1\n(5) DO .5 <- #2"),
        ("7:\tDO .4 <- #1\r\n8:\tDO .5 <- #2", "DO .4 <- #1\r\nDO .5 <- #2"),
    ] {
        let program = |middle: &str| format!("DO .1 <- #1\n{middle}\nDO GIVE UP\n");
        let diagnostics = analyze("slip.i", &program(written)).diagnostics;
        let fix = diagnostics
            .iter()
            .find_map(|found| found.fix.as_ref().filter(|fix| !fix.edits.is_empty()));
        assert_eq!(
            fix.map(|fix| Edit::apply(&fix.edits, &program(written))),
            Some(program(meant)),
            "{written}"
        );
    }
}

#[test]
fn what_cannot_be_followed_silences_only_its_own_routine() {
    let slip = "(20) DO STASH .1 + .2 DO .1 <- #1 DO RETRIEVE .1 DO RESUME #1";
    for hard in [
        "(10) DO .7 <- .8/.9 DO RESUME #1",
        "(10) DO WRITE IN .7 (11) DO .8 <- #1 DO RESUME #1 DO COME FROM .7 DO RESUME #1",
        "(10) DO CREATE (12) HOP DO HOP DO RESUME #1 (12) DO RESUME #1",
        "(10) DO WRITE IN .7 DO RESUME .7",
    ] {
        let source = format!("DO (10) NEXT DO (20) NEXT DO GIVE UP\n{hard}\n{slip}");
        assert_eq!(codes("hard.i", &source), "W048", "{hard}");
    }
}

#[test]
fn what_is_done_on_purpose_gets_no_warning() {
    for source in [
        // An operand is used twice, and a padding serves two numbers.
        "DO .1 <- .2 <- #3 DO (ADD16) NEXT DO .1 <- .3 DO (ADD16) NEXT DO ::1 <- .3 DO .1 <- #4
            DO (PUTNUM) NEXT DO (PUTINT) NEXT DO GIVE UP",
        // A variable of the same number is set for later.
        "DO ::1 <- ::2 <- #1 DO (ADD64) NEXT DO .2 <- #9 DO (LESS64) NEXT DO READ OUT ::3 + .2 DO GIVE UP",
        // One routine pushes, and another pops.
        "DO (PUSH) NEXT DO (POP) NEXT DO GIVE UP (PUSH) DO STASH .1 + .2 DO RETRIEVE .2 DO RESUME #1
            (POP) DO RETRIEVE .1 DO RESUME #1",
        // A second way in supplies an operand.
        "DO (ZERO) NEXT DO (SHOW) NEXT DO GIVE UP (ZERO) DO .1 <- #0 (SHOW) DO READ OUT .1 DO RESUME #1",
    ] {
        assert_eq!(codes("meant.schrodie", source), "", "{source}");
    }
}

#[test]
fn bugs_planted_in_a_whole_program_are_found() {
    let program = read("tests/quiet/calculator.schrodie").replace("PLEASE ", "DO ");
    for (right, wrong, code) in [
        ("DO .1 <- #0\n", "\n", "W032"),
        (
            "DO ::2 <- #1\n        DO (MINUS64) NEXT\n(RAISED)",
            "DO .2 <- #1\n DO (MINUS64) NEXT\n(RAISED)",
            "W032",
        ),
        ("DO (DIVINT) NEXT\n        DO ::12 <- ::3", "DO (DIVINT) NEXT DO ::12 <- :3", "W0"),
        ("DO RETRIEVE ::10\n", "\n", "W048"),
        ("DO COME FROM (REDUCED)\n", "\n", "W036"),
        ("DO ::10 <- ::12\n        DO RESUME #1\n", "DO ::10 <- ::12\n", "W047"),
        ("DO ::12 <- #1\n        DO COME FROM", "DO COME FROM", "W061"),
        ("DO STASH .1\n", "\n", "W048"),
        (
            "DO ;;1 SUB .10 <- ::12\n        DO RESUME #1",
            "DO ;;1 SUB .10 <- ::12 DO RESUME #2",
            "W061",
        ),
    ] {
        assert!(program.contains(right), "{right}");
        let found = codes("calculator.schrodie", &program.replacen(right, wrong, 1));
        assert!(found.contains(code), "{wrong}: {found}");
    }
}
