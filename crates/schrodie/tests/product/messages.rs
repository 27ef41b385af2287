//! What holds for all messages. Each source in `tests/messages` is also a test of its own, in `cases.rs`.

use crate::support::{SCHRODIE, Scratch, finish, read, repository, sources_in};
use schrodie_syntax::{Code, Edit, Warning};
use schrodie_testkit::run::analyze;
use std::fs;

#[test]
fn every_code_has_a_snapshot() {
    let files =
        fs::read_dir(repository("tests/messages")).unwrap().map(|entry| entry.unwrap().path());
    let snapshots: String = files
        .filter(|path| path.extension().unwrap() == "snap")
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    for code in Code::all() {
        assert!(
            snapshots.contains(&format!("[{}]", code.name())),
            "{} has no snapshot",
            code.name()
        );
    }
}

#[test]
fn a_suggested_edit_removes_its_diagnostic() {
    let mut tried = 0;
    for source in sources_in("tests/messages") {
        let (name, text) = (source.to_str().unwrap(), fs::read_to_string(&source).unwrap());
        let count = |text: &str, code| {
            analyze(name, text).diagnostics.iter().filter(|d| d.code == code).count()
        };
        for diagnostic in analyze(name, &text).diagnostics {
            if let Some(fix) = diagnostic.fix.filter(|fix| !fix.edits.is_empty()) {
                let fixed = Edit::apply(&fix.edits, &text);
                assert!(
                    count(&fixed, diagnostic.code) < count(&text, diagnostic.code),
                    "{name}: {}",
                    fix.advice
                );
                tried += 1;
            }
        }
    }
    assert!(tried > 20);
}

