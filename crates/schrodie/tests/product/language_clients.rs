//! `schrodie lsp` with clients of every kind: their capabilities, their URIs and their text.

use crate::language_server::{Editor, range};
#[cfg(unix)]
use crate::support::{SCHRODIE, Scratch, finish};
use serde_json::{Value, json};

const MISTAKE: (&str, &str) = ("oops.i", "DO .1 = #1\nPLEASE GIVE UP\n");
const CALLER: &str = "DO (HELP) NEXT\nPLEASE GIVE UP\n";
const HELPER: &str = "(HELP) DO RESUME #1\n";

fn send(editor: &mut Editor, method: &str, params: Value) {
    editor.connection.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
}

fn next_diagnostics(editor: &mut Editor, uri: &str) -> Value {
    editor.connection.take(|message| message["params"]["uri"] == uri)["params"]["diagnostics"]
        .take()
}

fn open_uri(editor: &mut Editor, uri: &str, text: &str) -> Value {
    let document = json!({ "uri": uri, "languageId": "schrodie", "version": 1, "text": text });
    send(editor, "textDocument/didOpen", json!({ "textDocument": document }));
    next_diagnostics(editor, uri)
}

fn rename_at(editor: &mut Editor, uri: &str, position: &Value) -> Value {
    let params = json!({ "textDocument": { "uri": uri }, "position": position, "newName": "AID" });
    editor.request("textDocument/rename", params)
}

fn fixes(editor: &mut Editor, only: Value) -> Value {
    let params = json!({ "range": range(0, 6, 6), "context": { "diagnostics": [], "only": only } });
    editor.ask("codeAction", MISTAKE.0, (0, 0), params)
}

#[test]
fn completing_a_keyword_of_two_words_repeats_neither() {
    let mut editor = Editor::with(&[]);
    for keyword in schrodie_syntax::KEYWORDS.iter().filter(|keyword| keyword.contains(' ')) {
        for typed in 0..=keyword.len() {
            let line = format!("DO {}", &keyword[..typed]);
            editor.scratch.write("a.schrodie", &line);
            let items = editor.ask("completion", "a.schrodie", (0, line.len() as u32), json!({}));
            let item = items.as_array().unwrap().iter().find(|item| item["label"] == *keyword);
            let edit = &item.unwrap()["textEdit"];
            let kept = &line[..edit["range"]["start"]["character"].as_u64().unwrap() as usize];
            assert_eq!(
                kept.to_owned() + edit["newText"].as_str().unwrap(),
                format!("DO {keyword}")
            );
        }
    }
}

#[test]
fn a_uri_works_however_little_of_it_is_escaped() {
    for folder in ["[x]", "é", "a b", if cfg!(windows) { "{^`}" } else { "{^|`}" }, "100% [sure]"]
    {
        let mut editor = Editor::with(&[(&format!("{folder}/help.schrodie"), HELPER)]);
        let uri = crate::support::raw_uri(&editor.scratch.path(folder).join("a.schrodie"));
        assert_eq!(open_uri(&mut editor, &uri, CALLER), json!([]), "{folder}");
        let renamed = rename_at(&mut editor, &uri, &range(0, 5, 5)["start"]);
        let changes = renamed["result"]["changes"].as_object().unwrap();
        assert!(changes.len() == 2 && changes.contains_key(&uri), "{renamed}");
    }
}

#[test]
fn an_old_version_gets_no_errors_but_an_unsaved_file_does() {
    let mut editor = Editor::with(&[("a.schrodie", CALLER), ("help.schrodie", HELPER)]);
    let path = editor.uri("a.schrodie").replace("file://", "");
    for uri in [format!("git:{path}?%7B%22ref%22%7D"), "git:/gone.i".into(), format!("hg:{path}")] {
        assert_eq!(open_uri(&mut editor, &uri, CALLER), json!([]), "{uri}");
    }
    assert_eq!(open_uri(&mut editor, "untitled:Untitled-1", MISTAKE.1)[0]["code"], "W011");
}

