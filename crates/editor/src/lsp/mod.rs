//! The language server: its message loop, and what it can do.

mod completion;
mod diagnostics;
mod documents;
mod hover;
mod meaning;
mod navigation;
mod programs;

use crate::transport::{self, Incoming};
use documents::Documents;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{BufRead, Write};

/// A request that cannot be done, with the reason for the user.
type Answer<T> = Result<T, String>;

/// Serves until the client exits, and says whether it shut the server down first.
pub fn serve_language(input: impl BufRead + Send + 'static, mut output: impl Write) -> bool {
    let mut server = Server {
        output: &mut output,
        documents: Documents::default(),
        phase: Phase::New,
        is_stale: false,
    };
    let messages = transport::listen(input);
    while let Ok(first) = messages.recv() {
        // A burst of typing is checked once.
        for message in [first].into_iter().chain(messages.try_iter()) {
            if message.as_ref().is_ok_and(|message| message["method"] == notice::Exit::METHOD) {
                return server.phase == Phase::ShutDown;
            }
            server.receive(message);
        }
        server.publish();
    }
    server.phase == Phase::ShutDown
}

#[derive(PartialEq, Eq)]
enum Phase {
    New,
    Running,
    ShutDown,
}

struct Server<'a> {
    output: &'a mut dyn Write,
    documents: Documents,
    phase: Phase,
    /// Whether anything has changed since diagnostics were last published.
    is_stale: bool,
}

impl Server<'_> {
    fn send(&mut self, message: impl Into<Message>) {
        let mut message = json!(message.into());
        message["jsonrpc"] = "2.0".into();
        transport::send(self.output, &message);
    }

    fn reject(&mut self, id: &Value, code: ErrorCode, message: &str) {
        let error = json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } });
        transport::send(self.output, &error);
    }

    fn receive(&mut self, incoming: Incoming) {
        let value = match incoming {
            Ok(value) => value,
            Err(problem) => return self.reject(&Value::Null, ErrorCode::ParseError, &problem),
        };
        let id = value["id"].clone();
        match serde_json::from_value(value) {
            Ok(Message::Request(request)) => {
                self.publish();
                let response = self.answer(request);
                self.send(response);
            }
            Ok(Message::Notification(notification)) if id.is_null() => self.notice(notification),
            Ok(Message::Response(_)) => {}
            _ => self.reject(&id, ErrorCode::InvalidRequest, "this is not a JSON-RPC message"),
        }
    }

    fn answer(&mut self, request: Request) -> Response {
        let refuse = |code: ErrorCode, message: &str| {
            Response::new_err(request.id.clone(), code as i32, message.into())
        };
        match (&self.phase, request.method.as_str()) {
            (Phase::New, request::Initialize::METHOD) => {
                self.phase = Phase::Running;
                Response::new_ok(request.id, capabilities())
            }
            (Phase::New, _) => {
                refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first")
            }
            (Phase::ShutDown, _) | (_, request::Initialize::METHOD) => {
                refuse(ErrorCode::InvalidRequest, "it is too late for this request")
            }
            (_, request::Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Response::new_ok(request.id, ())
            }
            (_, request::GotoDefinition::METHOD) => {
                self.handle::<request::GotoDefinition>(request, navigation::definition)
            }
            (_, request::References::METHOD) => {
                self.handle::<request::References>(request, navigation::references)
            }
            (_, request::PrepareRenameRequest::METHOD) => {
                self.handle::<request::PrepareRenameRequest>(request, navigation::prepare_rename)
            }
            (_, request::Rename::METHOD) => {
                self.handle::<request::Rename>(request, navigation::rename)
            }
            (_, request::HoverRequest::METHOD) => {
                self.handle::<request::HoverRequest>(request, hover::hover)
            }
            (_, request::Completion::METHOD) => {
                self.handle::<request::Completion>(request, completion::complete)
            }
            (_, request::CodeActionRequest::METHOD) => {
                self.handle::<request::CodeActionRequest>(request, diagnostics::fixes)
            }
            (_, request::Formatting::METHOD) => {
                self.handle::<request::Formatting>(request, diagnostics::format)
            }
            _ => refuse(ErrorCode::MethodNotFound, "this server does not know the method"),
        }
    }

    fn handle<R: request::Request>(
        &self,
        request: Request,
        handler: fn(&Documents, R::Params) -> Answer<R::Result>,
    ) -> Response {
        match serde_json::from_value(request.params).map(|params| handler(&self.documents, params))
        {
            Ok(Ok(result)) => Response::new_ok(request.id, result),
            Ok(Err(reason)) => {
                Response::new_err(request.id, ErrorCode::RequestFailed as i32, reason)
            }
            Err(error) => {
                Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string())
            }
        }
    }

    /// A notification cannot be answered, so a malformed one is dropped.
    fn notice(&mut self, Notification { method, params }: Notification) {
        if self.phase != Phase::Running {
            return;
        }
        match method.as_str() {
            notice::DidOpenTextDocument::METHOD
                if let Ok(params) = Deserialize::deserialize(&params) =>
            {
                self.documents.open(params)
            }
            notice::DidChangeTextDocument::METHOD
                if let Ok(params) = Deserialize::deserialize(&params) =>
            {
                self.documents.change(params)
            }
            notice::DidCloseTextDocument::METHOD
                if let Ok(params) = Deserialize::deserialize(&params) =>
            {
                let cleared = lsp_types::PublishDiagnosticsParams::new(
                    self.documents.close(params),
                    Vec::new(),
                    None,
                );
                self.send(Notification::new(notice::PublishDiagnostics::METHOD.into(), cleared));
            }
            notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD => {}
            _ => return,
        }
        self.is_stale = true;
    }

    /// A change to one file can mend or break another, so all open files are checked.
    fn publish(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            for report in diagnostics::of_open_files(&self.documents) {
                self.send(Notification::new(notice::PublishDiagnostics::METHOD.into(), report));
            }
        }
    }
}

fn capabilities() -> Value {
    json!({
        "serverInfo": { "name": "schrodie", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true },
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": ["("] },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "documentFormattingProvider": true,
        },
    })
}
