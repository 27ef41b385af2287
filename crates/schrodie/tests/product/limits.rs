//! At each limit a program works, and past it there is a quick refusal that names it.
//!
//! Every run is capped in memory and processor time, so a runaway is killed and fails its test.

use crate::messages::assert_snapshot;
use crate::support::{Finished, Scratch};

fn capped(source: &str, script: &str) -> Finished {
    Scratch::with(&[("big.i", source)])
        .shell(&format!("ulimit -v 3000000; ulimit -t 120; export MALLOC_ARENA_MAX=2; {script}"))
}

const RUN: &str = "schrodie run big.i --no-politeness --numerals arabic -A warnings";

#[test]
fn source_size() {
    let padded = |length: usize| format!("PLEASE GIVE UP{}", " ".repeat(length - 14));
    assert_eq!(capped(&padded(64 << 20), "schrodie run big.i").quiet_output(), "");
    let refused = capped(&padded((32 << 20) + 1), "schrodie check big.i --lib big.i");
    refused.assert_fails_with(&["64 MiB"]);
    assert_snapshot("too-many-bytes", &refused.stderr);
    capped("", "schrodie build /dev/zero").assert_fails_with(&["64 MiB"]);
}

#[test]
fn statement_count() {
    let source = "DO .1 <- #1\n".repeat(999_998) + "DO READ OUT .1\nDO GIVE UP\n";
    assert_eq!(capped(&source, RUN).quiet_output(), "1\n");
    let refused = capped(&(source + "DO GIVE UP"), RUN);
    refused.assert_fails_with(&["1,000,000"]);
    assert_snapshot("too-many-statements", &refused.stderr);
}

#[test]
fn statement_length() {
    // Each `+.1` is three tokens, and `DO STASH .1` is four.
    let stash =
        |items: usize| format!("DO (1) NEXT DO STASH .1{} (1) DO GIVE UP", "+.1".repeat(items));
    let check = "schrodie check big.i --no-politeness -A warnings";
    assert_eq!(capped(&stash(666_665), check).quiet_output(), "");
    capped(&stash(666_666), check).assert_fails_with(&["E345", "2,000,000 tokens"]);

    // The refusal of 15 MB takes less than 20 times that, whatever the statement lists.
    for (start, item) in [("READ OUT .1", "+.1"), (",1 <- .1", "BY.1"), (".1 <- .1", "$.1")] {
        let source = format!("DO {start}{}", item.repeat(15_000_000 / item.len()));
        capped(&source, &format!("ulimit -d 300000; {check}")).assert_fails_with(&["E345"]);
    }
    let comment = format!("DO (1) NEXT DO NOTE {} (1) DO GIVE UP", "+.1".repeat(1_000_000));
    assert_eq!(capped(&comment, RUN).quiet_output(), "");
}

#[test]
fn expression_depth() {
    let shapes: [fn(usize) -> String; 4] = [
        |depth| format!("{}.1{}", "'".repeat(depth), "'".repeat(depth)),
        |depth| format!("{}.1", ".1~".repeat(depth)),
        |depth| format!("{}.1", ",1 SUB ".repeat(depth)),
        |depth| format!("{}.1", "&V".repeat(depth / 2) + &"&".repeat(depth % 2)),
    ];
    for shape in shapes {
        let source = |depth| {
            format!(
                "DO WRITE IN .1 DO ,1 <- #1 DO ,1 SUB #1 <- #1 DO .2 <- {} DO READ OUT #1 DO GIVE UP",
                shape(depth)
            )
        };
        for mode in ["", "-O0", "--interpret"] {
            assert_eq!(capped(&source(1000), &format!("{RUN} {mode} -- 1")).quiet_output(), "1\n");
        }
        for depth in [1001, 500_000] {
            capped(&source(depth), RUN).assert_fails_with(&["E281", "1000"]);
        }
    }
    assert_eq!(
        capped(&format!("DO NOTE {} DO GIVE UP", "'".repeat(500_000)), RUN).quiet_output(),
        ""
    );
}

