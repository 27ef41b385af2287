//! What the conformance cases do not show of C-INTERCAL's extensions: limits, messages and tools.

use crate::debugger::client::Debugger;
use crate::language_server::Editor;
use crate::support::{Finished, SCHRODIE, Scratch, assert_snapshot, finish, read, sources_in};
use serde_json::{Value, json};

const TWO_THREADS: &str = "(1) DO .1 <- #1
DO COME FROM (1)
DO .1 <- #3
PLEASE READ OUT .1
DO GIVE UP
DO COME FROM (1)
DO .1 <- #2
PLEASE READ OUT .1
DO GIVE UP
";

fn run(name: &str, text: &str, flags: &[&str]) -> Finished {
    let arguments = [&[name, "--no-politeness", "--numerals=arabic"], flags].concat();
    Scratch::with(&[(name, text)]).run_every_way(&arguments, b"")
}

#[test]
fn the_manuals_programs_print_what_it_says() {
    let manual = read("docs/extensions.md");
    let parts: Vec<&str> = manual.split("```").collect();
    for pair in parts.chunks_exact(2) {
        let claim = pair[0].rsplit("This prints").next().unwrap().replace(':', "");
        let numerals = claim.split_whitespace().filter(|word| word.starts_with('I'));
        let scratch = Scratch::with(&[("p.i", pair[1].strip_prefix("intercal\n").unwrap())]);
        let output = scratch.run_every_way(&["p.i", "--threads"], b"").quiet_output();
        assert_eq!(Vec::from_iter(output.split_whitespace()), Vec::from_iter(numerals));
    }
    assert!(parts.len() > 8);
}

#[test]
fn threads_and_choices_without_end_run_out_of_memory() {
    for text in [
        "DO ,1 <- #100 DO COME FROM (1) DO COME FROM (1) (1) DO STASH .1 + ,1",
        "DO COME FROM (1) (1) MAYBE .1 <- #1",
        "DO COME FROM (1) (1) DO .1 <- #1 WHILE .2 <- #2",
    ] {
        let scratch = Scratch::with(&[("p.i", text)]);
        let [compiled, interpreted] = ["-O2", "--interpret"].map(|way| {
            let mut command = scratch.command(SCHRODIE);
            command.args(["run", "--threads", "--no-politeness", way, "p.i"]);
            finish(command.env("SCHRODIE_MEMORY", "200K"), b"")
        });
        compiled.assert_fails_with(&["E222", "threads, choices"]);
        assert_eq!(compiled, interpreted);
    }
}

#[test]
fn a_long_chain_of_meanings_stops_at_the_limit() {
    let chain = |length: usize| {
        let slats: String = (1..=length).map(|n| format!("DO :1 <- .{n}/.{}\n", n + 1)).collect();
        run("p.i", &format!("{slats}DO .1 <- #7 DO READ OUT .1 DO GIVE UP"), &[])
    };
    assert_eq!(chain(200).quiet_output(), "7\n");
    chain(201).assert_fails_with(&["E281", "200 deep", "p.i:202:1"]);
}

#[test]
fn messages_that_need_the_option_match_their_snapshots() {
    assert_snapshot("no-choice", &run("no-choice.i", "DO GO BACK", &["--threads"]).stderr);
    assert_snapshot("threads-in-schrodie", &run("p.schrodie", "DO GIVE UP", &["--threads"]).stderr);
}

#[test]
fn the_library_can_be_created_and_its_operands_overloaded() {
    let text = "DO CREATE (1020) BUMP DO .9 <- .1/.7 DO BUMP DO BUMP DO READ OUT .7
        DO .9 <- .3/.8$.6 DO .2 <- #1 DO (1000) NEXT DO READ OUT .8 + .6 DO GIVE UP MAYBE GIVE UP";
    assert_eq!(run("p.i", text, &["--threads"]).quiet_output(), "2\n1\n1\n");
}

