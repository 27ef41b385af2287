//! `schrodie lsp`, over its protocol.

use crate::protocol::Connection;
use crate::support::{Scratch, read, sources_in};
use serde_json::{Value, json};

pub struct Editor {
    pub scratch: Scratch,
    pub connection: Connection,
    requests: u32,
}

impl Editor {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Scratch::with(files);
        let mut editor =
            Self { connection: Connection::start(&scratch, "lsp"), scratch, requests: 0 };
        assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32002);
        assert_eq!(
            editor.request("initialize", json!({ "capabilities": {} }))["result"]["capabilities"]["hoverProvider"],
            true
        );
        editor
    }

    /// Also gives the server's capabilities.
    pub fn with_capabilities(files: &[(&str, &str)], capabilities: Value) -> (Self, Value) {
        let scratch = Scratch::with(files);
        let mut editor =
            Self { connection: Connection::start(&scratch, "lsp"), scratch, requests: 0 };
        let mut response = editor.request("initialize", json!({ "capabilities": capabilities }));
        (editor, response["result"]["capabilities"].take())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        self.connection.send(
            json!({ "jsonrpc": "2.0", "id": self.requests, "method": method, "params": params }),
        );
        self.connection
            .take(|message| message["id"] == self.requests && message["method"].is_null())
    }

    pub fn uri(&self, name: &str) -> String {
        crate::support::raw_uri(&self.scratch.path(name)).replace(' ', "%20").replace('é', "%C3%A9")
    }

    /// Sends a notification about a file, and gives the diagnostics that follow.
    fn notify(&mut self, method: &str, name: &str, mut params: Value) -> Vec<Value> {
        let uri = self.uri(name);
        params["textDocument"]["uri"] = uri.clone().into();
        self.requests += 1;
        params["textDocument"]["version"] = self.requests.into();
        self.connection.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
        let report = self
            .connection
            .take(|m| m["params"]["uri"] == uri && m["params"]["version"] == self.requests);
        report["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn open(&mut self, name: &str) -> Vec<Value> {
        let document = json!({ "languageId": "schrodie", "text": self.scratch.read(name) });
        self.notify("textDocument/didOpen", name, json!({ "textDocument": document }))
    }

    fn change(&mut self, name: &str, change: Value) -> Vec<Value> {
        self.notify("textDocument/didChange", name, json!({ "contentChanges": [change] }))
    }

    pub fn ask(
        &mut self,
        method: &str,
        name: &str,
        (line, character): (u32, u32),
        mut params: Value,
    ) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["position"] = json!({ "line": line, "character": character });
        let response = self.request(&format!("textDocument/{method}"), params);
        response.get("result").unwrap_or(&response["error"]).clone()
    }

    fn hover(&mut self, name: &str, position: (u32, u32)) -> String {
        self.ask("hover", name, position, json!({}))["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .into()
    }
}

pub fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn a_mistake_is_marked_and_fixed_at_the_right_place_after_wide_characters() {
    let name = "my é.schrodie";
    let mut editor = Editor::with(&[(
        name,
        "DO []1 <- #1\r\nDON'T 𝄞 DO ⟨1|ψ⟩ READ OUT #1 DO .1 = #1\r\nPLEASE GIVE UP\r\n",
    )]);
    let diagnostics = editor.open(name);
    assert_eq!(
        (diagnostics.len(), &diagnostics[0]["code"], &diagnostics[0]["range"]),
        (1, &json!("W011"), &range(1, 36, 37))
    );
    let actions = editor.ask(
        "codeAction",
        name,
        (0, 0),
        json!({ "range": range(1, 36, 36), "context": { "diagnostics": [] } }),
    );
    let edit = &actions[0]["edit"]["changes"][editor.uri(name)][0];
    assert_eq!(
        editor.change(name, json!({ "range": edit["range"], "text": edit["newText"] })),
        [] as [Value; 0]
    );
    let edits = editor.ask(
        "formatting",
        name,
        (0, 0),
        json!({ "options": { "tabSize": 8, "insertSpaces": true } }),
    );
    assert!(
        edits[0]["newText"]
            .as_str()
            .unwrap()
            .ends_with("\r\n        DO .1 <- #1\r\n        PLEASE GIVE UP\r\n")
    );
}