#[test]
#[cfg(unix)]
fn the_library_is_never_copied_into_the_working_folder() {
    for cache in ["", "relative"] {
        let scratch = Scratch::with(&[("a.i", "DO (1000) NEXT")]);
        let home = Scratch::new();
        let uri = format!("file://{}", scratch.path("a.i").display());
        let place = json!({ "textDocument": { "uri": uri }, "position": range(0, 5, 5)["start"] });
        let mut input = String::new();
        for (method, params) in [("initialize", json!({})), ("textDocument/definition", place)] {
            let body = json!({ "id": 1, "method": method, "params": params }).to_string();
            input += &format!("Content-Length: {}\r\n\r\n{body}", body.len());
        }
        let mut server = scratch.command(SCHRODIE);
        server.args(["lsp", "--stdio", "--clientProcessId=1"]);
        finish(server.env("XDG_CACHE_HOME", cache).env("HOME", home.path("")), input.as_bytes());
        assert_eq!(scratch.listing(), ["a.i"]);
        assert_eq!(home.listing(), [".cache"]);
    }
}

#[test]
fn the_copy_of_the_library_cannot_be_renamed_in() {
    let mut editor = Editor::with(&[("a.schrodie", "DO (ADD64) NEXT")]);
    let definition = editor.ask("definition", "a.schrodie", (0, 5), json!({}));
    let refusal =
        rename_at(&mut editor, definition["uri"].as_str().unwrap(), &definition["range"]["start"]);
    assert!(refusal["error"]["message"].as_str().unwrap().contains("bundled"), "{refusal}");
}

#[test]
fn code_actions_are_of_the_kinds_asked_for() {
    let mut editor = Editor::with(&[MISTAKE]);
    for (only, count) in [
        (Value::Null, 1),
        (json!(["source", "quickfix"]), 1),
        (json!([""]), 1),
        (json!(["refactor"]), 0),
        (json!(["quickfix.other"]), 0),
    ] {
        assert_eq!(fixes(&mut editor, only).as_array().unwrap().len(), count);
    }
}

#[test]
fn a_client_gets_only_what_it_can_take() {
    let (mut full, offer) = Editor::with_capabilities(
        &[MISTAKE],
        json!({
            "workspace": { "applyEdit": true, "didChangeWatchedFiles": { "dynamicRegistration": true } },
            "textDocument": {
                "rename": { "prepareSupport": true },
                "codeAction": { "codeActionLiteralSupport": {} },
                "hover": { "contentFormat": ["markdown", "plaintext"] },
            },
        }),
    );
    assert_eq!(offer["renameProvider"]["prepareProvider"], true);
    assert_eq!(fixes(&mut full, Value::Null)[0]["kind"], "quickfix");
    send(&mut full, "initialized", json!({}));
    let watch = full.connection.take(|message| message["method"] == "client/registerCapability");
    assert!(watch.to_string().contains("**/schrodie.json"));

    let files = [MISTAKE, ("a.i", "DO .2 <- .1~#65534")];
    let (mut plain, offer) = Editor::with_capabilities(
        &files,
        json!({
            "workspace": { "applyEdit": true },
            "textDocument": { "codeAction": {}, "hover": { "contentFormat": ["plaintext", "markdown"] } },
        }),
    );
    assert_eq!([&offer["renameProvider"], &offer["codeActionProvider"]], [true, true]);
    let hover = plain.ask("hover", "a.i", (0, 10), json!({}));
    assert_eq!(hover["contents"], json!({ "kind": "plaintext", "value": ".1 >> 1" }));
    let command = fixes(&mut plain, Value::Null)[0].take();
    assert_eq!(command["command"], offer["executeCommandProvider"]["commands"][0]);
    plain.request("workspace/executeCommand", command);
    let applied = plain.connection.take(|message| message["method"] == "workspace/applyEdit");
    assert_eq!(applied["params"]["edit"]["changes"][plain.uri(MISTAKE.0)][0]["newText"], "<-");
}

