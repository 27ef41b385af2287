//! `schrodie dap`, over its protocol. This file follows whole sessions, and its modules each take
//! one subject.

mod backwards;
mod breakpoints;
pub mod client;
mod console;
mod launching;
mod lists;
mod requests;

use crate::support::{read, repository, sources_in};
use client::Debugger;
use serde_json::json;

#[test]
fn the_tour_stops_at_a_breakpoint_and_shows_its_board() {
    let mut debugger = Debugger::start("");
    let line = read("examples/warnsdorff/tour.schrodie")
        .lines()
        .position(|line| line.contains("(CHOOSE) NEXT"))
        .unwrap()
        + 1;
    let source = json!({ "path": repository("examples/warnsdorff/tour.schrodie") });
    let set = debugger.ask(
        "setBreakpoints",
        json!({ "source": source, "breakpoints": [{ "line": line, "condition": ".20 == 56" }] }),
    );
    assert_eq!(set["breakpoints"], json!([{ "id": 1, "verified": true, "line": line }]));
    debugger.ask("launch", json!({ "program": sources_in("examples/warnsdorff") }));
    assert_eq!(debugger.go("configurationDone")["reason"], "breakpoint");

    assert_eq!(debugger.frames()[0], format!("(TOUR):{line}"));
    let unvisited = !(1u64 << 28 | 1 << 38 | 1 << 55);
    assert!(debugger.in_scope("Scalars").contains(&format!("::20 (unvisited) = {unvisited}")));
    assert_eq!(debugger.watch("::20"), format!("{unvisited} ({unvisited:#x}, {unvisited:#b})"));
    assert_eq!(debugger.printed("stdout"), "29\n39\n56\n");
    assert_eq!(debugger.go("continue")["exitCode"], 0);
    assert_eq!(debugger.printed("stdout"), read("examples/warnsdorff/e4.out"));
}

#[test]
fn steps_go_in_over_and_out_and_tell_of_come_from() {
    let source = "DO NOTE Start.\nDO (SUB) NEXT\nDO (SUB) NEXT\n(GO) DO (1020) NEXT\nDO SING\nDO COME FROM (GO)\nDO GIVE UP\n(SUB) DO .1 <- #1\nDO RESUME #1";
    let mut debugger = Debugger::at_entry(source);
    assert_eq!(debugger.frames(), ["main:2"]);
    for (step, frames) in
        [("next", &["main:3"][..]), ("stepIn", &["(SUB):8", "main:3"]), ("stepOut", &["main:4"])]
    {
        assert_eq!(debugger.go(step)["reason"], "step");
        assert_eq!(debugger.frames(), frames);
    }
    assert_eq!(
        debugger.go("stepIn")["description"],
        "COME FROM took control from main.schrodie:4: (GO) DO (1020) NEXT"
    );
    assert_eq!(debugger.frames(), ["main:6"]);
}

#[test]
fn labels_take_breakpoints_and_an_endless_loop_can_be_paused() {
    let mut debugger = Debugger::at_entry("DO COME FROM (END)\nDO (1020) NEXT\n(END) DO .2 <- .1");
    let names = json!([{ "name": "END", "condition": ".1~#4" }, { "name": "(1020)", "condition": ".1 > #4" }, { "name": "NONE" }]);
    let set = debugger.ask("setFunctionBreakpoints", json!({ "breakpoints": names }));
    assert_eq!([0, 1, 2].map(|n| set["breakpoints"][n]["verified"] == true), [true, true, false]);
    for (frame, value) in [("main:3", "4 "), ("main:3", "5 "), ("main:2", "5 ")] {
        debugger.go("continue");
        assert!(debugger.frames() == [frame] && debugger.watch(".1").starts_with(value));
    }
    debugger.ask("setFunctionBreakpoints", json!({ "breakpoints": [] }));
    debugger.ask("continue", json!({ "threadId": 1 }));
    assert_eq!(debugger.go("pause")["reason"], "pause");
}

