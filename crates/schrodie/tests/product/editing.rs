//! The requests that the VS Code extension makes, so that it needs no lexer of its own.

use crate::language_server::Editor;
use crate::support::{Scratch, sources_in};
use serde_json::json;
use std::fs;

/// The text after Ctrl+/ on these lines, which count from 0.
fn toggled(name: &str, text: &str, [first, last]: [u32; 2]) -> String {
    let mut editor = Editor::with(&[(name, text)]);
    let range = json!({ "start": { "line": first, "character": 0 }, "end": { "line": last, "character": 9999 } });
    let params = json!({ "textDocument": { "uri": editor.uri(name) }, "ranges": [range] });
    let response = editor.request("schrodie/toggleStatements", params);
    let mut lines: Vec<Vec<char>> = text.split('\n').map(|line| line.chars().collect()).collect();
    for edit in response["result"].as_array().unwrap().iter().rev() {
        let at = |end: &str, key: &str| edit["range"][end][key].as_u64().unwrap() as usize;
        let columns = at("start", "character")..at("end", "character");
        lines[at("start", "line")].splice(columns, edit["newText"].as_str().unwrap().chars());
    }
    lines.iter().map(String::from_iter).collect::<Vec<_>>().join("\n")
}

const ALL: [u32; 2] = [0, 9999];

#[test]
fn statements_are_turned_off_and_on_again() {
    for (name, on, off) in [
        ("a.i", "(10)  PLEASE %50 (20) NEXT", "(10)  PLEASE NOT %50 (20) NEXT"),
        ("a.schrodie", "(DONE) PLEASE DO (UNDO) NEXT", "(DONE) PLEASE DO NOT (UNDO) NEXT"),
        ("a.i", "DO .1 <- #1 (2) PLEASE GIVE UP", "DO NOT .1 <- #1 (2) PLEASE NOT GIVE UP"),
        ("a.schrodie", "DOREADOUT#1DOENTANGLE[]1+[]2", "DONOT READOUT#1DONOT ENTANGLE[]1+[]2"),
        ("a.i", "PLACET FACERE CONCEDERE", "PLACET FACERE NOT CONCEDERE"),
        ("a.i", "DO NOTE this\r\nDO GIVE UP\r\n", "DO NOTE this\r\nDO NOT GIVE UP\r\n"),
        ("a.i", "DO NOTE this DO GIVE UP", "DO NOTE this DO NOT GIVE UP"),
        ("a.schrodie", "DO NOTE THE WINDOW\nDO GIVE UP", "DO NOTE THE WINDOW\nDO NOT GIVE UP"),
        ("a.schrodie", "DO PLEASE GIVE UP NOTE DO IT", "DO PLEASE NOT GIVE UP NOTE DO IT"),
        ("a.i", "DO RAED OUT #1", "DO NOT RAED OUT #1"),
        ("a.i", "DON'T .1 <- #1\nDO GIVE UP", "DON'T .1 <- #1\nDO ¬ GIVE UP"),
        ("a.i", "DO READ OUT #1 ONCE", "DO NOT EVER READ OUT #1 ONCE"),
        ("a.i", "DO NOT READ OUT #1 ONCE", "DO NOT EVER NOT READ OUT #1 ONCE"),
        (
            "a.i",
            "DO NOT GIVE UP\nDO READ OUT #1 ONCE",
            "DO NOT GIVE UP\nDO ¬ EVER READ OUT #1 ONCE",
        ),
    ] {
        assert_eq!(toggled(name, on, ALL), off);
        assert_eq!(toggled(name, off, ALL), on);
    }
    let off = "DON'T GIVE UP\nPLEASE DON'T GIVE UP\nFAC NON CONCEDERE";
    assert_eq!(toggled("a.i", off, ALL), "DO GIVE UP\nPLEASE DO GIVE UP\nFAC CONCEDERE");
}

#[test]
fn a_line_stands_for_the_statements_that_touch_it() {
    let text = "DO .1 <-\n  #1\n\nMAYBE READ OUT .1\n(5) DO GIVE UP";
    for (line, old, new) in
        [(1, "DO .1", "DO NOT .1"), (2, "", ""), (3, "MAYBE", "MAYBE NOT"), (4, "GIVE", "NOT GIVE")]
    {
        assert_eq!(toggled("a.i", text, [line, line]), text.replacen(old, new, 1));
    }
}

#[test]
fn every_example_comes_back_as_it_was() {
    for path in sources_in("examples") {
        let text = fs::read_to_string(&path).unwrap();
        let off = toggled("a.schrodie", &text, ALL);
        assert_ne!(off, text);
        assert_eq!(toggled("a.schrodie", &off, ALL), text, "{path:?}");
    }
}

#[test]
fn what_is_turned_off_does_not_run() {
    // It is only just polite enough, passes over the lines twice, and needs both of their labels.
    let program = "PLEASE (1) NEXT\nDO (1) NEXT\nDO READ OUT #7\nDO GIVE UP\n\
        (1) DO READ OUT #1 (2) PLEASE READ OUT #2\nDO READ OUT #3 ONCE\nDON'T READ OUT #4 ONCE\n\
        DO ABSTAIN FROM (2)\nDO RESUME #1\n";
    for name in ["a.i", "a.schrodie"] {
        let run = |text: &str| {
            Scratch::with(&[(name, text)]).schrodie(&["run", "--numerals=arabic", name]).stdout
        };
        assert_eq!(run(program), b"1\n2\n3\n1\n4\n7\n");
        assert_eq!(run(&toggled(name, program, [4, 6])), b"7\n");
    }
}

#[test]
fn a_debugger_is_told_what_to_evaluate() {
    // `^` stands just before the character that is pointed at.
    for (marked, expected) in [
        ("DO ;;^2 <- #64", ";;2"),
        ("DO ^;;2 <- #64", ";;2"),
        ("DO ::20^ <- VOID", "::20"),
        ("DO [^]1 <- #1", "[]1"),
        ("DO .1 <- .2$^:3", ":3"),
        ("DO .1 <- !^2~#1'", ".2"),
        ("DO .1 <- ::-|^4", "::4"),
        ("DO NOTE .^20 is the square", ".20"),
        ("DO ::2 <- ;;^2 SUB .20", ";;2"),
        ("DO ::2 <- ;;2 S^UB .20", ";;2 SUB .20"),
        ("DO ::2 <- ;;2 SUB .^20", ".20"),
        ("DO ,1 SUB #2 #^3 <- #4", ",1 SUB #2 #3"),
        ("DO .1 <- ',1 S^UB #1'~'#0$#1'", ",1 SUB #1"),
        ("DO .1 <- \",1 S^UB '.2~#3' #4\"$#0", ",1 SUB '.2~#3' #4"),
        ("DO .1 <- ,1 S^UB ,2 SUB #3", ",1 SUB ,2 SUB #3"),
        ("DO .1 <- ,1 SUB ,2 S^UB #3", ",2 SUB #3"),
        ("DO .1 <- #2^38", ""),
        ("DO (1^0) NEXT", ""),
    ] {
        let mut editor = Editor::with(&[("a.schrodie", &marked.replace('^', ""))]);
        let position = json!({ "line": 0, "character": marked.find('^') });
        let params =
            json!({ "textDocument": { "uri": editor.uri("a.schrodie") }, "position": position });
        let response = editor.request("schrodie/evaluatableExpression", params);
        assert_eq!(
            response["result"]["expression"].as_str().unwrap_or_default(),
            expected,
            "{marked}"
        );
    }
}
