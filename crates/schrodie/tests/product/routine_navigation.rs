//! What the language server shows of routines and variables.

use crate::language_server::{Editor, range};
use serde_json::{Value, json};

const SOURCE: &str = "DO NOTE .1 is count
DO .1 <- #2
PLEASE (TWICE) NEXT
DO READ OUT .1
DO GIVE UP
(TWICE) DO NOTE Adds two.
DO (ONCE1) NEXT
PLEASE (ONCE1) NEXT
DO RESUME #1
(ONCE1) DO (1020) NEXT
PLEASE RESUME #1
";

fn editor() -> Editor {
    let mut editor = Editor::with(&[("p.schrodie", SOURCE)]);
    assert_eq!(editor.open("p.schrodie"), [] as [Value; 0]);
    editor
}

fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap().clone()).collect()
}

#[test]
fn a_variable_has_a_name_and_its_reads_are_told_from_its_writes() {
    let mut editor = editor();
    let mut ask = |method, params| editor.ask(method, "p.schrodie", (1, 4), params);
    let highlights = ask("documentHighlight", json!({}));
    assert_eq!(
        [each(&highlights, "/range/start/line"), each(&highlights, "/kind")],
        [json!([1, 3, 9]), json!([3, 2, 3])]
    );
    assert_eq!(
        each(&ask("references", json!({ "context": { "includeDeclaration": true } })), "/range"),
        each(&highlights, "/range")
    );
    assert_eq!(ask("hover", json!({}))["contents"]["value"], "`.1` is `count`");
    let hints = ask("inlayHint", json!({ "range": range(3, 0, 20) }));
    assert_eq!(
        hints,
        json!([{ "label": "count", "paddingLeft": true, "position": { "line": 3, "character": 14 } }])
    );
}

#[test]
fn routines_have_an_outline_a_hierarchy_a_summary_and_a_colour() {
    let mut editor = editor();
    let mut ask = |method| editor.ask(method, "p.schrodie", (2, 9), json!({}));
    assert_eq!(each(&ask("documentSymbol"), "/name"), json!(["main", "(TWICE)", "(ONCE1)"]));
    let hover = ask("hover")["contents"]["value"].to_string();
    for words in [
        "Adds two.",
        "Reads .1 (count).",
        "Changes .1 (count).",
        "Calls (ONCE1).",
        "It returns to its caller.",
    ] {
        assert!(hover.contains(words), "{hover}");
    }
    let tokens = ask("semanticTokens/full")["data"].as_array().unwrap().clone();
    let routine_labels =
        tokens.chunks(5).filter(|token| token[3] == 6).map(|token| token[4].clone());
    assert_eq!(routine_labels.collect::<Value>(), json!([0, 1, 0, 0, 1, 4]));

    let item = json!({ "item": ask("prepareCallHierarchy")[0] });
    let callers = editor.request("callHierarchy/incomingCalls", item.clone())["result"].take();
    assert_eq!(each(&callers, "/from/name"), json!(["main"]));
    let callees = editor.request("callHierarchy/outgoingCalls", item)["result"].take();
    assert_eq!(each(&callees, "/to/name"), json!(["(ONCE1)"]));
    assert_eq!(each(&callees[0]["fromRanges"], "/start/line"), json!([6, 7]));
}