#[test]
fn whatever_lacks_the_option_names_it() {
    for text in [
        TWO_THREADS,
        "DO .1 <- #1 WHILE .2 <- #2\nPLEASE GIVE UP",
        "MAYBE DO .1 <- #1\nPLEASE GO BACK\nDO GIVE UP",
        "DO (5) NEXT\nPLEASE GIVE UP\n(5) MAYBE DO RESUME #1",
        "DO .1 <- #1\nMAYBE .1 <- #2\nMAYBE .1 <- #3\nPLEASE .1 <- #4\nPLEASE .1 <- #5\nDO GIVE UP",
        "(1) DO .1 <- #1\nDO COME FROM .1\nPLEASE COME FROM .1\nDO GIVE UP",
    ] {
        let scratch = Scratch::with(&[("p.i", text)]);
        let refused = scratch.schrodie(&["run", "p.i"]);
        refused.assert_fails_with(&["--threads"]);
        for message in refused.stderr.split("\n\n").filter(|message| message.contains("error[")) {
            assert!(message.contains("--threads"), "{message}");
        }
        assert_eq!(scratch.schrodie(&["run", "--threads", "p.i"]).status, Some(0), "{text}");
    }
}

#[test]
fn a_created_operator_is_told_from_a_template_in_the_wrong_case() {
    for (body, is_operator) in [
        ("CREATE (5) x", true),
        ("CREATE .5 =", true),
        ("CONFICE '#1$#2' o\u{8}+", true),
        ("CREATE (5) swap", false),
        ("CREATE (5) ADD .1 x", false),
    ] {
        let scratch = Scratch::with(&[("p.i", &format!("DO {body}\nPLEASE GIVE UP"))]);
        let warnings = scratch.schrodie(&["check", "p.i"]).stderr;
        let is_named = warnings.contains("[W016]: `CREATE` of an operator is not covered");
        assert_eq!(is_named, is_operator, "{warnings}");
        assert_eq!(warnings.contains("[W014]"), !is_operator, "{warnings}");
    }
}

#[test]
fn what_is_left_out_or_does_not_go_together_is_named() {
    let scratch = Scratch::with(&[
        ("slat.i", "DO .1 <- #1\\.2\nPLEASE GIVE UP"),
        ("operator.i", "DO CREATE (5) .1 x .2\nPLEASE GIVE UP"),
        ("a.schrodie", "PLEASE GIVE UP"),
        ("a.3i", "PLEASE GIVE UP"),
        ("b.4i", "(1) DO RESUME #1"),
        ("t.i", "(1) MAYBE RESUME #1"),
    ]);
    for (arguments, words) in [
        ("run slat.i", "backslat"),
        ("run operator.i", "new operators are not covered"),
        ("run --threads a.schrodie", "is for classic INTERCAL"),
        ("run a.3i --lib b.4i", "b.4i is in base 4"),
        ("run a.3i --dialect schrodie", "only base 2"),
        ("run a.3i --import abs=1()", "imports or exports"),
        ("build t.i --threads --emit shared --export f=1()", "cannot have threads"),
    ] {
        scratch.schrodie(&Vec::from_iter(arguments.split(' '))).assert_fails_with(&[words]);
    }
}

