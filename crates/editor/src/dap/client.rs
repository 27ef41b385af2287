//! The editor at the other end: its requests, and our responses and events.

use crate::transport::{self, Incoming};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::io::Write;
use std::sync::mpsc::{Receiver, TryRecvError};

/// The only thread there is.
pub const THREAD: u32 = 1;

/// The body of a response, or the reason why the request failed.
pub type Reply = Result<Value, String>;

#[derive(Deserialize)]
pub struct Request {
    seq: i64,
    pub command: String,
    #[serde(default)]
    arguments: Value,
}

impl Request {
    pub fn arguments<T: DeserializeOwned>(&self) -> Result<T, String> {
        T::deserialize(&self.arguments)
            .map_err(|error| format!("the arguments of `{}` are wrong: {error}", self.command))
    }
}

pub struct Client<'a> {
    messages: Receiver<Incoming>,
    output: &'a mut dyn Write,
    sent: u64,
    /// The numbers that the client gives to the first line and the first column.
    pub first_line: usize,
    pub first_column: u32,
}

impl<'a> Client<'a> {
    pub fn new(messages: Receiver<Incoming>, output: &'a mut dyn Write) -> Self {
        Self { messages, output, sent: 0, first_line: 1, first_column: 1 }
    }

    /// The next request. `None` once the client has gone.
    pub fn wait(&mut self) -> Option<Request> {
        loop {
            let incoming = self.messages.recv().ok()?;
            if let Some(request) = self.accept(incoming) {
                return Some(request);
            }
        }
    }

    /// A request that has arrived already.
    pub fn poll(&mut self) -> Result<Request, TryRecvError> {
        let incoming = self.messages.try_recv()?;
        self.accept(incoming).ok_or(TryRecvError::Empty)
    }

    /// A message that is no request cannot be responded to, so it is mentioned in the console.
    fn accept(&mut self, incoming: Incoming) -> Option<Request> {
        let request = incoming
            .and_then(|value| Request::deserialize(value).map_err(|error| error.to_string()));
        request
            .inspect_err(|problem| {
                self.print("console", &format!("ignored a malformed message: {problem}\n"))
            })
            .ok()
    }

    pub fn initialize(&mut self, request: &Request) {
        self.first_line = (request.arguments["linesStartAt1"] != false).into();
        self.first_column = (request.arguments["columnsStartAt1"] != false).into();
        let capabilities = json!({
            "supportsConfigurationDoneRequest": true,
            "supportsFunctionBreakpoints": true,
            "supportsConditionalBreakpoints": true,
            "supportsEvaluateForHovers": true,
            "supportsSetVariable": true,
            "supportsExceptionInfoRequest": true,
            "supportsTerminateRequest": true,
        });
        self.respond(request, Ok(capabilities));
        self.event("initialized", json!({}));
    }

    fn send(&mut self, mut message: Value) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        transport::send(self.output, &message);
    }

    pub fn respond(&mut self, request: &Request, reply: Reply) {
        let mut response = json!({ "type": "response", "request_seq": request.seq, "command": request.command, "success": reply.is_ok() });
        match reply {
            Ok(body) => response["body"] = body,
            Err(message) => response["message"] = message.into(),
        }
        self.send(response);
    }

    pub fn event(&mut self, event: &str, body: Value) {
        self.send(json!({ "type": "event", "event": event, "body": body }));
    }

    pub fn print(&mut self, category: &str, text: &str) {
        self.event("output", json!({ "category": category, "output": text }));
    }
}
