//! Which program a launch configuration means, and with which options.

use super::client::Debugger;
use crate::support::{read, repository};
use serde_json::json;

const PRINTS_FOUR: &str = "DO READ OUT #4\nPLEASE GIVE UP";
const CALLS: &str = "DO (5) NEXT\nPLEASE GIVE UP";
const ROUTINE: &str = "(5) DO READ OUT #5\nDO RESUME #1";

#[test]
fn every_key_of_the_first_release_still_works() {
    let mut debugger = Debugger::with_files(&[
        ("src/first.schrodie", "DO WRITE IN .1 + .2 + .3\nDO READ OUT .1 + .2 + .3"),
        ("src/second.schrodie", "DO (5) NEXT\nDO NOTE impolite\nDO NOTE too\n(6) DO (6) NEXT"),
        ("src/lib.schrodie", ROUTINE),
        ("src/rest.txt", "THREE\n"),
    ]);
    let configuration = json!({
        "type": "schrodie", "request": "launch", "name": "All keys", "__sessionId": "1",
        "program": ["first.schrodie", "second.schrodie"],
        "libs": ["lib.schrodie"],
        "cwd": debugger.scratch.path("src"),
        "args": ["ONE"],
        "input": "TWO\n",
        "inputFile": "rest.txt",
        "dialect": "classic",
        "politeness": false,
        "nextLimit": 7,
        "seed": 1,
        "stopOnEntry": true,
        "noDebug": false,
    });
    debugger.ask("launch", configuration);
    assert_eq!(debugger.go("configurationDone")["reason"], "entry");
    assert_eq!(debugger.go("continue")["reason"], "exception");
    let printed = debugger.printed("stdout");
    assert_eq!(printed.split_whitespace().collect::<Vec<_>>(), ["I", "II", "III", "5"]);
    assert!(debugger.printed("stderr").contains("full, at 7 entries"));
}

#[test]
fn a_seed_repeats_a_run_and_numerals_can_be_chosen() {
    let chances = "DO %50 READ OUT #1 DO READ OUT #2\n".repeat(64) + "DO GIVE UP";
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let keys = json!({ "program": "main.schrodie", "politeness": false, "seed": seed });
        Debugger::start(&chances).output_of(keys)
    });
    assert_eq!(first, again);
    assert_ne!(first, other);

    for (dialect, numerals, four) in [("schrodie", "roman", "IV"), ("classic", "arabic", "4")] {
        let keys = json!({ "program": "main.schrodie", "dialect": dialect, "numerals": numerals });
        assert_eq!(Debugger::start(PRINTS_FOUR).output_of(keys).trim(), four);
    }
    let keys = json!({ "program": "main.schrodie", "numerals": "greek" });
    assert!(Debugger::start(PRINTS_FOUR).refusal("launch", keys).contains("\"roman\""));
}

#[test]
fn a_next_limit_out_of_range_is_refused_with_the_range() {
    for asked in [0, 2_000_000] {
        let mut debugger = Debugger::start("(1) DO (1) NEXT");
        let refusal =
            debugger.refusal("launch", json!({ "program": "main.schrodie", "nextLimit": asked }));
        assert!(
            refusal.contains("`nextLimit` must be a whole number from 1 to 1000000"),
            "{refusal}"
        );
    }
}

#[test]
fn the_limit_on_size_is_for_all_files_together() {
    let half = " ".repeat(33 << 20);
    let mut debugger = Debugger::with_files(&[("a.i", &half), ("b.i", &half)]);
    for keys in [json!({ "program": ["a.i", "b.i"] }), json!({ "program": "a.i", "libs": ["b.i"] })]
    {
        assert!(debugger.refusal("launch", keys).contains("64 MiB"));
    }
}

#[test]
fn one_file_of_the_tour_launches_all_of_it() {
    let keys = json!({ "program": repository("examples/warnsdorff/tour.schrodie") });
    assert_eq!(Debugger::start("").output_of(keys), read("examples/warnsdorff/e4.out"));
}

#[test]
fn a_file_that_needs_its_neighbours_gets_them_and_others_are_taken_as_given() {
    let files = [("main.schrodie", CALLS), ("five.schrodie", ROUTINE)];
    let joined = Debugger::with_files(&files).output_of(json!({ "program": "main.schrodie" }));
    assert_eq!(joined, "5\n");
    let as_list = json!({ "program": ["main.schrodie"] });
    assert!(Debugger::with_files(&files).refusal("launch", as_list).contains("E129"));

    // The language server would put the table in front of this program.
    let files = [("main.schrodie", PRINTS_FOUR), ("a-table.schrodie", "DO READ OUT #9")];
    let alone = Debugger::with_files(&files).output_of(json!({ "program": "main.schrodie" }));
    assert_eq!(alone, "4\n");
}

#[test]
fn a_project_gives_the_files_and_options_and_the_launch_wins_over_it() {
    let project = r#"{ "programs": [
        { "files": ["ask.schrodie", "main.schrodie"], "numerals": "roman", "args": ["2"],
          "politeness": false } ] }"#;
    let files = [
        ("schrodie.json", project),
        ("ask.schrodie", "DO WRITE IN .1 DO READ OUT .1"),
        ("main.schrodie", PRINTS_FOUR),
    ];
    for (keys, numbers) in [
        (json!({ "program": "main.schrodie" }), &["II", "IV"][..]),
        (json!({ "program": "ask.schrodie", "numerals": "arabic", "args": ["3"] }), &["3", "4"]),
        (json!({ "program": ["main.schrodie"] }), &["4"]),
    ] {
        let printed = Debugger::with_files(&files).output_of(keys);
        assert_eq!(printed.split_whitespace().collect::<Vec<_>>(), numbers);
    }
}

#[test]
fn a_mistake_in_the_project_is_reported_with_its_line_and_column() {
    let keys = json!({ "program": "main.schrodie" });
    let with_program = |members: &str| {
        let project = format!("{{ \"programs\": [{{\n{members} }}] }}");
        Debugger::with_files(&[("schrodie.json", &project), ("main.schrodie", PRINTS_FOUR)])
    };
    for (members, place) in [
        (r#"files"#, "schrodie.json:2:1: error"),
        (r#""files": ["main.schrodie"], "dialect": 7"#, "schrodie.json:2:40: error"),
        (r#""files": ["main.schrodie", "gone.i"]"#, "schrodie.json:2:28: error"),
    ] {
        let shown = with_program(members).refusal("launch", keys.clone());
        assert!(shown.contains(place), "{shown}");
    }
    let mut debugger = with_program(r#""colour": 1, "files": ["main.schrodie"]"#);
    assert_eq!(debugger.output_of(keys), "4\n");
    assert!(debugger.printed("stderr").contains("schrodie.json:2:1: warning"));
}

#[test]
fn a_program_without_statements_is_refused() {
    let project = r#"{ "programs": [{ "libs": ["five.schrodie"] }] }"#;
    let mut debugger = Debugger::with_files(&[
        ("schrodie.json", project),
        ("five.schrodie", ROUTINE),
        ("empty.schrodie", ""),
    ]);
    for program in [json!([]), json!(["empty.schrodie"]), json!("five.schrodie")] {
        assert_ne!(debugger.refusal("launch", json!({ "program": program })), "");
    }
}
