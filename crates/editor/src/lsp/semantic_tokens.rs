//! Colours that need the whole program: which labels are routines, and which variables are written.

use super::Answer;
use super::documents::Documents;
use super::navigation::mentions_in;
use super::variables::written_in;
use super::view::View;
use crate::utf16_position;
use lsp_types as lsp;
use schrodie_syntax::{Class, highlight};
use std::collections::BTreeMap;

/// The first six are in the order of [`Class`].
pub const TYPES: [&str; 7] =
    ["comment", "keyword", "label", "variable", "number", "operator", "function"];
pub const MODIFIERS: [&str; 3] = ["declaration", "modification", "defaultLibrary"];
const FUNCTION: u32 = 6;
const DECLARATION: u32 = 1;
const MODIFICATION: u32 = 2;
const DEFAULT_LIBRARY: u32 = 4;

pub fn tokens(
    documents: &Documents,
    params: lsp::SemanticTokensParams,
) -> Answer<Option<lsp::SemanticTokensResult>> {
    let Some(view) = View::of(documents, &params.text_document.uri) else {
        return Ok(None);
    };
    let meanings = meanings(&view);
    let file = view.source();
    let mut data = Vec::new();
    let mut previous = (0, 0);
    for (range, class) in highlight(file.text(), view.syntax()) {
        let meaning = meanings.range(..=range.start as u32).next_back();
        let meaning = meaning.filter(|(_, it)| range.start < it.end as usize && it.class == class);
        let (token_type, modifiers) =
            meaning.map_or((class as u32, 0), |(_, it)| (it.token_type, it.modifiers));
        // Not every client takes a token of several lines.
        for line in file.line_index(range.start as u32)..=file.line_index(range.end as u32) {
            let bytes = file.line_range(line);
            let Some(text) =
                file.text().get(range.start.max(bytes.start)..range.end.min(bytes.end))
            else {
                continue;
            };
            if text.is_empty() {
                continue;
            }
            let (line, column) = utf16_position(file, range.start.max(bytes.start) as u32);
            let line = line as u32;
            data.push(lsp::SemanticToken {
                delta_line: line - previous.0,
                delta_start: if line == previous.0 { column - previous.1 } else { column },
                length: text.encode_utf16().count() as u32,
                token_type,
                token_modifiers_bitset: modifiers,
            });
            previous = (line, column);
        }
    }
    Ok(Some(lsp::SemanticTokens { result_id: None, data }.into()))
}

/// What the checker knows of the tokens of one class, up to `end`.
struct Meaning {
    end: u32,
    class: Class,
    token_type: u32,
    modifiers: u32,
}

/// By their starts.
fn meanings(view: &View) -> BTreeMap<u32, Meaning> {
    let program = &view.analysis.program;
    let mut meanings = BTreeMap::new();
    for id in view.statements() {
        for mention in mentions_in(&view.analysis, id) {
            let is_library = mention.target.is_some_and(|target| program.is_bundled(target));
            let is_routine = is_library
                || mention.target.is_some_and(|target| program.statements[target].starts_routine);
            let token_type = if is_routine { FUNCTION } else { Class::Label as u32 };
            let modifiers = (u32::from(mention.is_definition) * DECLARATION)
                | (u32::from(is_library) * DEFAULT_LIBRARY);
            let span = mention.number.span;
            meanings.insert(
                span.start,
                Meaning { end: span.end, class: Class::Label, token_type, modifiers },
            );
        }
        for written in written_in(&view.analysis, id).into_iter().filter(|it| it.is_write) {
            let (class, end) = (Class::Variable, written.span.end);
            meanings.insert(
                written.span.start,
                Meaning { end, class, token_type: class as u32, modifiers: MODIFICATION },
            );
        }
    }
    meanings
}