#[test]
fn correct_programs_get_no_warning() {
    let scratch = Scratch::new();
    for source in
        [sources_in("tests/quiet"), sources_in("crates/schrodie/benches/workloads")].concat()
    {
        assert_eq!(scratch.schrodie(&["check", source.to_str().unwrap()]).quiet_output(), "");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn every_explanation_has_a_wrong_and_a_right_example() {
    let explanations = read("crates/schrodie/explanations.md");
    for code in Code::all() {
        let section = explanations
            .split("\n## ")
            .find(|section| section.starts_with(&format!("{}:", code.name())))
            .unwrap();
        let shown =
            Scratch::new().schrodie(&["explain", &code.name().to_lowercase()]).quiet_output();
        assert!(shown.starts_with(section.lines().next().unwrap()) && !shown.contains("```"));

        let run = |example: &str| {
            let (language, text) = example.split_once('\n').unwrap();
            let name = if language == "intercal" { "example.i" } else { "example.schrodie" };
            let scratch = Scratch::with(&[(name, text)]);
            if language == "sh" { scratch.shell(text) } else { scratch.schrodie(&["run", name]) }
        };
        let [_, wrong, _, right, _] = section.split("```").collect::<Vec<_>>()[..] else {
            panic!("{} needs two examples", code.name());
        };
        let (wrong, right) = (run(wrong), run(right));
        assert!(
            wrong.stderr.contains(&format!("[{}]", code.name())),
            "{}: {}",
            code.name(),
            wrong.stderr
        );
        assert_eq!((right.status, right.stderr.as_str()), (Some(0), ""), "{}", code.name());
    }
    for warning in Warning::ALL {
        assert!(explanations.contains(&format!("## {}: {}\n", warning.name(), warning.slug())));
    }
}

#[test]
fn warnings_can_be_allowed_and_denied() {
    let scratch = Scratch::with(&[("oops.i", "DO .1 = #1\nPLEASE GIVE UP\n")]);
    let check = |flags: &[&str]| scratch.schrodie(&[&["check", "oops.i"], flags].concat());
    assert!(check(&[]).status == Some(0) && check(&[]).stderr.starts_with("warning[W011]"));
    for flags in [
        &["-A", "W011"][..],
        &["--allow", "equals-sign"],
        &["-A", "warnings"],
        &["-D", "warnings", "-A", "w011"],
    ] {
        assert_eq!(check(flags).quiet_output(), "");
    }
    check(&["--deny", "W011"]).assert_fails_with(&["error[W011]"]);
    check(&["-D", "warnings"]).assert_fails_with(&["error[W011]"]);
    assert_eq!(check(&["-A", "E000"]).status, Some(2));
}

#[test]
#[cfg_attr(windows, ignore = "no file can have that name")]
fn json_carries_names_and_source_as_text() {
    let name = "a \"b\"\\\u{1b}é.i";
    let scratch = Scratch::with(&[(name, "DO NOTE ψ DO .1 = #1\nPLEASE GIVE UP\n")]);
    let json = |name| {
        let output =
            finish(scratch.command(SCHRODIE).args(["check", "--message-format=json", name]), b"");
        assert_eq!(output.stderr, "");
        serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter()
            .map(Result::unwrap)
            .collect::<Vec<serde_json::Value>>()
    };
    let [warning] = &json(name)[..] else { panic!("one diagnostic") };
    assert_eq!(
        (&warning["severity"], &warning["spans"][0]["file"]),
        (&"warning".into(), &name.into())
    );
    assert_eq!(
        (&warning["spans"][0]["line"], &warning["spans"][0]["column"]),
        (&1.into(), &11.into())
    );
    assert!(warning["fix"]["edits"][0]["replacement"].is_string());
    assert_eq!(json("missing.i")[0]["code"], "E777");
    assert!(!scratch.schrodie(&["run", name]).stderr.contains('\u{1b}'));
}

#[test]
fn an_error_that_the_other_dialect_lacks_names_the_option() {
    for (name, source, input, flag) in [
        ("a.i", "(70000) DO GIVE UP", "", Some("schrodie")),
        ("a.i", "DO READ OUT #1 DO READ OUT #2 DO GIVE UP", "", Some("schrodie")),
        ("a.schrodie", "DO :1 <- #0$#0$#0$#0$#1 DO GIVE UP", "", Some("classic")),
        ("a.i", "DO RESUME #0 DO GIVE UP", "", Some("schrodie")),
        ("a.i", "DO (1) NEXT PLEASE GIVE UP (1) DO RESUME #2", "", Some("schrodie")),
        ("a.i", "DO :1 <- '#256$#0'$#1 DO GIVE UP", "", Some("schrodie")),
        ("a.i", "DO WRITE IN :1 DO GIVE UP", "4294967296", Some("schrodie")),
        ("a.i", "DO WRITE IN :1 DO GIVE UP", "18446744073709551616", None),
        ("a.i", "DO RESUME #1 DO GIVE UP", "", None),
        ("a.i", "DO (5) NEXT DO GIVE UP", "", None),
        ("a.schrodie", "DO ::1 <- #70000 DO GIVE UP", "", None),
    ] {
        let scratch = Scratch::with(&[(name, source)]);
        let failed = finish(scratch.command(SCHRODIE).args(["run", name]), input.as_bytes());
        match flag {
            Some(flag) => failed.assert_fails_with(&[&format!("`--dialect {flag}`")]),
            None => assert!(
                failed.status == Some(1) && !failed.stderr.contains("--dialect"),
                "{source}"
            ),
        }
    }
}

#[test]
fn a_quantum_statement_is_named_with_threads_or_without() {
    for body in ["STASH .1 WHILE NOT STASHING IT", "IGNORE .1 WHILE REMEMBERING IT"] {
        let scratch = Scratch::with(&[("a.i", &format!("DO {body}\nPLEASE GIVE UP"))]);
        for flag in ["--threads", "--no-threads"] {
            let result = scratch.schrodie(&["run", "a.i", flag]);
            result.assert_fails_with(&["E000", "CLC-INTERCAL"]);
            assert!(!result.stderr.contains("--threads"), "{}", result.stderr);
        }
    }
}

#[test]
fn a_repeated_label_is_reported_before_what_follows_from_it() {
    let source = "DO (2) NEXT (1) DO READ OUT #1 (1) PLEASE RESUME #1";
    let analysis = analyze("a.i", source);
    let codes: Vec<_> = analysis.diagnostics.iter().map(|found| found.code.name()).collect();
    assert_eq!(codes, ["E182", "E129"]);
}

#[test]
fn the_original_options_for_dotnet_get_advice() {
    let scratch = Scratch::with(&[("a.i", "PLEASE GIVE UP")]);
    for (option, advice) in [
        ("-debug+", "schrodie debug"),
        ("-debug+dap:pipe", "--trace"),
        ("-public:10,20", "--lib"),
        ("-base:System.Object", "--lib"),
    ] {
        let refused = scratch.schrodie(&["a.i", option]);
        assert!(refused.status == Some(2) && refused.stderr.contains(advice), "{}", refused.stderr);
    }
}