#[test]
fn formatting_keeps_the_meaning_and_politeness_counts_a_while() {
    let cases = sources_in("tests/conformance/extensions");
    for case in cases.iter().filter(|case| !case.with_extension("err").exists()) {
        let name = case.file_name().unwrap().to_str().unwrap();
        let scratch = Scratch::new();
        scratch.write(name, std::fs::read(case).unwrap());
        let flags = std::fs::read_to_string(case.with_extension("flags")).unwrap_or_default();
        let with = |words: &[&str]| {
            let mut command = scratch.command(SCHRODIE);
            finish(command.args(words).args(flags.split_whitespace()).arg(name), b"")
        };
        let before = with(&["run", "--interpret"]).stdout;
        with(&["fmt"]).quiet_output();
        assert_eq!(with(&["run", "--interpret"]).stdout, before, "{name}");
    }

    let rude = format!("(1)MAYBE.1<-.2 /.3WHILE GOAHEAD\n{}", "MAYBE GIVE UP\n".repeat(9));
    let scratch = Scratch::with(&[("p.i", &rude)]);
    scratch
        .schrodie(&["check", "--threads", "p.i"])
        .assert_fails_with(&["3 of 20", "--polite --threads"]);
    scratch.schrodie(&["fmt", "--polite", "--threads", "p.i"]).quiet_output();
    assert!(scratch.read("p.i").starts_with("(1)     MAYBE .1 <- .2/.3 WHILE GO AHEAD\n"));
    assert_eq!(scratch.read("p.i").matches("MAYBE PLEASE").count(), 1);
    scratch.schrodie(&["check", "--threads", "p.i"]).quiet_output();
}

#[test]
fn the_language_server_takes_threads_from_the_project() {
    let project = json!({ "programs": [{ "files": ["p.i"], "threads": true }] }).to_string();
    let text = "DO (1) NEXT WHILE .2 <- #2\nPLEASE GIVE UP\n(1) MAYBE RESUME #1\n";
    let mut editor = Editor::with(&[("p.i", text), ("schrodie.json", &project)]);
    assert_eq!(editor.open("p.i"), [] as [Value; 0]);
    assert_eq!(editor.ask("definition", "p.i", (0, 4), json!({}))["range"]["start"]["line"], 2);
    assert!(editor.ask("completion", "p.i", (1, 7), json!({})).to_string().contains("GO BACK"));
}

#[test]
fn the_terminal_debugger_and_the_trace_show_threads() {
    let scratch = Scratch::with(&[("p.i", TWO_THREADS)]);
    let mut debug = scratch.command(SCHRODIE);
    let commands = b"break 7\nrun\ninfo threads\nnext\nprint .1\nstep\nprint .1\n";
    let transcript = finish(debug.args(["debug", "--threads", "p.i"]), commands).quiet_output();
    let mut rest = transcript.as_str();
    for words in [
        "thread 2  p.i:7",
        "runs at p.i:7",
        "thread 1  waits at p.i:4",
        "thread 2  p.i:8",
        ".1 = 2",
        "thread 1  p.i:5",
        ".1 = 3",
    ] {
        rest = rest.split_once(words).unwrap_or_else(|| panic!("no `{words}` in {transcript}")).1;
    }

    let trace = scratch.schrodie(&["run", "--threads", "--trace", "p.i"]).stderr;
    let line = |place| trace.lines().find(|line| line.contains(place)).unwrap();
    assert!(line("p.i:3").starts_with("thread 1") && line("p.i:3").ends_with(".1 = 3"), "{trace}");
    assert!(line("p.i:7").starts_with("thread 2") && line("p.i:7").ends_with(".1 = 2"), "{trace}");
}

#[test]
fn the_adapter_lists_threads_with_their_frames() {
    let mut debugger = Debugger::with_files(&[("p.i", TWO_THREADS)]);
    debugger.ask("launch", json!({ "program": "p.i", "threads": true }));
    debugger.set_breakpoints("p.i", json!([{ "line": 7 }]));
    assert_eq!(debugger.go("configurationDone")["threadId"], 2);
    let threads = json!([{ "id": 2, "name": "thread 2" }, { "id": 1, "name": "main" }]);
    assert_eq!(debugger.ask("threads", json!({}))["threads"], threads);
    for (thread, line) in [(2, 7), (1, 4)] {
        let frame =
            debugger.ask("stackTrace", json!({ "threadId": thread }))["stackFrames"][0].take();
        assert_eq!(frame["line"], line);
        let scopes = debugger.ask("scopes", json!({ "frameId": frame["id"] }));
        assert_eq!(scopes["scopes"][0]["name"], "Scalars");
    }
}
