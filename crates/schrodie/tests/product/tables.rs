//! Code that becomes data: runs of constant stores, and functions of a byte.

use crate::optimizer::assert_ways_agree;
use crate::support::Scratch;

fn lines(numbers: impl Iterator<Item = u32>, line: impl Fn(u32) -> String) -> String {
    numbers.map(|number| line(number) + "\n").collect()
}

fn ir(source: &str, options: &[&str]) -> String {
    let scratch = Scratch::with(&[("test.i", source)]);
    let command = ["build", "test.i", "--no-politeness", "-A", "warnings", "--emit", "ir"];
    scratch.schrodie(&[&command, options].concat()).quiet_output()
}

/// Three arrays of three widths, filled side by side in a scattered order, some elements twice.
fn scattered_stores() -> String {
    lines(0..140, |n| {
        let at = n * 37 % 120;
        let [subscript, row, column] = [at + 1, at / 40 + 1, at % 40 + 1];
        format!(
            "DO ,1 SUB #{subscript} <- #{n}\nPLEASE NOTE THIS\n\
             PLEASE ;1 SUB #{row} #{column} <- #{n}$#?65000\n\
             DO ;;1 SUB #{subscript} <- ####{}",
            u64::MAX - u64::from(n)
        )
    })
}

#[test]
fn constant_stores_leave_the_same_elements_and_blame_the_same_statement() {
    let reads = lines(0..120, |at| {
        let [subscript, row, column] = [at + 1, at / 40 + 1, at % 40 + 1];
        format!("DO READ OUT ,1 SUB #{subscript} + ;1 SUB #{row} #{column} + ;;1 SUB #{subscript}")
    });
    let source = format!(
        "DO WRITE IN .1 + .2 + .3 + .4 DO ,1 <- .1 DO ;1 <- .2 BY .3 DO ;;1 <- .4\n\
         DO (1) NEXT\n{reads}DO GIVE UP\n(1) {}DO RESUME #1",
        scattered_stores()
    );
    assert_eq!(ir(&source, &[]).matches("call store_table").count(), 1);
    assert!(!ir(&source, &["-O0"]).contains("store_table"));
    for sizes in ["120 3 40 120", "121 4 45 500", "119 3 40 120", "120 2 40 120", "120 3 39 99"] {
        assert_ways_agree(&source, &sizes.replace(' ', "\n"));
    }
}

#[test]
fn a_run_of_stores_ends_at_whatever_is_not_certain() {
    let stores = |from| lines(from..from + 40, |n| format!("DO ,1 SUB #{n} <- #{}", n + 100));
    let [first, second] = [1, 41].map(stores);
    for (before, between) in [
        ("", "DO ,1 SUB #0 <- #1"),
        ("", "DO ,1 SUB #81 <- #1"),
        ("", "DO ,1 SUB #1 #1 <- #1"),
        ("", "DO ,2 SUB #1 <- #1"),
        ("", "DO ,1 SUB #1 <- #256$#0"),
        ("", "DO ,1 SUB #1 <- '#256$#0'$#0"),
        ("", "DO ,1 SUB #1 <- ,1 SUB #2"),
        ("", "DO %1 ,1 SUB #1 <- #1"),
        ("", "DON'T ,1 SUB #1 <- #1"),
        ("", "DO ,1 <- #79"),
        ("", "DO IGNORE ,1"),
        ("", "DO ABSTAIN FROM CALCULATING"),
        ("DO ABSTAIN FROM (1)", "(1) DO ,1 SUB #1 <- #1"),
        ("DO REINSTATE COMMENTS", "DO NOTE THIS"),
        ("DO (1) NEXT", "(1) DO ,1 SUB #2 <- #1"),
        ("DO (2) NEXT DO COME FROM (1) DO GIVE UP (2) DO FORGET #1", "(1) DO ,1 SUB #1 <- #1"),
        ("DO (2) NEXT DO COME FROM #1 DO GIVE UP (2) DO FORGET #1", "(1) DO ,1 SUB #1 <- #1"),
    ] {
        let reads = "DO READ OUT ,1 SUB #1 + ,1 SUB #2 + ,1 SUB #41 + ,1 SUB #80 DO GIVE UP";
        assert_ways_agree(&format!("DO ,1 <- #80 {before}\n{first}{between}\n{second}{reads}"), "");
    }
}

#[test]
fn a_function_of_a_byte_is_looked_up() {
    let input = lines((0..=u16::MAX.into()).step_by(97), |number| number.to_string());
    for (mask, is_a_byte) in [(0xFF, true), (0x7F8, true), (0xFF00, true), (0x1FF, false)] {
        let source = format!(
            "DO COME FROM (1) DO WRITE IN .1 DO .1 <- .1~#{mask}\n\
             DO .1 <- '.1~#15'$'.1~#496' DO .1 <- '.1~#15'$'.1~#496' (1) DO READ OUT .1"
        );
        assert!(!is_a_byte || ir(&source, &[]).contains("= lookup"), "{source}");
        assert_ways_agree(&source, &input);
    }
}
