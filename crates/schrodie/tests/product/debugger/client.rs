//! The editor's side of a debugging session.

use crate::protocol::Connection;
use crate::support::Scratch;
use serde_json::{Value, json};

pub struct Debugger {
    pub scratch: Scratch,
    pub connection: Connection,
    requests: u32,
}

impl Debugger {
    pub fn start(source: &str) -> Self {
        Self::with_files(&[("main.schrodie", source)])
    }

    pub fn with_files(files: &[(&str, &str)]) -> Self {
        Self::initialized(files, json!({ "adapterID": "schrodie" }))
    }

    pub fn initialized(files: &[(&str, &str)], arguments: Value) -> Self {
        let scratch = Scratch::with(files);
        let connection = Connection::start(&scratch, "dap");
        let mut debugger = Self { connection, scratch, requests: 0 };
        debugger.ask("initialize", arguments);
        debugger.event("initialized");
        debugger
    }

    /// Launches the source with these keys too, and leaves it to be configured.
    pub fn launch(&mut self, mut keys: Value) {
        keys["program"] = "main.schrodie".into();
        keys["politeness"] = false.into();
        self.ask("launch", keys);
    }

    /// What the program of a launch configuration prints, on its way to a normal end.
    #[track_caller]
    pub fn output_of(&mut self, configuration: Value) -> String {
        self.ask("launch", configuration);
        assert_eq!(self.go("configurationDone")["exitCode"], 0, "{}", self.printed("stderr"));
        self.printed("stdout")
    }

    /// Launches the source, and stops before its first statement.
    pub fn at_entry(source: &str) -> Self {
        let mut debugger = Self::start(source);
        debugger.ask(
            "launch",
            json!({ "program": "main.schrodie", "politeness": false, "stopOnEntry": true }),
        );
        assert_eq!(debugger.go("configurationDone")["reason"], "entry");
        debugger
    }

    pub fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.requests += 1;
        self.connection.send(json!({ "seq": self.requests, "type": "request", "command": command, "arguments": arguments }));
        self.connection.take(|message| message["request_seq"] == self.requests)
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let response = self.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].clone()
    }

    /// The words that an editor shows for a request that must fail.
    #[track_caller]
    pub fn refusal(&mut self, command: &str, arguments: Value) -> String {
        let response = self.request(command, arguments);
        assert_eq!(response["success"], false, "{response}");
        let error = &response["body"]["error"];
        assert!(error["id"].is_u64(), "{response}");

        // Every `{name}` in the format must be one of the variables.
        let mut pieces = error["format"].as_str().unwrap().split('{');
        let mut shown = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').unwrap();
            shown += error["variables"][name].as_str().unwrap();
            shown += rest;
        }
        assert_eq!(response["message"], shown);
        shown
    }

    /// The events of one name that have come by now, and that nobody has taken.
    pub fn events_so_far(&mut self, name: &str) -> Vec<Value> {
        self.ask("threads", json!({}));
        let events = self.connection.backlog.iter().filter(|message| message["event"] == name);
        events.map(|message| message["body"].clone()).collect()
    }

    pub fn event(&mut self, name: &str) -> Value {
        self.connection.take(|message| message["event"] == name)["body"].clone()
    }

    /// Sets the program going, and waits until it stops or exits.
    pub fn go(&mut self, command: &str) -> Value {
        self.ask(command, json!({ "threadId": 1 }));
        self.outcome()
    }

    /// Waits until the program stops or exits.
    pub fn outcome(&mut self) -> Value {
        self.connection
            .take(|message| message["event"] == "stopped" || message["event"] == "exited")["body"]
            .clone()
    }

    pub fn set_breakpoints(&mut self, file: &str, breakpoints: Value) -> Value {
        let source = json!({ "path": self.scratch.path(file) });
        let arguments = json!({ "source": source, "breakpoints": breakpoints });
        self.ask("setBreakpoints", arguments)["breakpoints"].clone()
    }

    pub fn top_frame(&mut self) -> Value {
        self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"][0].clone()
    }

    pub fn break_at(&mut self, line: u32, condition: &str) -> Value {
        let wanted = json!([{ "line": line, "condition": condition }]);
        self.set_breakpoints("main.schrodie", wanted)[0].clone()
    }

    /// Each frame as `name:line`.
    pub fn frames(&mut self) -> Vec<String> {
        let frames = self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"].clone();
        frames
            .as_array()
            .unwrap()
            .iter()
            .map(|frame| format!("{}:{}", frame["name"].as_str().unwrap(), frame["line"]))
            .collect()
    }

    pub fn children(&mut self, parent: &Value) -> Vec<Value> {
        self.ask("variables", json!({ "variablesReference": parent["variablesReference"] }))["variables"].as_array().unwrap().clone()
    }

    pub fn scope(&mut self, name: &str) -> Value {
        self.ask("scopes", json!({ "frameId": 0 }))["scopes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|scope| scope["name"] == name)
            .unwrap()
            .clone()
    }

    pub fn listed(&mut self, parent: &Value) -> Vec<String> {
        self.children(parent)
            .iter()
            .map(|child| {
                format!(
                    "{} = {}",
                    child["name"].as_str().unwrap(),
                    child["value"].as_str().unwrap()
                )
            })
            .collect()
    }

    pub fn in_scope(&mut self, name: &str) -> Vec<String> {
        let scope = self.scope(name);
        self.listed(&scope)
    }

    pub fn watch(&mut self, expression: &str) -> String {
        let response =
            self.request("evaluate", json!({ "expression": expression, "context": "repl" }));
        response["body"]["result"].as_str().or(response["message"].as_str()).unwrap().into()
    }

    pub fn printed(&self, category: &str) -> String {
        let bodies = self.connection.backlog.iter().map(|message| &message["body"]);
        bodies
            .filter(|body| body["category"] == category)
            .map(|body| body["output"].as_str().unwrap())
            .collect()
    }
}