#[test]
fn all_state_is_shown_and_looking_observes_no_cat() {
    let source = "DO ,1 <- #2 BY #2 DO .1 <- #5 DO STASH .1 + ,1 DO .1 <- #6 DO IGNORE .1 DO ABSTAIN #2 FROM (LAST)\n\
        DO []1 <- #7 DO []2 <- #8 DO ENTANGLE []1 + []2\nDO NOTE Here.\nDO ENTANGLE []1 DO READ OUT .1 + ,1 SUB #2 #1\n(LAST) DO READ OUT #1\nDO GIVE UP";
    let mut debugger = Debugger::at_entry(source);
    assert_eq!(debugger.break_at(3, "")["line"], 4);
    debugger.go("continue");
    assert_eq!(debugger.in_scope("Ignored"), [".1 = 6"]);
    assert_eq!(
        debugger.in_scope("Abstained"),
        ["main.schrodie:5 = (LAST) DO READ OUT #1 (2 times)"]
    );
    assert_eq!(
        debugger.in_scope("Cat boxes"),
        ["[]1 = 7, unobserved, entangled with []2", "[]2 = 8, unobserved, entangled with []1"]
    );
    assert!(debugger.watch("[]1~#1").contains("until the program observes it"));
    assert_eq!(debugger.watch(".1$#1"), "41 (0x29, 0b101001)");
    let (stashes, scalars, arrays) =
        (debugger.scope("Stashes"), debugger.scope("Scalars"), debugger.scope("Arrays"));
    let (stashes, array) = (debugger.children(&stashes), debugger.children(&arrays).remove(0));
    assert_eq!(
        [debugger.listed(&stashes[0]), debugger.listed(&stashes[1])],
        [["top = 5"], ["top = 2 BY 2: 0 0 | 0 0"]]
    );

    for (parent, name, value, works) in [
        (&scalars, ".1", "0x10", true),
        (&array, "SUB #2 #1", "#3$#0", true),
        (&scalars, ".1", "65536", false),
    ] {
        let arguments = json!({ "variablesReference": parent["variablesReference"], "name": name, "value": value });
        assert_eq!(debugger.request("setVariable", arguments)["success"], works);
    }
    assert_eq!(debugger.listed(&array)[2], "SUB #2 #1 = 10");
    assert_eq!(debugger.go("continue")["exitCode"], 0);
    assert_eq!(debugger.printed("stdout"), "16\n10\n");
}

#[test]
fn an_error_stops_the_program_with_its_state_intact() {
    let mut debugger =
        Debugger::at_entry("DO (BIG) NEXT\n(BIG) DO .1 <- .2 <- #300\nDO (1030) NEXT");
    assert_eq!(debugger.go("continue")["reason"], "exception");
    assert_eq!(debugger.ask("exceptionInfo", json!({ "threadId": 1 }))["exceptionId"], "E000");
    assert_eq!(debugger.frames(), ["(BIG):3", "main:1"]);
    assert_eq!(debugger.in_scope("Scalars"), [".1 = 300", ".2 = 300"]);
    assert!(debugger.printed("stderr").contains("90000"));
    assert_eq!(debugger.go("continue")["exitCode"], 1);
}

#[test]
fn input_comes_from_the_launch_or_the_console() {
    let source = "DO WRITE IN .1 + .2\nDO READ OUT .1 + .2\nPLEASE GIVE UP";
    let mut debugger = Debugger::start(source);
    debugger.ask("launch", json!({ "program": ["main.schrodie"], "args": ["1"], "input": "2" }));
    assert_eq!(debugger.go("configurationDone")["exitCode"], 0);
    assert_eq!(debugger.printed("stdout"), "1\n2\n");

    let mut debugger = Debugger::at_entry(source);
    for line in ["> 3", "> FOUR"] {
        assert!(
            debugger.go("continue")["description"]
                .as_str()
                .unwrap()
                .starts_with("Waiting for input")
        );
        debugger.watch(line);
    }
    assert_eq!(debugger.go("continue")["exitCode"], 0);
    assert_eq!(debugger.printed("stdout"), "3\n4\n");
}

#[test]
fn malformed_messages_and_broken_programs_get_errors() {
    let mut debugger = Debugger::start("DO (NOWHERE) NEXT");
    debugger.connection.send_garbage();
    for (arguments, reason) in [
        (json!({}), "program"),
        (json!({ "program": "gone.i" }), "cannot read"),
        (json!({ "program": "main.schrodie" }), "E129"),
    ] {
        assert!(
            debugger.request("launch", arguments)["message"].as_str().unwrap().contains(reason)
        );
    }
    assert_eq!(debugger.request("stackTrace", json!({}))["success"], false);

    let mut debugger = Debugger::at_entry("DO ,1 <- #1\nDO GIVE UP");
    debugger.connection.send_garbage();
    for (command, arguments) in [
        ("dance", json!({})),
        ("variables", json!({ "variablesReference": 99999 })),
        ("setBreakpoints", json!(7)),
    ] {
        assert_eq!(debugger.request(command, arguments)["success"], false);
    }
    assert_eq!(debugger.break_at(99, "")["verified"], false);
    for (expression, problem) in [
        ("'.1", "not an expression"),
        (".77", "has no .77"),
        (",1 SUB #1", "no size yet"),
        ("#70000", "at most"),
    ] {
        assert!(debugger.watch(expression).contains(problem), "{expression}");
    }
    debugger.ask("disconnect", json!({}));
    assert_eq!(debugger.connection.exit_status(), Some(0));
}
