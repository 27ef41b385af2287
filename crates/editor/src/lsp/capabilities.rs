//! What the client says that it can do, and what the server offers in return.

use super::semantic_tokens::{MODIFIERS, TYPES};
use lsp_types::{MarkupKind, TextDocumentSyncKind};
use schrodie_driver::PROJECT_FILE;
use schrodie_syntax::SOURCE_EXTENSIONS;
use serde_json::{Value, json};

/// Carries a fix to a client that takes only commands. Its argument is the edit.
pub const APPLY_FIX: &str = "schrodie.applyFix";

/// The client's capabilities. They are looked up one by one, so that a malformed one spoils no
/// other.
#[derive(Default)]
pub struct Client(pub Value);

/// How a fix reaches the client.
#[derive(PartialEq, Eq)]
pub enum FixForm {
    /// A code action that holds its edit.
    Literal,
    /// [`APPLY_FIX`], which the server answers with `workspace/applyEdit`.
    Command,
    Unsupported,
}

impl Client {
    /// The first format in the client's order of preference. Hovers have always been Markdown for
    /// a client that names none.
    pub fn hover_format(&self) -> MarkupKind {
        let Some(formats) = self.0["textDocument"]["hover"]["contentFormat"].as_array() else {
            return MarkupKind::Markdown;
        };
        let mut known = formats.iter().filter_map(|name| serde_json::from_value(name.clone()).ok());
        known.next().unwrap_or(MarkupKind::PlainText)
    }

    /// A client that says nothing at all about code actions, or about commands' edits, and asks
    /// for them nonetheless, gets the only form that could be of use to it.
    pub fn fix_form(&self) -> FixForm {
        if self.has_action_literals() {
            FixForm::Literal
        } else if self.0["workspace"]["applyEdit"] == true {
            FixForm::Command
        } else if self.0["textDocument"]["codeAction"].is_null() {
            FixForm::Literal
        } else {
            FixForm::Unsupported
        }
    }

    /// The protocol's older outline is a flat list of locations.
    pub fn has_nested_symbols(&self) -> bool {
        self.0["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true
    }

    fn has_action_literals(&self) -> bool {
        self.0["textDocument"]["codeAction"]["codeActionLiteralSupport"].is_object()
    }

    /// The result of `initialize`. The protocol allows options for renaming and for code actions
    /// only to a client that has announced them.
    pub fn offer(&self) -> Value {
        let mut capabilities = json!({
            "textDocumentSync": {
                "openClose": true, "change": TextDocumentSyncKind::INCREMENTAL, "save": true,
            },
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": true,
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": ["("] },
            "codeActionProvider": self.fix_form() != FixForm::Unsupported,
            "documentFormattingProvider": true,
            "documentHighlightProvider": true,
            "documentSymbolProvider": true,
            "callHierarchyProvider": true,
            "inlayHintProvider": true,
            "semanticTokensProvider": {
                "legend": { "tokenTypes": TYPES, "tokenModifiers": MODIFIERS }, "full": true,
            },
        });
        if self.0["textDocument"]["rename"]["prepareSupport"] == true {
            capabilities["renameProvider"] = json!({ "prepareProvider": true });
        }
        if self.has_action_literals() {
            capabilities["codeActionProvider"] = json!({ "codeActionKinds": ["quickfix"] });
        }
        if self.fix_form() == FixForm::Command {
            capabilities["executeCommandProvider"] = json!({ "commands": [APPLY_FIX] });
        }
        json!({
            "serverInfo": { "name": "schrodie", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": capabilities,
        })
    }

    /// The parameters of `client/registerCapability`, if the client can tell us when a file that
    /// we have not been given changes. It may be `schrodie.json`, or a part of an open program.
    pub fn file_watching(&self) -> Option<Value> {
        if self.0["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] != true {
            return None;
        }
        let extensions = SOURCE_EXTENSIONS.map(|(extension, _)| extension);
        let watchers = json!([
            { "globPattern": format!("**/{PROJECT_FILE}") },
            { "globPattern": format!("**/*.{{{}}}", extensions.join(",")) },
        ]);
        Some(json!({ "registrations": [{
            "id": "files",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": { "watchers": watchers },
        }] }))
    }
}
