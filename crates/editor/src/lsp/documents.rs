//! The files that the editor has open, laid over those on disk.

use super::positions;
use super::uris::{self, path_of};
use lsp_types::{self as lsp, Uri};
use schrodie_driver::{Disk, Files, ProgramSpec};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
}

#[derive(Default)]
pub struct Documents {
    pub open: BTreeMap<PathBuf, Document>,
    /// The program that every document is part of, if the host has said, and their names.
    pub only_program: Option<ProgramSpec>,
    pub names: BTreeMap<PathBuf, String>,
}

impl Documents {
    pub fn open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document;
        self.open.insert(path_of(&uri), Document { uri, version, text });
    }

    pub fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let Some(document) = self.open.get_mut(&path_of(&params.text_document.uri)) else {
            return;
        };
        document.version = params.text_document.version;
        for lsp::TextDocumentContentChangeEvent { range, text, .. } in params.content_changes {
            document.text = match range {
                Some(range) => positions::replace(std::mem::take(&mut document.text), range, &text),
                None => text,
            };
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        self.open.remove(&path_of(uri));
    }

    /// An open file keeps the URI that the editor gave it.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        match self.open.get(path) {
            Some(document) => Some(document.uri.clone()),
            None => uris::uri_of(path),
        }
    }
}

impl Files for Documents {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Disk.read(path, limit)
    }

    fn size(&self, path: &Path) -> Option<u64> {
        Disk.size(path)
    }

    /// An open file counts even if it has never been saved.
    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = Disk.list(folder);
        paths.extend(self.open.keys().filter(|path| path.parent() == Some(folder)).cloned());
        paths
    }

    fn open_text(&self, path: &Path) -> Option<&str> {
        Some(&self.open.get(path)?.text)
    }

    fn name(&self, path: &Path) -> String {
        if let Some(name) = self.names.get(path) {
            return name.clone();
        }
        let name = Disk.name(path);
        // A relative path is a URI, whose query would hide the extension that sets the dialect.
        match name.split_once('?') {
            Some((before_query, _)) if path.is_relative() => before_query.into(),
            _ => name,
        }
    }
}
