//! The program that a document is part of, as C. It includes edits that are not yet saved.

use super::Answer;
use super::documents::Documents;
use super::view::View;
use lsp_types as lsp;
use schrodie_decompile::text_of;
use schrodie_driver::render::one_line;
use serde::{Deserialize, Serialize};

pub enum Decompile {}

impl lsp::request::Request for Decompile {
    type Params = Params;
    type Result = String;
    const METHOD: &'static str = "schrodie/decompile";
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    text_document: lsp::TextDocumentIdentifier,
}

pub fn decompile(documents: &Documents, params: Params) -> Answer<String> {
    let view = View::as_program(documents, &params.text_document.uri)
        .ok_or("this file is in no program")?;
    let analysis = view.analysis;
    if let Some(error) = analysis.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(one_line(error, &analysis.program.sources));
    }
    match schrodie_decompile::decompile(analysis) {
        Ok(decompiled) => Ok(text_of(&decompiled.file_for(&view.name))),
        Err(refusal) => Err(one_line(&refusal.error, &refusal.sources)),
    }
}
