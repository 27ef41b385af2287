//! Programs that strain what code generation chooses: registers, cold calls, switches and division.

use schrodie_driver::{Listing, Options, listing};
use schrodie_testkit::run::{ALL_WAYS, Runnable, program};

#[track_caller]
fn agreed_output(source: &str, input: &str) -> String {
    let program = program("test.schrodie", source);
    let [expected, others @ ..] = ALL_WAYS.map(|way| Runnable::new(&program, way).run(input, 0));
    for other in others {
        assert_eq!(other, expected);
    }
    expected.0
}

/// Runs `body` as often as `.9` says, counting it down.
pub fn repeat(label: u32, body: &str) -> String {
    format!(
        "DO COME FROM ({label}) {body}
         DO .1 <- .9 DO .2 <- #1 DO (1010) NEXT DO .9 <- .3
         DO .5 <- '?\"'.9~.9'~#1\"$#1'~#3
         ({label}) DO ({0}) NEXT ({0}) DO ({1}) NEXT DO FORGET #1 DO ({2}) NEXT
         ({1}) DO RESUME .5 ({2}) DO FORGET #1\n",
        label + 1,
        label + 2,
        label + 3,
    )
}

#[test]
fn many_live_variables_survive_stashes_that_grow_among_them() {
    let mix = |n: u32| {
        let next = 100 + (n + 1) % 30;
        format!(
            "DO .1 <- .{0} DO .2 <- .{next} DO (1009) NEXT DO .{0} <- .3 DO STASH .{0}\n",
            100 + n
        )
    };
    let fill: String = (0..30).map(mix).collect();
    let drain: String =
        (100..130).map(|n| format!("DO RETRIEVE .{n} DO READ OUT .{n}\n")).collect();
    let source = format!(
        "DO WRITE IN .100 + .9 {} DO WRITE IN .9 {} DO GIVE UP",
        repeat(10, &fill),
        repeat(20, &drain),
    );
    assert_eq!(agreed_output(&source, "7\n70\n70\n").lines().count(), 70 * 30);
    // One round more empties the stashes.
    assert_eq!(agreed_output(&source, "7\n70\n71\n").lines().count(), 70 * 30);
}

#[test]
fn returns_find_their_callers_however_many_there_are() {
    for callers in [2, 3, 7, 24, 25, 40] {
        let calls: String =
            (1..=callers).map(|n| format!("DO (1) NEXT DO READ OUT #{n}\n")).collect();
        let source = format!("{calls} DO GIVE UP (1) DO RESUME #1");
        let expected: String = (1..=callers).map(|n| format!("{n}\n")).collect();
        assert_eq!(agreed_output(&source, ""), expected);
    }
}

#[test]
fn division_agrees_at_the_ends_of_each_width() {
    for (sigil, routine, max) in [(".", 1040, 0xFFFF_u64), (":", 1550, 0xFFFF_FFFF)] {
        let divide = |divisor: &str| {
            format!(
                "DO {sigil}1 <- {sigil}8 DO {sigil}2 <- {divisor} DO ({routine}) NEXT DO READ OUT {sigil}3\n"
            )
        };
        let divisors = [0, 1, 2, 3, 7, 10, 641, 65535];
        let constants: String = divisors.iter().map(|n| divide(&format!("#{n}"))).collect();
        let variable = divide(&format!("{sigil}9"));
        let source = format!("DO WRITE IN {sigil}8 + {sigil}9 {constants} {variable} DO GIVE UP");
        for (dividend, divisor) in [(max, 0), (max, 1), (max - 1, max), (max, max)] {
            let quotient = |divisor| format!("{}\n", dividend.checked_div(divisor).unwrap_or(0));
            let expected: String = divisors.into_iter().chain([divisor]).map(quotient).collect();
            assert_eq!(agreed_output(&source, &format!("{dividend}\n{divisor}\n")), expected);
        }
    }
}

