//! The language server's message loop.

mod capabilities;
mod completion;
mod decompile;
mod diagnostics;
mod documents;
mod edits;
mod evaluatable;
mod hover;
mod library;
mod navigation;
mod positions;
mod routines;
mod semantic_tokens;
mod spellings;
mod toggle;
#[cfg_attr(target_family = "wasm", path = "uris_web.rs")]
mod uris;
mod variables;
mod view;

use crate::transport::{self, Incoming};
use capabilities::{APPLY_FIX, Client};
use documents::Documents;
use evaluatable::EvaluatableExpression;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{DidCloseTextDocumentParams, PublishDiagnosticsParams, Uri};
use schrodie_driver::ProgramSpec;
use serde::Deserialize;
use serde_json::{Value, json};
use spellings::Spellings;
use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::mem;
use std::path::{Path, PathBuf};
use toggle::ToggleStatements;

/// A request that cannot be done, with the reason for the user.
type Answer<T> = Result<T, String>;

/// Serves until the client exits, and says whether it shut the server down first.
pub fn serve_language(input: impl BufRead + Send + 'static, mut output: impl Write) -> bool {
    let mut server = LanguageServer::default();
    let messages = transport::listen(input);
    while let Ok(first) = messages.recv() {
        // A burst of typing is checked once.
        for message in [first].into_iter().chain(messages.try_iter()) {
            if message.as_ref().is_ok_and(|message| message["method"] == notice::Exit::METHOD) {
                return server.phase == Phase::ShutDown;
            }
            server.receive(message);
            server.send_to(&mut output);
        }
        server.publish();
        server.send_to(&mut output);
    }
    server.phase == Phase::ShutDown
}

#[derive(Default, PartialEq, Eq)]
enum Phase {
    #[default]
    New,
    Running,
    ShutDown,
}

#[derive(Default)]
pub struct LanguageServer {
    /// The messages that have yet to reach the client.
    outbox: Vec<Value>,
    documents: Documents,
    phase: Phase,
    /// Whether anything has changed since diagnostics were last published.
    is_stale: bool,
    client: Client,
    spellings: Spellings,
    /// The files that the client was last sent diagnostics for.
    published: BTreeMap<PathBuf, Uri>,
    requests_sent: i32,
}

impl LanguageServer {
    /// A server for a host that has no files, and knows the one program that there is. The paths in
    /// `program` are the URIs of its documents, and `names` has what messages call each.
    pub fn for_program(program: ProgramSpec, names: BTreeMap<PathBuf, String>) -> Self {
        let documents = Documents { only_program: Some(program), names, ..Documents::default() };
        Self { documents, ..Self::default() }
    }

    /// The diagnostics of an open document, for a host that asks rather than waits to be told.
    pub fn diagnostics(&self, uri: &str) -> Vec<lsp_types::Diagnostic> {
        diagnostics::of_file(&self.documents, Path::new(uri))
    }

    /// Takes one message, and gives those that it causes. They never include diagnostics.
    pub fn exchange(&mut self, message: Value) -> Vec<Value> {
        self.is_stale = false;
        self.receive(Ok(message));
        mem::take(&mut self.outbox)
    }

    fn send_to(&mut self, output: &mut dyn Write) {
        for message in self.outbox.drain(..) {
            transport::send(output, &message);
        }
    }

    fn send(&mut self, message: impl Into<Message>) {
        let mut message = json!(message.into());
        message["jsonrpc"] = "2.0".into();
        self.spellings.restore(&mut message);
        self.outbox.push(message);
    }

    /// Sends a request whose answer makes no difference to us.
    fn ask_client(&mut self, method: &str, params: Value) {
        self.requests_sent += 1;
        self.send(Request::new(self.requests_sent.into(), method.into(), params));
    }