#[test]
fn long_statements_and_floods() {
    let long = format!(
        "DO {}#1 DO STASH .1{} DO READ OUT ::1 DO GIVE UP",
        "::1 <- ".repeat(50_000),
        "+.1".repeat(50_000)
    );
    assert_eq!(capped(&long, RUN).quiet_output(), "1\n");
    for statement in ["DO .1 = #1 ", "DO (7) NEXT ", "(1) DO NOTE WINDOW "] {
        let flood = capped(&statement.repeat(100_000), "schrodie check big.i");
        assert!(
            flood.stderr.len() < 60_000 && flood.stderr.contains("more are not shown"),
            "{statement}"
        );
    }
}

#[test]
fn enormous_statements_compile_and_agree_with_the_interpreter() {
    let tree = (0..12).fold(".1".to_string(), |inner, depth| {
        format!("'?\"{inner}$.{}\"~'?{inner}$#3'~#65535'", depth % 2 + 1)
    });
    for statements in [
        format!(
            "DO ,1 <- .1{0} DO ,1 SUB{1} <- .2 DO READ OUT ,1 SUB{1}",
            " BY .1".repeat(19_999),
            " .1".repeat(20_000)
        ),
        format!("{} DO READ OUT ,1 SUB{}", "DO ,1 <- .1 ".repeat(10_000), " .1".repeat(10_000)),
        format!("DO READ OUT .2 DO .3 <- {tree} DO READ OUT .3"),
    ] {
        let source = format!("DO WRITE IN .1 + .2 {statements} DO GIVE UP");
        let [expected, others @ ..] = ["--interpret", "-O0", ""]
            .map(|mode| capped(&source, &format!("{RUN} {mode} -- 1 77")));
        assert!(
            expected.stdout.starts_with(b"77\n") || expected.stderr.contains("E241"),
            "{}",
            expected.stderr
        );
        others.iter().for_each(|other| assert_eq!(other, &expected));
    }
}

#[test]
fn memory_at_run_time() {
    let hoards = ["DO STASH .1", "DO STASH ,1", "DO ,1 <- #100 DO STASH ,1"];
    for (hoard, mode) in
        hoards.into_iter().flat_map(|hoard| ["", "--interpret"].map(|mode| (hoard, mode)))
    {
        let source = format!("DO COME FROM (1) {hoard} (1) DO .1 <- #1");
        capped(&source, &format!("SCHRODIE_MEMORY=16M {RUN} {mode}"))
            .assert_fails_with(&["E222", "16777216"]);
    }
    capped("DO COME FROM (1) (1) DO STASH .1", RUN).assert_fails_with(&["E222", "2147483648"]);
    capped("DO ;;1 <- VOID BY VOID", RUN).assert_fails_with(&["E222"]);
    capped("DO ;1 <- #65535 BY #65535", &format!("SCHRODIE_MEMORY=64G {RUN}"))
        .assert_fails_with(&["E222", "no more memory"]);
}

#[test]
fn input_line() {
    let run = |input: &str| {
        capped("DO WRITE IN .1 DO READ OUT .1 DO GIVE UP", &format!("{input} | {RUN}"))
    };
    assert_eq!(run("printf '%65536s\\n' 7").quiet_output(), "7\n");
    for input in ["printf '%65537s\\n' 7", "yes | tr -d '\\n'", "cat /dev/zero"] {
        run(&format!("({input}) 2>/dev/null")).assert_fails_with(&["E562", "64 KiB"]);
    }
}

#[test]
fn next_stack() {
    for mode in ["", "-O0", "--interpret"] {
        let full = capped("(1) DO (1) NEXT", &format!("{RUN} --next-limit 1000000 {mode}"));
        full.assert_fails_with(&["E123", "(1000000 times)"]);
    }
}