#[test]
fn each_of_several_nested_calls_is_blamed_when_it_overflows_the_stack() {
    let mut rounds = Vec::new();
    for padding in 0..6 {
        let deeper: String = (10..10 + padding).map(|n| format!("DO ({n}) NEXT ({n}) ")).collect();
        let source = format!(
            "{deeper} DO (1) NEXT
             (1) DO READ OUT #1 DO (2) NEXT
             (2) DO (3) NEXT
             (3) DO (1) NEXT"
        );
        rounds.push(agreed_output(&source, "").lines().count());
    }
    assert_eq!(rounds, [27, 27, 26, 26, 26, 25]);
}

#[test]
fn each_platform_has_the_instructions_that_are_chosen() {
    let body = "DO STASH .9 DO .1 <- .9 DO .2 <- #10 DO (1040) NEXT DO :2 <- .3
                DO :1 <- :8 DO (1550) NEXT DO :1 <- :3 DO :2 <- #7 DO (1550) NEXT DO :8 <- :3";
    let source = format!(
        "DO WRITE IN .9 + :8 {} DO RETRIEVE .9 DO READ OUT .9 + :8 DO GIVE UP",
        repeat(10, body)
    );
    let program = program("test.schrodie", &source);
    for (triple, high_product) in [
        ("x86_64-unknown-linux-gnu", "mulq"),
        ("x86_64-pc-windows-gnu", "mulq"),
        ("aarch64-unknown-linux-gnu", "umulh"),
        ("aarch64-apple-darwin", "umulh"),
    ] {
        let options = Options { target: Some(triple.into()), ..Options::default() };
        let code = listing(&program, &options, Listing::Assembly).expect(triple);
        assert!(code.split_whitespace().any(|word| word == high_product), "{triple}\n{code}");
    }
}

/// Whether the code has a vector loop, on every platform.
pub fn uses_vectors(source: &str) -> bool {
    let program = program("test.schrodie", source);
    ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu", "aarch64-apple-darwin"].iter().all(
        |&triple| {
            let options = Options { target: Some(triple.into()), ..Options::default() };
            let code = listing(&program, &options, Listing::Clif).expect(triple);
            ["i8x16", "i16x8", "i32x4", "i64x2"].iter().any(|vector| code.contains(vector))
        },
    )
}

#[test]
fn loops_along_arrays_use_vectors_and_agree_at_every_length() {
    for body in [
        "DO ,2 SUB .9 <- ,1 SUB .9",
        "DO ,2 SUB .9 <- \",1 SUB .9\"~#1",
        "DO ;;1 SUB .9 <- ::7",
        "DO .1 <- ,1 SUB .9 DO .2 <- .9 DO (1039) NEXT DO ;1 SUB .9 <- .3",
        "DO .1 <- ,1 SUB .9 DO .2 <- #9 DO (1040) NEXT DO ,1 SUB .9 <- .3",
        "DO .1 <- .7 DO .2 <- ,1 SUB .9 DO (1009) NEXT DO .7 <- .3",
        "DO .1 <- ,1 SUB .9 DO .2 <- .7 DO (1010) NEXT DO .7 <- .1 DO ,2 SUB .9 <- .3",
        // In some round this overflows.
        "DO .1 <- ,1 SUB .9 DO .2 <- #300 DO (1030) NEXT DO ,2 SUB .9 <- .3",
    ] {
        let source = format!(
            "DO WRITE IN .8 + ::7 DO ,1 <- .8 DO ,2 <- .8 DO ;1 <- .8 DO ;;1 <- .8
            DO .9 <- .8 {} DO .9 <- .8 {} DO .9 <- .8 {} DO READ OUT .7 DO GIVE UP",
            repeat(10, "DO WRITE IN ,1 SUB .9"),
            repeat(20, body),
            repeat(30, "DO READ OUT ,1 SUB .9 + ,2 SUB .9 + ;1 SUB .9 + ;;1 SUB .9"),
        );
        assert!(uses_vectors(&source), "{body}");
        for length in [1, 2, 4, 5, 8, 9, 16, 17, 18, 35] {
            let elements: String = (0..length).map(|n| format!("{}\n", 11 * n + 1)).collect();
            agreed_output(&source, &format!("{length}\n77\n{elements}"));
        }
    }
}
