//! Refusals, and requests that come at awkward times.

use super::client::Debugger;
use serde_json::json;

const ENDLESS: &str = "DO COME FROM (END)\n(END) DO .1 <- #1";

#[test]
fn every_kind_of_refusal_has_a_message_to_show_and_braces_stay_text() {
    let mut debugger = Debugger::start(ENDLESS);
    for (command, arguments, words) in [
        ("stackTrace", json!({}), "needs a launched program"),
        ("launch", json!({ "program": 7 }), "a file or a list of files"),
        ("launch", json!({ "program": "{text}{.i" }), "{text}{.i"),
    ] {
        assert!(debugger.refusal(command, arguments).contains(words), "{words}");
    }
    debugger.launch(json!({}));
    for (command, arguments, words) in [
        ("{dance}", json!({}), "`{dance}` is not supported"),
        ("evaluate", json!({ "expression": "{_x}" }), "`{_x}` is not an expression"),
        ("variables", json!({ "variablesReference": 0 }), "no such variable"),
        ("setVariable", json!({ "variablesReference": 1, "name": ".1", "value": "70000" }), "fit"),
        ("exceptionInfo", json!({}), "has not failed"),
        ("pause", json!({}), "configurationDone"),
        ("next", json!({}), "configurationDone"),
    ] {
        assert!(debugger.refusal(command, arguments).contains(words), "{words}");
    }
}

#[test]
fn terminate_is_confirmed_in_every_state_and_only_disconnect_ends_the_adapter() {
    let unconfigured = |source| {
        let mut debugger = Debugger::start(source);
        debugger.launch(json!({}));
        debugger
    };
    let started = |source| {
        let mut debugger = unconfigured(source);
        debugger.ask("configurationDone", json!({}));
        debugger
    };
    let mut refused = Debugger::start("");
    refused.refusal("launch", json!({ "program": "gone.i" }));
    for mut debugger in [
        Debugger::start(ENDLESS),
        refused,
        unconfigured(ENDLESS),
        Debugger::at_entry(ENDLESS),
        started(ENDLESS),
        started("DO WRITE IN .1"),
        started("DO SING"),
        started("DO GIVE UP"),
    ] {
        debugger.ask("terminate", json!({}));
        assert_eq!(debugger.events_so_far("terminated").len(), 1);
        debugger.ask("disconnect", json!({}));
        assert_eq!(debugger.connection.exit_status(), Some(0));
    }
}

#[test]
fn without_debugging_only_pause_stops_the_program() {
    let mut debugger = Debugger::start(ENDLESS);
    debugger.break_at(2, "");
    debugger.launch(json!({ "noDebug": true, "stopOnEntry": true }));
    assert_eq!(debugger.event("breakpoint")["breakpoint"]["verified"], false);
    debugger.ask("configurationDone", json!({}));
    assert_eq!(debugger.go("pause")["reason"], "pause");
    assert_eq!(debugger.go("next")["reason"], "step");
    debugger.ask("continue", json!({}));
    assert_eq!(debugger.go("pause")["reason"], "pause");

    let mut debugger = Debugger::start("DO SING");
    debugger.launch(json!({ "noDebug": true }));
    assert_eq!(debugger.go("configurationDone")["exitCode"], 1);
    assert!(debugger.printed("stderr").contains("E000"));
}