#[test]
fn an_edit_with_half_a_surrogate_pair_is_kept() {
    let mut editor = Editor::with(&[]);
    let halves: [(&[u8], u32); 5] = [
        (br"\ud834", 1),
        (br"\uDD1E\uD834", 2),
        (b"\xED\xA0\xB4", 1),
        (br"\ud834\udd1e", 2),
        (br"\\ud834", 6),
    ];
    for (index, (half, units)) in halves.into_iter().enumerate() {
        let uri = format!("untitled:{index}");
        open_uri(&mut editor, &uri, "DON'T 𝄞 DO .1 = #1 PLEASE GIVE UP");
        // It goes between the two halves of the clef.
        let change = json!({ "range": range(0, 7, 7), "text": "@" });
        let params =
            json!({ "textDocument": { "uri": uri, "version": 2 }, "contentChanges": [change] });
        let message = json!({ "method": "textDocument/didChange", "params": params }).to_string();
        let (before, after) = message.split_once('@').unwrap();
        let body = [before.as_bytes(), half, after.as_bytes()].concat();
        editor.connection.send_bytes(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes());
        editor.connection.send_bytes(&body);
        let hidden_statement = &next_diagnostics(&mut editor, &uri)[0];
        assert_eq!(hidden_statement["range"], range(0, 9 + units, 11 + units));
    }
}

#[test]
fn mistakes_in_the_project_are_shown_until_they_are_fixed() {
    let text = "{ \"programs\": [{ \"numerals\": 1,\n\"file\": [],\n\"files\": [\"oops.i\", \"gone.i\"], \"allow\": [\"W011\"] }] }";
    let mut editor = Editor::with(&[MISTAKE, ("schrodie.json", text)]);
    assert!(editor.open(MISTAKE.0).is_empty());
    let uri = editor.uri("schrodie.json");
    let shown = next_diagnostics(&mut editor, &uri);
    let places = shown.as_array().unwrap().iter().map(|d| json!([d["code"], d["range"]]));
    assert_eq!(
        places.collect::<Value>(),
        json!([["E777", range(0, 29, 30)], ["W050", range(1, 0, 6)], ["E777", range(2, 20, 28)]])
    );
    editor.scratch.write("schrodie.json", "{}");
    send(&mut editor, "workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(next_diagnostics(&mut editor, &uri), json!([]));
}

#[test]
fn a_neighbour_counts_before_the_bundled_library_unless_it_is_another_program() {
    let caller = "DO (1000) NEXT PLEASE GIVE UP";
    let mut editor = Editor::with(&[
        ("own/a.i", caller),
        ("own/sum.i", "(1000) DO RESUME #1"),
        ("other/a.i", caller),
        ("other/b.i", "DO (1000) NEXT PLEASE GIVE UP (1000) DO RESUME #1"),
        ("alone/routines.i", "(1) DO RESUME #1"),
    ]);
    assert_eq!(
        editor.ask("definition", "own/a.i", (0, 5), json!({}))["uri"],
        editor.uri("own/sum.i")
    );
    let bundled = editor.ask("definition", "other/a.i", (0, 5), json!({}));
    assert!(bundled["uri"].as_str().unwrap().contains("/syslib/"));
    assert!(editor.open("alone/routines.i").is_empty());
}

#[test]
#[cfg(windows)]
fn a_drive_letter_is_understood_as_vs_code_spells_it() {
    let mut editor = Editor::with(&[("help.schrodie", HELPER)]);
    let usual = editor.uri("a.schrodie");
    let (drive, rest) = usual["file:///".len()..].split_once(':').unwrap();
    let uri = format!("file:///{}%3A{rest}", drive.to_lowercase());
    assert_eq!(open_uri(&mut editor, &uri, CALLER), json!([]));
    let renamed = rename_at(&mut editor, &uri, &range(0, 5, 5)["start"]);
    let changes = renamed["result"]["changes"].as_object().unwrap();
    assert!(changes.len() == 2 && changes.contains_key(&uri), "{renamed}");
}
