//! Where breakpoints go, and what the client is told of them.

use super::client::Debugger;
use serde_json::{Value, json};

#[test]
fn breakpoints_set_before_launch_are_corrected_once_there_is_a_program() {
    // In classic INTERCAL `(ONE)` is no label, so the second line is more of the comment.
    let source = "DO NOTE this\n(ONE)\nDO .1 <- #1\n(2) DO GIVE UP";
    let mut debugger =
        Debugger::with_files(&[("main.schrodie", source), ("other.schrodie", "DO GIVE UP")]);
    let lines = debugger.set_breakpoints("main.schrodie", json!([{ "line": 2 }, { "line": 4 }]));
    let elsewhere = debugger.set_breakpoints("other.schrodie", json!([{ "line": 1 }]));
    let unwritten = debugger.set_breakpoints("late.schrodie", json!([{ "line": 1 }]));
    let names = json!({ "breakpoints": [{ "name": "2" }, { "name": "77" }] });
    let labels = debugger.ask("setFunctionBreakpoints", names)["breakpoints"].clone();
    assert_eq!(lines[0]["line"], 2);
    assert_eq!([&elsewhere[0]["verified"], &labels[1]["verified"]], [true, true]);
    assert_eq!(unwritten[0]["verified"], false);

    debugger.scratch.write("late.schrodie", "DO GIVE UP");
    let files = ["main.schrodie", "late.schrodie"];
    debugger.ask("launch", json!({ "program": files, "dialect": "classic", "politeness": false }));
    let mut changes = Vec::new();
    for event in debugger.events_so_far("breakpoint") {
        assert_eq!(event["reason"], "changed");
        changes.push(event["breakpoint"].clone());
    }
    changes.sort_by_key(|breakpoint| breakpoint["id"].as_u64());
    let foreign = "this file is not part of the program";
    let expected = json!([
        { "id": lines[0]["id"], "verified": true, "line": 3 },
        { "id": elsewhere[0]["id"], "verified": false, "message": foreign },
        { "id": unwritten[0]["id"], "verified": true, "line": 1 },
        { "id": labels[1]["id"], "verified": false, "message": "no statement has this label" },
    ]);
    assert_eq!(Value::from(changes), expected);
    assert_eq!(debugger.go("configurationDone")["hitBreakpointIds"], json!([lines[0]["id"]]));
}

#[test]
fn a_column_picks_one_of_the_statements_on_a_line() {
    // The clef is two UTF-16 code units. The statements start at columns 12, 24 and 36.
    let source = "DON'T   𝄞 DO .1 <- #1 DO .2 <- #2 DO .3 <- #3\nDO GIVE UP";
    for (asked, placed) in [(1, 12), (22, 12), (24, 24), (30, 24), (36, 36), (u32::MAX, 36)] {
        // Before launch, and counting from 0; after launch, and counting from 1.
        for first in [0, 1] {
            let conventions = json!({ "linesStartAt1": first == 1, "columnsStartAt1": first == 1 });
            let mut debugger = Debugger::initialized(&[("main.schrodie", source)], conventions);
            let wanted = json!([{ "line": first, "column": asked - 1 + first }]);
            let set;
            if first == 0 {
                set = debugger.set_breakpoints("main.schrodie", wanted);
                debugger.launch(json!({}));
            } else {
                debugger.launch(json!({}));
                set = debugger.set_breakpoints("main.schrodie", wanted);
            }
            assert_eq!(debugger.go("configurationDone")["reason"], "breakpoint");
            for place in [&set[0], &debugger.top_frame()] {
                assert_eq!([&place["line"], &place["column"]], [first, placed - 1 + first]);
            }
            assert_eq!(debugger.go("continue")["exitCode"], 0);
        }
    }
}

#[test]
fn a_stop_names_the_breakpoints_that_were_hit_and_their_kind() {
    let source = "DO NOTE Start.\nDO .1 <- #1\nDO .1 <- #2\n(A) DO .1 <- #3\n(B) DO .1 <- #4\n\
        DO (1020) NEXT\nDO .2 <- #1\nDO GIVE UP";
    let mut debugger = Debugger::at_entry(source);
    let removed = debugger.break_at(8, "");
    let wanted = json!([
        { "line": 3 },
        { "line": 3, "condition": ".1 == 9" },
        { "line": 5 },
        { "line": 7, "condition": ".99" },
    ]);
    let lines = debugger.set_breakpoints("main.schrodie", wanted);
    let names = json!({ "breakpoints": [{ "name": "A" }, { "name": "B" }, { "name": "1020" }] });
    let labels = debugger.ask("setFunctionBreakpoints", names)["breakpoints"].clone();
    assert_ne!(removed["id"], lines[0]["id"]);

    for (reason, hit) in [
        ("breakpoint", json!([lines[0]["id"]])),
        ("function breakpoint", json!([labels[0]["id"]])),
        ("breakpoint", json!([lines[2]["id"], labels[1]["id"]])),
        ("function breakpoint", json!([labels[2]["id"]])),
        ("breakpoint", json!([lines[3]["id"]])),
    ] {
        let stopped = debugger.go("continue");
        assert_eq!((&stopped["reason"], &stopped["hitBreakpointIds"]), (&json!(reason), &hit));
    }
    assert_eq!(debugger.printed("console"), "The condition has no value: the program has no .99\n");
    assert_eq!(debugger.go("continue")["exitCode"], 0);
}

#[test]
fn a_breakpoint_far_outside_any_source_is_unverified() {
    let mut debugger = Debugger::start("DO GIVE UP");
    for is_launched in [false, true] {
        if is_launched {
            debugger.launch(json!({}));
        }
        let far = json!([{ "line": u64::MAX, "column": u64::MAX }]);
        assert_eq!(debugger.set_breakpoints("main.schrodie", far)[0]["verified"], false);
        for file in ["gone.i", "."] {
            let set = debugger.set_breakpoints(file, json!([{ "line": 0, "column": 0 }]));
            assert_eq!(set[0]["verified"], false);
        }
    }
}

#[test]
fn a_client_that_asks_for_uris_gets_them() {
    let files = [("a b#é%.schrodie", "DO .1 <- #1\nPLEASE GIVE UP")];
    for by_uri in [false, true] {
        let mut debugger = Debugger::initialized(&files, json!({ "pathFormat": "uri" }));
        let folder = crate::support::raw_uri(&debugger.scratch.path(""));
        let uri = format!("{folder}a%20b%23%C3%A9%25.schrodie");
        let wanted = json!({ "source": { "path": uri }, "breakpoints": [{ "line": 2 }] });
        assert_eq!(debugger.ask("setBreakpoints", wanted)["breakpoints"][0]["verified"], true);
        debugger.ask("launch", json!({ "program": if by_uri { &uri } else { files[0].0 } }));
        assert_eq!(debugger.go("configurationDone")["reason"], "breakpoint");
        assert_eq!(debugger.top_frame()["source"], json!({ "name": files[0].0, "path": uri }));
    }
}
