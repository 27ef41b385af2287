//! The editor at the other end: its requests, and our responses and events.

use super::conventions::Conventions;
use super::reply::{Refusal, Reply, body};
use crate::transport::{self, Incoming};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::io::Write;
use std::sync::mpsc::{Receiver, TryRecvError};

#[derive(Deserialize)]
pub struct Request {
    seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

impl Request {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        T::deserialize(&self.arguments).map_err(|error| {
            Refusal::BadArguments(format!("the arguments of `{}` are wrong: {error}", self.command))
        })
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "response")]
struct Response<'a> {
    seq: u64,
    request_seq: i64,
    command: &'a str,
    success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    body: Option<Box<RawValue>>,
}

pub struct Client<'a> {
    messages: Receiver<Incoming>,
    output: &'a mut dyn Write,
    sent: u64,
    pub conventions: Conventions,
}

impl<'a> Client<'a> {
    pub fn new(messages: Receiver<Incoming>, output: &'a mut dyn Write) -> Self {
        Self { messages, output, sent: 0, conventions: Conventions::default() }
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
        let problem = match incoming.map(Request::deserialize) {
            Ok(Ok(request)) => return Some(request),
            Ok(Err(error)) => error.to_string(),
            Err(problem) => problem,
        };
        self.print("console", &format!("ignored a malformed message: {problem}\n"));
        None
    }

    pub fn respond(&mut self, request: &Request, reply: Reply) {
        let (message, body) = match reply {
            Ok(body) => (None, Some(body)),
            Err(refusal) => {
                let details = body(json!({ "error": refusal.to_message() }));
                (Some(refusal.text().to_owned()), details.ok())
            }
        };
        self.sent += 1;
        let response = Response {
            seq: self.sent,
            request_seq: request.seq,
            command: &request.command,
            success: message.is_none(),
            message,
            body,
        };
        transport::send(self.output, &response);
    }

    pub fn event(&mut self, event: &str, body: Value) {
        self.sent += 1;
        let message = json!({ "seq": self.sent, "type": "event", "event": event, "body": body });
        transport::send(self.output, &message);
    }

    pub fn print(&mut self, category: &str, text: &str) {
        self.event("output", json!({ "category": category, "output": text }));
    }
}
