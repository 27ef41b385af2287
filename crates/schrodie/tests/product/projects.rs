//! `schrodie.json` on the command line, and `schrodie test`.

use crate::support::{Finished, Scratch, assert_snapshot, repository};
use serde_json::{Value, json};

const ECHO: (&str, &str) = ("echo.i", "DO WRITE IN .1\nDO READ OUT .1\nPLEASE GIVE UP\n");

pub fn project(files: &[(&str, &str)], programs: Value) -> Scratch {
    let scratch = Scratch::with(files);
    scratch.write("schrodie.json", json!({ "programs": programs }).to_string());
    scratch
}

fn copy_of_example(name: &str) -> Scratch {
    let scratch = Scratch::new();
    let folder = repository("examples").join(name);
    scratch.shell(&format!("cp -R '{}' .", folder.display())).quiet_output();
    scratch
}

#[track_caller]
pub fn assert_report(run: Finished, status: i32, words: &[&str]) {
    let report = String::from_utf8(run.stdout).unwrap() + &run.stderr;
    assert_eq!(run.status, Some(status), "{report}");
    for word in words {
        assert!(report.contains(word), "no `{word}` in:\n{report}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn each_example_passes_its_tests_and_fails_with_a_diff_if_a_number_changes() {
    for (name, file, number, count) in [
        ("warnsdorff", "e4.out", "29", "1 passed"),
        ("knight", "8x8.out", "64", "9 passed"),
        ("gallery", "4-gcd.out", "12", "7 passed"),
    ] {
        let scratch = copy_of_example(name);
        assert_report(scratch.schrodie(&["test", name]), 0, &[count, "0 failed"]);
        scratch.schrodie(&["check", name]).quiet_output();
        scratch.schrodie(&["fmt", "--check", "--polite", name]).quiet_output();

        let path = format!("{name}/{file}");
        let published = scratch.read(&path);
        scratch.write(&path, published.replacen(number, "99", 1));
        let line = published.lines().find(|line| line.contains(number)).unwrap();
        let diff = format!("\n-{}\n+{line}\n", line.replacen(number, "99", 1));
        assert_report(scratch.schrodie(&["test", name]), 1, &[&path, &diff, "1 failed"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_project_is_found_from_a_folder_or_from_below() {
    let scratch = copy_of_example("warnsdorff");
    let tour = scratch.read("warnsdorff/e4.out");
    for script in [
        "schrodie run warnsdorff",
        "mkdir warnsdorff/below && schrodie run warnsdorff/below/",
        "schrodie run warnsdorff/schrodie.json",
        "cd warnsdorff && schrodie run",
        "cd warnsdorff/below && schrodie run -p tour",
        "schrodie build warnsdorff && ./tour",
    ] {
        assert_eq!(scratch.shell(script).quiet_output(), tour, "{script}");
    }
    scratch.shell("cd warnsdorff && schrodie run tour.schrodie").assert_fails_with(&["E129"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn one_of_several_programs_is_picked_by_name() {
    let scratch = copy_of_example("knight");
    let built = scratch.shell("schrodie build knight -p knight && knight/knight 8 8");
    assert_eq!(built.quiet_output(), scratch.read("knight/8x8.out"));
    assert_report(scratch.schrodie(&["test", "knight", "-p", "knight"]), 0, &["1 passed"]);
    for (script, words) in [
        ("schrodie run knight", "`knight`, `plain`"),
        ("schrodie check knight -p rook", "no program `rook`"),
        ("schrodie check knight/plain.schrodie -p plain", "not files"),
        ("schrodie test knight/plain.schrodie", "not files"),
        ("schrodie test", "no schrodie.json"),
    ] {
        assert_report(scratch.shell(script), 2, &[words]);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux has line tables")]
fn options_come_from_the_project_and_the_command_line_wins() {
    let source =
        "DO (1) NEXT\nDO .2 = #1\n(1) DO (2) NEXT\n(2) DO WRITE IN .1\nDO READ OUT .1\nDO GIVE UP";
    let program = json!({
        "files": ["a.i"], "dialect": "classic", "numerals": "arabic", "politeness": false,
        "nextLimit": 2, "allow": ["warnings"], "optLevel": 0, "intrinsics": false, "cpu": "baseline",
        "interpret": true, "args": [7], "linker": "false", "output": "made", "debugInfo": true,
    });
    let scratch = project(&[("a.i", source)], json!([program]));
    for (script, output) in [
        ("schrodie run", "7\n"),
        ("schrodie run --no-interpret --intrinsics -O2 -- 8", "8\n"),
        ("schrodie run --numerals roman -- 5", " \nV\n"),
        (
            "schrodie build --linker cc && ./made 3 && objdump -h made | grep -c 'debug_line '",
            "3\n1\n",
        ),
        ("schrodie build --linker cc --no-debug-info -o other && ./other 4", "4\n"),
    ] {
        assert_eq!(scratch.shell(script).quiet_output(), output, "{script}");
    }
    for (script, words) in [
        ("schrodie run --politeness", "E079"),
        ("schrodie run --next-limit 1", "E123"),
        ("schrodie check -D W011", "error[W011]"),
        ("schrodie build", "`false`"),
    ] {
        scratch.shell(script).assert_fails_with(&[words]);
    }

    let program = json!({ "files": ["a.i"], "politeness": false, "deny": ["W011"], "emit": "ir" });
    let scratch = project(&[("a.i", source)], json!([program]));
    scratch.schrodie(&["check"]).assert_fails_with(&["error[W011]"]);
    assert!(
        schrodie_ir::parse(&scratch.shell("schrodie build -A warnings").quiet_output()).is_ok()
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_seed_in_the_project_gives_way_to_the_environment() {
    let dice = ("dice.schrodie", "DO (1900) NEXT\nDO READ OUT .1\nPLEASE GIVE UP\n");
    let scratch = project(&[dice], json!([{ "files": [dice.0], "seed": 5 }]));
    let roll = |seed: &str, file: &str| {
        scratch.shell(&format!("SCHRODIE_SEED={seed} schrodie run {file}")).quiet_output()
    };
    assert_eq!(roll("", ""), roll("5", dice.0));
    assert_eq!(roll("6", ""), roll("6", dice.0));
    assert_ne!(roll("", ""), roll("6", ""));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_first_form_of_the_file_still_works() {
    let text = r#"{ "comment": 1, "programs": [
        { "files": ["./main.i"], "libs": ["../set/../b.i"], "dialect": null, "politeness": false, "x": [] },
        { "libs": ["../b.i"] }, {} ] }"#;
    let marked = format!("\u{FEFF}{text}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let scratch = Scratch::with(&[
        ("b.i", "(1) DO READ OUT #1 DO RESUME #1"),
        ("set/main.i", "DO (1) NEXT DO .1 <- #1 DO GIVE UP"),
    ]);
    for bytes in [text.replace('\n', "\r\n").into_bytes(), marked.into_bytes(), utf16] {
        scratch.write("set/schrodie.json", bytes);
        assert_report(scratch.schrodie(&["check", "set"]), 0, &["warning[W050]", "json:2:"]);
        let run = scratch.shell("schrodie run set -p main -A unknown-key");
        assert_eq!(run.quiet_output(), " \nI\n");
    }
}

#[test]
fn a_mistake_in_the_file_has_its_line_and_column() {
    let scratch = Scratch::with(&[ECHO]);
    for (second_line, column, words) in [
        (r#"{ "files": ["echo.i",,] }"#, 22, "comma"),
        (r#"{ "name": "é", files: [] }"#, 16, "expected string"),
        (r#"{ "tests": [{ "timeout": 0 }] }"#, 26, "number of seconds"),
        (r#"{ "files": "echo.i" }"#, 12, "must be a list"),
        (r#"{ "files": [1] }"#, 13, "name of a file"),
        (r#"{ "files": ["gone.i"] }"#, 13, "no file gone.i"),
        (r#"{ "dialect": "ick" }"#, 14, "\"classic\" or \"schrodie\""),
        (r#"{ "nextLimit": 0 }"#, 16, "from 1 to 1000000"),
        (r#"{ "deny": ["E000"] }"#, 11, "not a warning"),
        (r#"{ "seed": 1, "seed": 2 }"#, 14, "second time"),
        (r#"{ "name": "a" }, { "name": "a" }"#, 28, "two programs"),
        (r#"{ "tests": [{ "error": "E1" }] }"#, 24, "code of an error"),
        ("3", 1, "must be an object"),
    ] {
        scratch.write("schrodie.json", format!("{{ \"programs\": [\n{second_line}\n] }}"));
        let place = format!("schrodie.json:2:{column}");
        for command in ["run", "build", "check", "fmt", "test"] {
            scratch.schrodie(&[command]).assert_fails_with(&["E777", &place, words]);
        }
        let json = scratch.schrodie(&["check", "--message-format=json"]).stdout;
        let error: Value = serde_json::from_slice(&json).unwrap();
        assert_eq!(error["spans"][0]["column"], column);
    }
    for text in ["", "\n", "{}", "[]", "{\"programs\": [{}]}", "\"é", &"[".repeat(100_000)] {
        scratch.write("schrodie.json", text);
        scratch.schrodie(&["run"]).assert_fails_with(&["E777"]);
    }
}

#[test]
fn the_file_may_have_comments_and_trailing_commas() {
    let text = r#"// One program.
        { "programs": [{ /* "files": [], */ "files": ["echo.i",], "args": ["/* 4"], }, ], } // End"#;
    let scratch = Scratch::with(&[ECHO, ("schrodie.json", text)]);
    scratch.schrodie(&["run"]).assert_fails_with(&["E579", "/*"]);
    assert_eq!(scratch.schrodie(&["run", "--", "4"]).quiet_output(), "  \nIV\n");
}

#[test]
fn an_unknown_key_is_a_warning() {
    let text = r#"{ "programs": [{ "files": ["echo.i"], "next_limit": 9 }] }"#;
    let scratch = Scratch::with(&[ECHO, ("schrodie.json", text)]);
    let checked = scratch.schrodie(&["check"]);
    assert_eq!(checked.status, Some(0));
    assert_snapshot("unknown-key", &checked.stderr);
    scratch.schrodie(&["check", "-D", "W050"]).assert_fails_with(&["error[W050]"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn fmt_makes_each_program_polite_as_a_whole() {
    let rude = "DO .1 <- #1\n";
    let library = "(1)     DO RESUME #1\n";
    let files = [
        ("shared.i", &rude.repeat(2)[..]),
        ("a.i", &(rude.to_owned() + "DO GIVE UP")),
        ("b.i", &("PLEASE .1 <- #1\n".repeat(9) + "DO GIVE UP")),
        ("lib.i", library),
    ];
    let programs = json!([{ "files": ["shared.i", "a.i"], "libs": ["lib.i"] }, { "files": ["shared.i", "b.i"] }]);
    let scratch = project(&files, programs);
    scratch.schrodie(&["check"]).assert_fails_with(&["E079", "E099"]);
    scratch
        .shell("schrodie fmt --polite && schrodie check && schrodie fmt --check --polite")
        .quiet_output();
    assert_eq!(scratch.read("lib.i"), library);
}

#[test]
fn a_test_checks_output_and_ending() {
    let files = [
        ECHO,
        ("in", "7\n"),
        ("7.out", "7\n"),
        ("rude.i", "DO .1 <- #1 DO .1 <- #1 DO GIVE UP"),
        ("endless.i", "DO COME FROM (1) (1) PLEASE READ OUT #7"),
    ];
    for (file, test, status, words) in [
        ("echo.i", json!({ "input": "in", "output": "7.out" }), 0, "echo: 7 ... ok"),
        ("echo.i", json!({ "name": "none", "error": "E562" }), 0, "echo: none ... ok"),
        ("echo.i", json!({}), 1, "E562"),
        ("echo.i", json!({ "args": ["7"], "error": "E562" }), 1, "there was no error"),
        ("echo.i", json!({ "args": ["x"], "error": "E562" }), 1, "E579"),
        ("echo.i", json!({ "output": "gone.out" }), 1, "no file gone.out"),
        ("rude.i", json!({ "error": "E079" }), 0, "1 passed"),
        ("rude.i", json!({}), 1, "does not compile"),
        ("endless.i", json!({ "output": "7.out" }), 1, "was stopped"),
    ] {
        let program = json!({ "files": [file], "numerals": "arabic", "tests": [test] });
        let scratch = project(&files, json!([program]));
        assert_report(scratch.schrodie(&["test"]), status, &[words]);
        assert_report(scratch.schrodie(&["test", "--interpret"]), status, &[words]);
    }
}

#[test]
fn the_way_that_expected_output_was_saved_does_not_mystify() {
    let test = json!({ "args": [5], "output": "out" });
    let scratch = project(&[ECHO], json!([{ "files": [ECHO.0], "tests": [test] }]));
    let utf16: Vec<u8> = "\u{FEFF} \r\nV\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [" \r\nV\r\n".as_bytes(), "\u{FEFF} \nV\n".as_bytes(), &utf16] {
        scratch.write("out", saved);
        assert_report(scratch.schrodie(&["test"]), 0, &["1 passed"]);
    }
    for (saved, words) in [
        ("\u{FEFF} \r\nX\r\n", "\n  \n-X\n+V\n"),
        ("\nV\n", "only in spaces"),
        (" \nV", "No newline"),
    ] {
        scratch.write("out", saved);
        assert_report(scratch.schrodie(&["test"]), 1, &[words]);
    }
}

#[test]
fn a_file_of_routines_is_checked_as_a_library() {
    let scratch =
        Scratch::with(&[("rude.i", "(1) DO .3 <- .1 DO .4 <- .2 DO .5 <- #1 DO RESUME #1")]);
    scratch.schrodie(&["check", "rude.i"]).quiet_output();
    for name in ["examples/knight/board.schrodie", "examples/warnsdorff/weigh.schrodie"] {
        let checked = scratch.schrodie(&["check", repository(name).to_str().unwrap()]);
        assert_eq!(checked.quiet_output(), "", "{name}");
    }
    for (program, code) in [
        ("(1) DO READ OUT #1 DO RESUME #1 PLEASE GIVE UP", "W040"),
        ("(1) DO (2) NEXT PLEASE GIVE UP (2) DO RESUME #2", "W040"),
        ("(1) DO READ OUT #1 PLEASE COME FROM (1) DO RESUME #1", "W040"),
        ("(1) DO READ OUT #1", "W042"),
        ("(1) DO (3) NEXT (2) DO RESUME #1 (3) DO FORGET #1 DO GIVE UP", "E079"),
        ("(1) DO (2) NEXT DO RESUME #1", "E129"),
    ] {
        scratch.write("program.i", program);
        let stderr = scratch.schrodie(&["check", "program.i"]).stderr;
        assert!(stderr.contains(code), "{program}: {stderr}");
    }
}