const SHARED: [(&str, &str); 3] = [
    ("a.schrodie", "DO (HELP) NEXT\nDO (4702958910472978432) NEXT\nPLEASE GIVE UP\n"),
    ("b.schrodie", "DO (HELP) NEXT\n(OWN) PLEASE GIVE UP\n"),
    (
        "help.schrodie",
        "(HELP) DO NOTE Helps.\nDO COME FROM (END)\nDO RESUME #1\n(END) DO .1 <- #1\n",
    ),
];

#[test]
fn labels_are_followed_across_files_and_into_the_library() {
    let mut editor = Editor::with(&SHARED);
    assert!(editor.open("a.schrodie").is_empty());
    let definition = editor.ask("definition", "a.schrodie", (0, 5), json!({}));
    assert_eq!(definition, json!({ "uri": editor.uri("help.schrodie"), "range": range(0, 0, 6) }));
    let references = editor.ask(
        "references",
        "a.schrodie",
        (0, 5),
        json!({ "context": { "includeDeclaration": false } }),
    );
    let uses = ["a.schrodie", "b.schrodie"]
        .map(|name| json!({ "uri": editor.uri(name), "range": range(0, 3, 9) }));
    assert_eq!(references, json!(uses));

    let routine = editor.ask("definition", "a.schrodie", (1, 5), json!({}));
    let library = std::fs::read_to_string(
        url::Url::parse(routine["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap(),
    )
    .unwrap();
    assert!(
        library
            .lines()
            .nth(routine["range"]["start"]["line"].as_u64().unwrap() as usize)
            .unwrap()
            .starts_with("(ADD64)")
    );
}

#[test]
fn renaming_reaches_every_program_and_refuses_what_would_break_one() {
    let mut editor = Editor::with(&SHARED);
    let mut rename =
        |position, name| editor.ask("rename", "a.schrodie", position, json!({ "newName": name }));
    let changes = rename((0, 5), "AID")["changes"].as_object().unwrap().clone();
    assert_eq!(
        changes.values().map(|edits| edits[0]["newText"].as_str().unwrap()).collect::<Vec<_>>(),
        ["(AID)"; 3]
    );
    for (position, name, reason) in [
        ((0, 5), "OWN", "taken"),
        ((0, 5), "too long a name", "capitals"),
        ((1, 5), "PLUS", "bundled"),
    ] {
        assert!(rename(position, name)["message"].as_str().unwrap().contains(reason));
    }
}

#[test]
fn hover_explains_labels() {
    let mut editor = Editor::with(&SHARED);
    assert!(editor.hover("a.schrodie", (0, 5)).contains("Helps."));
    let routine = editor.hover("a.schrodie", (1, 5));
    assert!(routine.contains("(ADD64)") && routine.contains("::3 = ::1 + ::2"), "{routine}");
    assert!(
        editor.hover("help.schrodie", (3, 2)).contains("`DO COME FROM (END)` at help.schrodie:2")
    );
}

#[test]
fn hover_explains_expressions() {
    let mut editor = Editor::with(&[]);
    for (expression, meaning) in [
        ("'?.1$.2'~'#0$#65535'", ".1 ^ .2"),
        ("'&.2$,1 SUB .3 #4'~'#0$#65535'", ".2 & (,1 SUB .3 #4)"),
        (".1~#65534", ".1 >> 1"),
        ("\"?'.1~.1'$#1\"~#3", ".1 != 0 ? 2 : 1"),
        (".1$.2", "interleave(.1, .2)"),
        ("'V::1$::2'~'#0$VOID'", "::1 | ::2"),
        ("#3$#0", "10"),
    ] {
        editor.scratch.write("a.i", format!("DO :1 <- {expression}"));
        assert_eq!(editor.hover("a.i", (0, 9)).lines().nth(1), Some(meaning));
    }
    for (number, text) in
        [(u64::from_be_bytes(*b"8 `q`\n\0\0"), Some("\"8 `q`\\n\"")), (1 << 40, None)]
    {
        editor.scratch.write("a.i", format!("DO ::1 <- ####{number}"));
        assert_eq!(editor.hover("a.i", (0, 12)).lines().find(|line| line.starts_with('"')), text);
    }
}

#[test]
fn completion_offers_keywords_routines_and_labels() {
    let mut editor = Editor::with(&SHARED);
    let mut offers = |position, label: &str| {
        let items = editor.ask("completion", "a.schrodie", position, json!({}));
        items.as_array().unwrap().iter().any(|item| item["label"] == label)
    };
    assert!(offers((0, 3), "READ OUT") && offers((0, 3), "POPCOUNT"));
    assert!(offers((0, 5), "HELP") && offers((0, 5), "1000") && !offers((0, 5), "READ OUT"));
}

#[test]
fn completion_offers_nothing_in_a_comment() {
    let text = "DO NOTE now add \nDO GIVE UP NOTE now add\nDO NOTE\n  and add\n\nDO REA";
    let mut editor = Editor::with(&[("a.schrodie", text)]);
    let mut offers =
        |position| editor.ask("completion", "a.schrodie", position, json!({})) != json!([]);
    for position in [(0, 10), (0, 15), (0, 16), (1, 23), (3, 9)] {
        assert!(!offers(position), "{position:?}");
    }
    assert!(offers((1, 10)) && offers((4, 0)) && offers((5, 6)));
}

#[test]
fn no_file_of_the_examples_gets_a_false_error() {
    let examples = sources_in("examples");
    let names: Vec<&str> = examples
        .iter()
        .map(|path| {
            path.strip_prefix(crate::support::repository("examples")).unwrap().to_str().unwrap()
        })
        .collect();
    let mut editor = Editor::with(&[]);
    names.iter().for_each(|name| editor.scratch.write(name, read(&format!("examples/{name}"))));
    // The rest are found without their projects, but only a project can name imports and exports.
    for project in ["median/schrodie.json", "route/schrodie.json"] {
        editor.scratch.write(project, read(&format!("examples/{project}")));
    }
    for name in names {
        assert_eq!(editor.open(name), [] as [Value; 0], "{name}");
    }
}

#[test]
fn a_neighbouring_program_hides_no_error_and_settings_decide() {
    let mut editor = Editor::with(&[
        ("a.i", "DO (1) NEXT PLEASE GIVE UP"),
        ("b.i", "DO .1 <- #1 (1) PLEASE GIVE UP"),
        ("set/main.i", "DO (1) NEXT DO .1 <- #1 DO GIVE UP"),
        ("set/schrodie.json", r#"{ "programs": [{ "files": ["main.i"], "libs": ["../b.i"] }] }"#),
    ]);
    assert_eq!(editor.open("a.i")[0]["code"], "E129");
    assert_eq!(editor.open("set/main.i").iter().map(|d| &d["code"]).collect::<Vec<_>>(), ["E079"]);
}

#[test]
fn half_typed_files_and_malformed_messages_do_no_harm() {
    let mut editor = Editor::with(&[("a.schrodie", "")]);
    editor.open("a.schrodie");
    let text = "(GO) PLEASE ⟨1|ψ⟩ ,1 SUB '#1$.2' <- \"?!1~:2'$#70000\"~#3\r\nDO (GO) NEXT DO COME FROM (99999999999999999999)";
    for (end, _) in text.char_indices() {
        editor.change("a.schrodie", json!({ "text": text[..end] }));
        for method in ["hover", "definition", "completion"] {
            assert!(
                editor.ask(method, "a.schrodie", (0, end as u32), json!({})).get("code").is_none()
            );
        }
    }
    editor.change("a.schrodie", json!({ "range": { "start": range(9, 9, 9)["start"], "end": range(0, 5, 5)["end"] }, "text": "x" }));
    editor.connection.send_garbage();
    assert_eq!(
        editor.request("textDocument/hover", json!({ "position": 3 }))["error"]["code"],
        -32602
    );
    assert_eq!(editor.request("no/such/method", json!({}))["error"]["code"], -32601);
    editor.connection.take(|message| message["error"]["code"] == -32700);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    editor.connection.send(json!({ "jsonrpc": "2.0", "method": "exit" }));
    assert_eq!(editor.connection.exit_status(), Some(0));
}
