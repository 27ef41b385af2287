//! Decompiled C does what its program does. `cases.rs` shows the same of each conformance case.

use crate::support::{SCHRODIE, Scratch, finish, repository, sources_in};
use schrodie_runtime::ErrorCode;
use schrodie_syntax::Dialect;
use schrodie_syslib::{Ending, ROUTINES};
use schrodie_testkit::differential::reference_run;
use schrodie_testkit::generate::{Case, extended, generate};
use std::{env, fs, thread};

/// Gives the C.
#[track_caller]
pub fn assert_agrees(scratch: &Scratch, arguments: &[&str], input: &[u8]) -> String {
    let expected =
        finish(scratch.command(SCHRODIE).args(["run", "-A", "warnings"]).args(arguments), input);
    let mut program = scratch.build_decompiled(arguments, &[]).unwrap();
    assert_eq!(finish(&mut program, input).outcome(), expected.outcome(), "{arguments:?}");
    scratch.read("decompiled.c")
}

/// Neither comments, blank lines, lone braces nor includes.
fn lines_of_code(text: &str) -> usize {
    let is_code = |line: &&str| !matches!(*line, "" | "}") && !line.starts_with(['/', '#']);
    text.lines().map(str::trim).filter(is_code).count()
}

#[track_caller]
fn assert_reads_well(text: &str, files: &[String]) {
    let sources = String::from_iter(files.iter().map(|file| fs::read_to_string(file).unwrap()));
    let statements =
        sources.lines().filter(|it| !it.trim().is_empty() && !it.contains(" NOTE")).count();
    assert!(!text.contains("goto "), "{text}");
    assert!(10 * lines_of_code(text) <= 8 * statements, "{statements} statements:\n{text}");
}

#[test]
fn both_tours_agree_and_are_short_with_no_goto() {
    let path = |name: &str| repository(name).to_str().unwrap().to_string();
    let tour =
        Vec::from_iter(sources_in("examples/warnsdorff").iter().map(|it| it.display().to_string()));
    let arguments = Vec::from_iter(tour.iter().map(String::as_str));
    assert_reads_well(&assert_agrees(&Scratch::new(), &arguments, b""), &tour);
    for search in ["knight", "plain"] {
        let files = [
            path(&format!("examples/knight/{search}.schrodie")),
            path("examples/knight/board.schrodie"),
        ];
        let text = assert_agrees(&Scratch::new(), &[&files[0], "--lib", &files[1]], b"5\n5\n");
        assert_reads_well(&text, &files);
    }
}

#[test]
fn the_lessons_agree() {
    for lesson in
        sources_in("examples/gallery").iter().filter(|it| !it.ends_with("6-cats.schrodie"))
    {
        let input = fs::read(lesson.with_extension("in")).unwrap_or_default();
        assert_agrees(&Scratch::new(), &[lesson.to_str().unwrap()], &input);
    }
}

#[test]
fn the_workloads_agree_on_small_inputs_and_are_short_with_no_goto() {
    for workload in sources_in("crates/schrodie/benches/twins/standard") {
        let input = fs::read(workload.with_extension("small")).unwrap_or(b"Some text.\n".into());
        let file = workload.display().to_string();
        assert_reads_well(&assert_agrees(&Scratch::new(), &[&file], &input), &[file]);
    }
}

#[test]
fn a_program_that_imports_c_is_linked_with_it_as_before() {
    let scratch = Scratch::new();
    let [project, sort] =
        ["", "/sort.c"].map(|it| repository(&format!("examples/median{it}")).display().to_string());
    let mut program = scratch.build_decompiled(&[&project], &[&sort]).unwrap();
    let input = b"3\n9\n1\n4\n70000\n";
    let expected = finish(scratch.command(SCHRODIE).args(["run", &project]), input);
    assert_eq!(finish(&mut program, input).quiet_output(), expected.quiet_output());
}

