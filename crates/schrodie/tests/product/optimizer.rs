//! The passes together: that they change nothing, and that they do remove what they should.

use schrodie_driver::{Options, check_sources, desugar};
use schrodie_opt::Level;
use schrodie_syntax::SourceFile;
use schrodie_testkit::run::{ALL_WAYS, Runnable, program};
use schrodie_testkit::{differential, fuzz, large};

#[test]
fn random_programs_agree_in_every_way() {
    let tally = differential::compare(0, 800).unwrap_or_else(|problem| panic!("{problem}"));
    assert!(tally.long_running * 2 > tally.compared && tally.endings.len() > 10, "{tally}");
}

#[test]
fn random_programs_with_extensions_agree_in_every_way() {
    let tally =
        differential::compare_extended(0, 300).unwrap_or_else(|problem| panic!("{problem}"));
    assert!(tally.endings.len() > 10, "{tally}");
}

#[test]
fn random_libraries_agree_from_call_to_call() {
    let compare =
        |seed| differential::compare_as_library(seed).unwrap_or_else(|problem| panic!("{problem}"));
    assert!((0..150).map(compare).sum::<usize>() > 500);
}

#[test]
fn mangled_programs_compile_or_are_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    for source in crate::support::sources_in("tests/conformance") {
        let mut bytes = std::fs::read(source).unwrap();
        for _ in 0..4 {
            let (from, to) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
            bytes.insert(to, bytes[from]);
            fuzz::bytes_to_object(&bytes);
        }
    }
}

#[track_caller]
pub fn assert_ways_agree(source: &str, input: &str) -> String {
    let program = program("test.i", source);
    let [expected, others @ ..] = ALL_WAYS.map(|way| Runnable::new(&program, way).run(input, 0));
    others.iter().for_each(|other| assert_eq!(other, &expected));
    expected.0
}

#[test]
fn a_program_of_many_chunks_agrees_in_every_way() {
    assert_ne!(assert_ways_agree(&large::calls_and_branches(8_000), "12345\n"), "");
}

#[test]
fn calls_that_would_multiply_without_end_get_frames() {
    let level = |n: usize| {
        format!(
            "({n}) DO ({0}) NEXT DO .1 <- '?.1$.?2'~'#0$#65535' DO .2 <- .1 DO ({0}) NEXT DO RESUME #1\n",
            n + 1
        )
    };
    let levels: String = (1..40).map(level).collect();
    let source = format!(
        "DO WRITE IN .2 DO (1) NEXT DO GIVE UP {levels} (40) DO READ OUT .1 DO WRITE IN .3 DO RESUME #1"
    );
    assert_eq!(assert_ways_agree(&source, &"7\n".repeat(50)).lines().count(), 100);
    assert!(optimized(&source, Level::Full).lines().count() < 10_000);
}

#[test]
fn long_lists_of_counters_and_watchers_share_their_code() {
    let toggled =
        "DO READ OUT #1 ONCE DO REINSTATE READING OUT DO ABSTAIN .1 FROM READING OUT\n".repeat(40);
    let watched: String = (1..=30)
        .map(|n| {
            format!(
                "({n}) DO READ OUT #{n} DO READ OUT #99 DO COME FROM .{n} DO .{} <- #{}\n",
                n + 2,
                n + 2
            )
        })
        .collect();
    for input in ["0\n", "1\n"] {
        assert_ne!(assert_ways_agree(&format!("DO WRITE IN .1 {toggled} DO GIVE UP"), input), "");
        assert_ne!(assert_ways_agree(&format!("DO WRITE IN .1 {watched} DO GIVE UP"), input), "");
    }
}

fn optimized(source: &str, level: Level) -> String {
    let ir = schrodie_opt::optimize(schrodie_lower::lower(&program("test.i", source)), level);
    ir.to_string()
}

#[test]
fn an_abstention_that_is_used_as_an_if_keeps_no_count() {
    let source = "DO COME FROM (2) DO WRITE IN .1 DO ABSTAIN .1~#1 FROM (1) (1) DO .2 <- .1
        DO REINSTATE (1) (2) DO READ OUT .2";
    let ir = optimized(source, Level::Full);
    assert!(!ir.contains("abstained"), "{ir}");
}

#[test]
fn the_option_for_threads_costs_nothing_if_no_thread_or_choice_can_be_made() {
    let ir = |rest: &str| {
        let source =
            format!("DO WRITE IN .1 DO (1) NEXT DO READ OUT .1 DO GIVE UP (1) DO RESUME #1 {rest}");
        let options =
            Options { politeness: Some(false), threads: Some(true), ..Options::default() };
        let analysis = check_sources(vec![SourceFile::new("test.i", source)], Vec::new(), &options);
        assert!(!analysis.has_errors(), "{rest}");
        let ir =
            schrodie_opt::optimize(schrodie_lower::lower(&desugar(analysis.program)), Level::Full);
        let text = ir.to_string();
        text[text.find("b0:").unwrap()..].to_string()
    };
    for dead in [
        "DO GO AHEAD",
        "DO GO BACK",
        "MAYBE DO .1 <- #1",
        "DO .1 <- #1 WHILE .1 <- #2",
        "(2) DO .1 <- #1 DO COME FROM (2) DO COME FROM (2)",
    ] {
        assert_eq!(ir(dead), ir(""), "{dead}");
    }
    assert_ne!(ir("DO COME FROM (1) MAYBE DO .1 <- #1 DO COME FROM (1)"), ir(""));
}

#[test]
fn idioms_leave_no_shuffles_and_no_stack() {
    let halves = |op, mask| format!("\"'{op}\":1~{mask}\"$\":2~{mask}\"'~'#0$#65535'\"");
    for statements in [
        format!("DO :3 <- {}${}", halves('&', "'#65535$#0'"), halves('&', "'#0$#65535'")),
        "DO :3 <- '?\"'V.1$.2'~'#0$#65535'\"$#3'~'#0$#65535'".into(),
        "DO :3 <- '#65535~\"'?.1$.2'~'#0$#65535'\"'~#1".into(),
        "DO .5 <- '?.1$.2'~'#0$#65535' DO :3 <- '.2~.5'~'\"?'?.5~.5'$#32768\"~\"#0$#65535\"'"
            .into(),
        "DO ::1 <- :1$:2 DO ::2 <- '&::1$::-1'~'#0$VOID' DO :3 <- ::1~'#0$##4294967295'".into(),
        "DO STASH .1 DO (1010) NEXT DO RETRIEVE .1 DO :3 <- .3".into(),
    ] {
        let source =
            format!("DO WRITE IN .1 + .2 + :1 + :2 {statements} DO READ OUT :3 DO GIVE UP");
        let ir = optimized(&source, Level::NoIntrinsics);
        assert!(
            !["gather", "scatter", "reverse", "frame", "push", "pop"]
                .iter()
                .any(|word| ir.contains(word)),
            "{statements}\n{ir}"
        );
    }
}

#[test]
fn flags_exist_only_where_they_can_change() {
    let source = "DO WRITE IN .1 + .2 DO NOT READ OUT #1 (1) DO READ OUT .2 DO ABSTAIN FROM (1) DO IGNORE .1 DO GIVE UP";
    let ir = optimized(source, Level::None);
    let flags: Vec<&str> = ir
        .lines()
        .filter(|line| line.starts_with("slot abstained") || line.starts_with("slot ignored"))
        .collect();
    assert_eq!(flags, ["slot ignored.1 1", "slot abstained/s2 1"]);
    assert!(!optimized(source, Level::Full).contains("abstained"));
}
