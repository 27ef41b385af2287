//! Typing the program's input in the debug console.

use super::client::Debugger;
use serde_json::{Value, json};

#[track_caller]
fn assert_waits(stopped: &Value) {
    let description = stopped["description"].as_str().unwrap_or_default();
    assert!(description.starts_with("Waiting for input"), "{stopped}");
}

/// Types a line that the program is waiting for, and sees where it goes on to.
fn answer(debugger: &mut Debugger, line: &str) -> Value {
    assert_eq!(debugger.watch(line), "added to the input");
    assert_eq!(debugger.event("continued")["threadId"], 1);
    debugger.outcome()
}

#[test]
fn a_line_typed_while_the_program_waits_is_its_input_and_the_program_goes_on() {
    let source = "DO WRITE IN .1 + .2\nDO WRITE IN .3\nDO READ OUT .1 + .2 + .3\nDO GIVE UP";
    for no_debug in [false, true] {
        let mut debugger = Debugger::start(source);
        debugger.launch(json!({ "noDebug": no_debug }));
        assert_waits(&debugger.go("configurationDone"));
        assert_waits(&answer(&mut debugger, "12"));
        assert_waits(&answer(&mut debugger, "THREE FOUR"));
        assert_eq!(answer(&mut debugger, "0")["exitCode"], 0);
        assert_eq!(debugger.printed("stdout"), "12\n34\n0\n");
    }
}

#[test]
fn a_step_that_waited_for_input_is_still_a_step() {
    let source = "DO (ASK) NEXT\nDO GIVE UP\n(ASK) DO WRITE IN .1\nDO RESUME #1";
    let mut debugger = Debugger::at_entry(source);
    assert_waits(&debugger.go("next"));
    assert_eq!(answer(&mut debugger, "12")["reason"], "step");
    assert_eq!(debugger.frames(), ["main:2"]);
    assert_eq!(debugger.in_scope("Scalars"), [".1 = 12"]);
}

#[test]
fn expressions_are_still_evaluated_unless_they_could_be_the_input() {
    let mut debugger = Debugger::at_entry("DO .2 <- #5\nDO WRITE IN .1\nDO GIVE UP");
    assert_eq!(debugger.watch("12"), "12 (0xc, 0b1100)");
    assert_waits(&debugger.go("continue"));
    assert_eq!(debugger.watch(".2"), "5 (0x5, 0b101)");
    assert_eq!(debugger.watch("#1$#1"), "3 (0x3, 0b11)");
    for context in ["watch", "hover"] {
        let evaluated = debugger.ask("evaluate", json!({ "expression": "12", "context": context }));
        assert_eq!(evaluated["result"], "12 (0xc, 0b1100)");
    }

    // After `>` the program stays where it is, and waits no longer.
    debugger.watch("> 7");
    assert_eq!(debugger.watch("12"), "12 (0xc, 0b1100)");
    assert!(debugger.events_so_far("continued").is_empty());
    debugger.go("next");
    assert_eq!(debugger.watch(".1"), "7 (0x7, 0b111)");
}

#[test]
fn any_line_is_input_for_text_and_the_input_can_be_ended() {
    let mut debugger = Debugger::at_entry("DO ,1 <- #4\nDO WRITE IN ,1\nDO GIVE UP");
    debugger.break_at(3, "");
    assert_waits(&debugger.go("continue"));
    assert_waits(&answer(&mut debugger, ".1"));
    assert_eq!(debugger.watch(">>"), "the input has ended");
    assert_eq!(debugger.go("continue")["reason"], "breakpoint");
    // The tape's distances to `.`, `1` and the line end, and then the end of the input.
    assert_eq!(debugger.watch(",1"), "4: 46 3 217 256");
}