/// The operands come from the input, so that the C has to do the arithmetic.
#[test]
fn every_routine_of_the_library_gives_its_results() {
    const EDGES: [u64; 9] =
        [0, 1, 2, 63, 64, 255, 0x8000_8000_8000_8000, 0x3fc0_4049_3fc0_0fdb, u64::MAX];
    let mut source = String::from("DO COME FROM (AGAIN)\n");
    // These three fail on an overflow, which the conformance cases try.
    let may_fail = |label| matches!(label, "1030" | "1050" | "1540");
    for routine in
        ROUTINES.iter().filter(|it| it.ending == Ending::Returns && !it.label.starts_with("GET"))
    {
        for (operand, input) in routine.operands.iter().zip(["::50", "::51"]) {
            let is_small = may_fail(routine.label)
                || operand.kind.width() == 16 && routine.label.starts_with("PUT");
            let mask = if is_small { 63 } else { operand.kind.max_value() };
            source += &format!("DO {operand} <- {input}~####{mask}\n");
        }
        source += &format!("DO ({}) NEXT\n", routine.label);
        source.extend(routine.results.iter().map(|result| format!("DO READ OUT {result}\n")));
    }
    source += "DO (GETNUM) NEXT\nDO ::50 <- ::3\nDO (GETNUM) NEXT\nDO READ OUT .4\nDO RESUME .4~#2\n(AGAIN) DO ::51 <- ::3\n";
    let pairs = EDGES.iter().flat_map(|a| EDGES.map(|b| format!("{a} {b}\n")));
    let scratch = Scratch::with(&[("all.schrodie", &source)]);
    assert_agrees(
        &scratch,
        &["all.schrodie", "--no-politeness"],
        String::from_iter(pairs).as_bytes(),
    );
}

/// False if it has no C, or no result to compare.
fn compare(case: &Case, seed: u64) -> bool {
    let Some((output, code)) =
        reference_run(case).filter(|it| it.1 != Some(ErrorCode::OutOfMemory))
    else {
        return false;
    };
    let name = case.file_name();
    let scratch = Scratch::with(&[(&name, &case.source)]);
    let dialect = if case.dialect == Dialect::Classic { "classic" } else { "schrodie" };
    let limit = case.next_limit.to_string();
    let threads = if case.threads { "--threads" } else { "--no-threads" };
    let arguments =
        [&name, "--dialect", dialect, "--next-limit", &limit, threads, "--no-politeness"];
    let describe = || format!("seed {seed}: {arguments:?}\n{}\n{}", case.input, case.source);
    let built = std::panic::catch_unwind(|| scratch.build_decompiled(&arguments, &[]));
    let mut program = match built.unwrap_or_else(|_| panic!("{}", describe())) {
        Ok(program) => program,
        Err(refusal) if refusal.stderr.contains("cannot be shown as C") => return false,
        Err(error) => panic!("{}\n{}", error.stderr, describe()),
    };
    let ran =
        finish(program.env("SCHRODIE_SEED", case.settings.seed.to_string()), case.input.as_bytes());
    let expected =
        (Some(code.is_some().into()), output.escape_ascii().to_string(), code.map(ErrorCode::name));
    assert_eq!(ran.outcome(), expected, "{}\n{}", describe(), scratch.read("decompiled.c"));
    true
}

#[test]
fn random_programs_agree() {
    let setting = |name, usual| env::var(name).map_or(usual, |it| it.parse::<u64>().unwrap());
    let (first, count) = (
        setting("FIRST_SEED", 0),
        setting("DECOMPILED_PROGRAMS", if cfg!(windows) { 16 } else { 200 }),
    );
    thread::scope(|scope| {
        for half in 0..2 {
            scope.spawn(move || {
                // Of those with extensions, the ones with only floats are covered.
                let case = |seed| if seed % 8 < 2 { extended(seed) } else { generate(seed) };
                let agreed = (first + half..).step_by(2).filter(|&seed| compare(&case(seed), seed));
                assert_eq!(agreed.take(count as usize / 2).count() as u64, count / 2);
            });
        }
    });
}
