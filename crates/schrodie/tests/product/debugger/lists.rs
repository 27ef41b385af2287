//! Long lists of variables and of frames, whole and in pages.

use super::client::Debugger;
use serde_json::{Value, json};

fn names(debugger: &mut Debugger, parent: &Value, mut arguments: Value) -> Vec<String> {
    arguments["variablesReference"] = parent["variablesReference"].clone();
    let listed = debugger.ask("variables", arguments);
    let variables = listed["variables"].as_array().unwrap();
    variables.iter().map(|variable| variable["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_scope_has_named_children_and_an_array_or_a_stash_indexed_ones() {
    let mut debugger = Debugger::at_entry("DO ,1 <- #2 DO STASH .1\nDO GIVE UP");
    debugger.break_at(2, "");
    debugger.go("continue");
    let arrays = debugger.scope("Arrays");
    let stashes = debugger.scope("Stashes");
    let array = debugger.children(&arrays).remove(0);
    let stash = debugger.children(&stashes).remove(0);
    for (parent, kind, other_kind, children) in [
        (&arrays, "named", "indexed", &[",1"][..]),
        (&array, "indexed", "named", &["SUB #1", "SUB #2"]),
        (&stash, "indexed", "named", &["top"]),
    ] {
        assert_eq!(names(&mut debugger, parent, json!({})), children);
        assert_eq!(names(&mut debugger, parent, json!({ "filter": kind })), children);
        assert!(names(&mut debugger, parent, json!({ "filter": other_kind })).is_empty());
    }
}

#[test]
fn every_kind_of_list_of_variables_is_given_whole_or_by_the_page() {
    const LENGTH: usize = 10_050;
    let mut source = format!("DO ,1 <- #{LENGTH}\n");
    for number in 1..=LENGTH {
        source += &format!("DO STASH :1 DON'T .{number} <- #1\n");
    }
    let mut debugger = Debugger::at_entry(&(source + "DO GIVE UP"));
    debugger.break_at(LENGTH as u32 + 2, "");
    debugger.go("continue");
    let stashes = debugger.scope("Stashes");
    let array = debugger.ask("evaluate", json!({ "expression": ",1" }));
    assert_eq!(array["indexedVariables"], LENGTH);
    for (parent, length, last) in [
        (array, LENGTH, "SUB #10050"),
        (debugger.children(&stashes).remove(0), LENGTH, "10049 below"),
        (debugger.scope("Scalars"), LENGTH + 1, ":1"),
        (debugger.scope("Abstained"), LENGTH, "main.schrodie:10051"),
    ] {
        let all = names(&mut debugger, &parent, json!({}));
        assert_eq!((all.len(), all[length - 1].as_str()), (length, last));
        let page = names(&mut debugger, &parent, json!({ "start": 5, "count": 10_010 }));
        assert_eq!(page, all[5..10_015]);
        let rest = json!({ "start": length - 1, "count": u64::MAX });
        assert_eq!(names(&mut debugger, &parent, rest), [last]);
        assert!(names(&mut debugger, &parent, json!({ "start": u64::MAX })).is_empty());
    }
}

#[test]
fn an_array_too_large_for_one_message_must_be_paged() {
    let mut debugger = Debugger::at_entry("DO ,1 <- #10000 BY #10000\nDO GIVE UP");
    debugger.go("next");
    let array = debugger.ask("evaluate", json!({ "expression": ",1" }));
    let whole = json!({ "variablesReference": array["variablesReference"] });
    assert!(debugger.refusal("variables", whole).contains("at a time"));
    let last = json!({ "start": 99_999_999 });
    assert_eq!(names(&mut debugger, &array, last), ["SUB #10000 #10000"]);
}

#[test]
fn a_deep_stack_is_given_whole_or_by_the_page() {
    let mut debugger = Debugger::start("DO (DOWN) NEXT\n(DOWN) DO (DOWN) NEXT");
    debugger.launch(json!({ "nextLimit": 3000 }));
    assert_eq!(debugger.go("configurationDone")["reason"], "exception");
    for (range, length, last) in [
        (json!(null), 3001, "main"),
        (json!({ "levels": 0 }), 3001, "main"),
        (json!({ "startFrame": 20, "levels": 2000 }), 2000, "(DOWN)"),
        (json!({ "startFrame": 3000, "levels": u64::MAX }), 1, "main"),
    ] {
        let trace = debugger.ask("stackTrace", range);
        let frames = trace["stackFrames"].as_array().unwrap();
        assert_eq!((frames.len(), &frames[length - 1]["name"]), (length, &json!(last)));
        assert_eq!(trace["totalFrames"], 3001);
    }
}
