//! At each limit a program works, and past it there is a quick refusal that names it.
//!
//! Every run is capped in memory and processor time, so a runaway is killed and fails its test.

use crate::support::{Finished, Scratch, assert_snapshot};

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
fn token_count() {
    let lists = format!("DO READ OUT .1{}\n", "+.1".repeat(500_000)).repeat(42);
    for command in
        ["check big.i", "check big.i --lib big.i --dialect schrodie", "fmt --polite big.i"]
    {
        let source = if command.contains("--lib") { &lists[..lists.len() / 6] } else { &lists };
        capped(source, &format!("ulimit -d 600000; schrodie {command}"))
            .assert_fails_with(&["E345", "20,000,000 tokens"]);
    }
}

#[test]
fn an_ordinary_program_with_the_most_statements_is_within_the_other_limits() {
    let source = schrodie_testkit::large::calls_and_branches(schrodie_check::MAX_STATEMENTS);
    assert!(source.len() as u64 <= schrodie_check::MAX_SOURCE_BYTES);
    assert!(schrodie_check::too_many_tokens([&source[..]].into_iter()).is_none());
}

#[test]
fn text_length() {
    for (bytes, flags) in [(1_000_000, ""), (60_000_000, ""), (2_666_667, "--library")] {
        let script = format!(
            "ulimit -d 300000; yes 2> /dev/null | head -c {bytes} 2> /dev/null | schrodie text {flags}"
        );
        capped("", &script).assert_fails_with(&["E345", "999,000 bytes"]);
    }
}

/// Each of these takes minutes if its time is quadratic, and about a second if it is linear.
#[test]
fn many_of_a_kind() {
    let quickly = |source: &str, script: &str| capped(source, &format!("ulimit -t 20; {script}"));
    let onces = "DO .1 <- #1 ONCE\n".repeat(200_000) + "DO GIVE UP";
    quickly(&onces, "schrodie check big.i --no-politeness").quiet_output();

    // Each round joins all the boxes to one more, and then refills them from the front.
    let boxes = 1..=65535;
    let fills: String = boxes.clone().map(|n| format!("DO []{n} <- #1\n")).collect();
    let chain: String = boxes.skip(1).map(|n| format!("DO ENTANGLE []{n} + []1\n")).collect();
    let rounds = "DO (1) NEXT ".repeat(10);
    let cats = format!("{rounds} DO GIVE UP (1) {fills}{chain} DO RESUME #1");
    quickly(&cats, &format!("{RUN} --interpret")).quiet_output();

    let scratch = Scratch::new();
    let names: Vec<String> = (0..50_000).map(|n| format!("some/folder/{n}.i")).collect();
    for name in &names {
        scratch.write(name, "        DO GIVE UP\n");
    }
    scratch.write(
        "schrodie.json",
        serde_json::json!({ "programs": [{ "files": names }] }).to_string(),
    );
    scratch.shell("ulimit -t 20; schrodie fmt --check").quiet_output();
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
fn the_system_running_out_of_memory_loses_no_output() {
    for hoard in [
        "DO COME FROM (1) DO COME FROM (1) (1) DO .1 <- #1",
        "DO COME FROM (1) (1) MAYBE DO .1 <- #1",
        "DO ,1 <- #1 DO COME FROM (1) (1) DO STASH ,1",
    ] {
        let source = format!("DO READ OUT #5 {hoard}");
        let flags = "--threads --no-politeness --numerals arabic -A warnings";
        for script in [
            format!("schrodie build big.i {flags} && ulimit -v 300000 && ./big"),
            format!("ulimit -v 300000; schrodie run big.i {flags}"),
            format!("ulimit -v 300000; schrodie run big.i {flags} --interpret"),
        ] {
            let result = capped(&source, &script);
            result.assert_fails_with(&["E222", "no more memory"]);
            assert_eq!(result.stdout, b"5\n", "{script}");
        }
    }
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
