//! Going back, and requests that name a thread.

use super::client::Debugger;
use serde_json::json;

const FAILS: &str = "DO .1 <- #2
DO READ OUT .1
DO (TWICE) NEXT
DO ,1 SUB .3 <- #1
(TWICE) DO .2 <- .1
DO (ADD16) NEXT
DO RESUME #1";

#[test]
fn a_failed_run_goes_back_and_prints_nothing_twice() {
    let mut debugger = Debugger::at_entry(FAILS);
    assert_eq!(debugger.go("continue")["reason"], "exception");
    let answer = debugger.watch("why .3");
    assert!(answer.contains("main.schrodie:6") && answer.contains(".1 = 2"), "{answer}");
    debugger.watch("rewind");
    debugger.outcome();
    assert_eq!(debugger.frames(), ["(TWICE):6", "main:3"]);
    debugger.go("stepBack");
    assert_eq!(debugger.frames(), ["(TWICE):5", "main:3"]);
    debugger.break_at(2, "");
    assert_eq!(debugger.go("reverseContinue")["reason"], "breakpoint");
    assert_eq!(debugger.go("reverseContinue")["reason"], "entry");
    assert!(debugger.refusal("stepBack", json!({ "threadId": 1 })).contains("no statement"));
    debugger.go("continue");
    assert_eq!(debugger.go("continue")["reason"], "exception");
    assert_eq!(debugger.printed("stdout"), "2\n");
}

#[test]
fn each_thread_shows_and_steps_its_own() {
    let source = "(1) DO .1 <- #1
        DO COME FROM (1)
        DO .1 <- #10
        DO .2 <- #0
        DO .2 <- #0
        DO GIVE UP
        DO COME FROM (1)
        DO .1 <- #20
        DO .2 <- #0
        DO .2 <- #0
        DO GIVE UP";
    let mut debugger = Debugger::start(source);
    debugger.launch(json!({ "threads": true, "dialect": "classic" }));
    debugger.break_at(9, "");
    debugger.go("configurationDone");
    let top = |debugger: &mut Debugger, thread: u64| {
        debugger.ask("stackTrace", json!({ "threadId": thread }))["stackFrames"][0].clone()
    };
    let mut seen = Vec::new();
    for thread in [1, 2] {
        let frame = top(&mut debugger, thread)["id"].clone();
        let watch = debugger.ask("evaluate", json!({ "expression": ".1", "frameId": frame }));
        let scalars = debugger.ask("scopes", json!({ "frameId": frame }))["scopes"][0].clone();
        let value = &watch["result"].as_str().unwrap()[..2];
        assert_eq!(debugger.children(&scalars)[0]["value"], value);
        seen.push(value.to_owned());
    }
    seen.sort();
    assert_eq!(seen, ["10", "20"]);
    for thread in [1, 2] {
        let line = top(&mut debugger, thread)["line"].as_u64().unwrap();
        debugger.ask("next", json!({ "threadId": thread }));
        assert_eq!(debugger.outcome()["threadId"], thread);
        assert_eq!(top(&mut debugger, thread)["line"], line + 1);
        debugger.go("stepBack");
    }
}