    fn reject(&mut self, id: &Value, code: ErrorCode, message: &str) {
        let error = json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } });
        self.outbox.push(error);
    }

    fn receive(&mut self, incoming: Incoming) {
        let mut value = match incoming {
            Ok(value) => value,
            Err(problem) => return self.reject(&Value::Null, ErrorCode::ParseError, &problem),
        };
        self.spellings.escape(&mut value);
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
                self.client = Client(request.params["capabilities"].clone());
                Response::new_ok(request.id, self.client.offer())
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
            (_, request::HoverRequest::METHOD) => self
                .handle::<request::HoverRequest>(request, |documents, params| {
                    hover::hover(documents, self.client.hover_format(), params)
                }),
            (_, request::DocumentHighlightRequest::METHOD) => {
                self.handle::<request::DocumentHighlightRequest>(request, variables::highlights)
            }
            (_, request::InlayHintRequest::METHOD) => {
                self.handle::<request::InlayHintRequest>(request, variables::inlay_hints)
            }
            (_, request::SemanticTokensFullRequest::METHOD) => {
                self.handle::<request::SemanticTokensFullRequest>(request, semantic_tokens::tokens)
            }
            (_, request::DocumentSymbolRequest::METHOD) => self
                .handle::<request::DocumentSymbolRequest>(request, |documents, params| {
                    routines::outline(documents, self.client.has_nested_symbols(), params)
                }),
            (_, request::CallHierarchyPrepare::METHOD) => {
                self.handle::<request::CallHierarchyPrepare>(request, routines::prepare_hierarchy)
            }
            (_, request::CallHierarchyIncomingCalls::METHOD) => {
                self.handle::<request::CallHierarchyIncomingCalls>(request, routines::callers)
            }
            (_, request::CallHierarchyOutgoingCalls::METHOD) => {
                self.handle::<request::CallHierarchyOutgoingCalls>(request, routines::callees)
            }
            (_, request::Completion::METHOD) => {
                self.handle::<request::Completion>(request, completion::complete)
            }
            (_, request::CodeActionRequest::METHOD) => self
                .handle::<request::CodeActionRequest>(request, |documents, params| {
                    edits::fixes(documents, &self.client, params)
                }),
            (_, request::Formatting::METHOD) => {
                self.handle::<request::Formatting>(request, edits::format)
            }
            (_, ToggleStatements::METHOD) => {
                self.handle::<ToggleStatements>(request, toggle::toggle)
            }
            // The playground has a module of its own for this, which few visitors need to load.
            (_, decompile::Decompile::METHOD) if !cfg!(target_family = "wasm") => {
                self.handle::<decompile::Decompile>(request, decompile::decompile)
            }
            (_, EvaluatableExpression::METHOD) => {
                self.handle::<EvaluatableExpression>(request, evaluatable::evaluatable)
            }
            (_, request::ExecuteCommand::METHOD) => self.apply_fix(request),
            _ => refuse(ErrorCode::MethodNotFound, "this server does not know the method"),
        }
    }

    fn handle<R: request::Request>(
        &self,
        request: Request,
        handler: impl FnOnce(&Documents, R::Params) -> Answer<R::Result>,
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

    fn apply_fix(&mut self, request: Request) -> Response {
        let edit = &request.params["arguments"][0];
        if request.params["command"] != APPLY_FIX || !edit.is_object() {
            let message = format!("the only command is `{APPLY_FIX}`, which takes an edit");
            return Response::new_err(request.id, ErrorCode::InvalidParams as i32, message);
        }
        self.ask_client(request::ApplyWorkspaceEdit::METHOD, json!({ "edit": edit }));
        Response::new_ok(request.id, ())
    }

    /// A notification cannot be answered, so a malformed one is dropped.
    fn notice(&mut self, Notification { method, params }: Notification) {
        if self.phase != Phase::Running {
            return;
        }
        match method.as_str() {
            notice::Initialized::METHOD if let Some(params) = self.client.file_watching() => {
                self.ask_client(request::RegisterCapability::METHOD, params);
            }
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
                if let Ok(params) = DidCloseTextDocumentParams::deserialize(&params) =>
            {
                self.documents.close(&params.text_document.uri);
            }
            notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD => {}
            _ => return,
        }
        self.is_stale = true;
    }

    /// A change to one file can fix or break another, so all open files are checked.
    fn publish(&mut self) {
        if !self.is_stale {
            return;
        }
        self.is_stale = false;
        let mut left_over = mem::take(&mut self.published);
        for path in diagnostics::files_of_interest(&self.documents) {
            let Some(uri) = self.documents.uri_of(&path) else {
                continue;
            };
            let found = diagnostics::of_file(&self.documents, &path);
            let version = self.documents.open.get(&path).map(|document| document.version);
            self.send_diagnostics(PublishDiagnosticsParams::new(uri.clone(), found, version));
            left_over.remove(&path);
            self.published.insert(path, uri);
        }
        // A client keeps a file's diagnostics until it is told otherwise.
        for uri in left_over.into_values() {
            self.send_diagnostics(PublishDiagnosticsParams::new(uri, Vec::new(), None));
        }
    }

    fn send_diagnostics(&mut self, params: PublishDiagnosticsParams) {
        self.send(Notification::new(notice::PublishDiagnostics::METHOD.into(), params));
    }
}
