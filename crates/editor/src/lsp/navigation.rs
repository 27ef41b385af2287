//! Definitions, references and renaming, for labels. A variable has only references.

use super::Answer;
use super::documents::Documents;
use super::edits::workspace_edit;
use super::library;
use super::positions::range_of;
use super::uris::{is_old_version, path_of};
use super::variables::uses_of;
use super::view::View;
use lsp_types as lsp;
use schrodie_check::{Analysis, Rules, StatementId};
use schrodie_syntax::ast::{Body, Number};
use schrodie_syntax::{Label, Span};

/// A label in the source, and the statement that it names.
#[derive(Clone, Copy)]
pub struct Mention {
    pub number: Number,
    pub target: Option<StatementId>,
    pub is_definition: bool,
}

pub fn mentions_in(analysis: &Analysis, id: StatementId) -> impl Iterator<Item = Mention> {
    let tree = &analysis.trees[id];
    let unit = analysis.program.statements[id].unit;
    let resolve = move |label| match tree.body {
        Body::Next(_) | Body::ThornNext(_) => {
            analysis.labels.callee(unit, analysis.program.units[unit].dialect, label)
        }
        _ => analysis.labels.local(unit, label),
    };
    let operand = move |number: Number| Mention {
        number,
        target: number.as_label().and_then(resolve),
        is_definition: false,
    };
    let own = tree.label.map(|number| Mention { number, target: Some(id), is_definition: true });
    own.into_iter().chain(tree.body.label_operands().into_iter().map(operand))
}

pub fn mention_at(view: &View, offset: u32) -> Option<Mention> {
    let mut mentions = mentions_in(&view.analysis, view.statement_at(offset)?);
    mentions.find(|mention| mention.number.span.touches(view.file, offset))
}

fn defining_span(view: &View, target: StatementId) -> Option<Span> {
    Some(view.analysis.trees[target].label?.span)
}

/// The program at a cursor, and the statement that the label under the cursor names.
fn target_at(
    documents: &Documents,
    place: &lsp::TextDocumentPositionParams,
) -> Option<(View, Mention, StatementId)> {
    let (view, offset) = View::at(documents, place)?;
    let mention = mention_at(&view, offset)?;
    Some((view, mention, mention.target?))
}

pub fn definition(
    documents: &Documents,
    params: lsp::GotoDefinitionParams,
) -> Answer<Option<lsp::GotoDefinitionResponse>> {
    let Some((view, _, target)) = target_at(documents, &params.text_document_position_params)
    else {
        return Ok(None);
    };
    let location = defining_span(&view, target).and_then(|span| view.location(documents, span));
    Ok(location.map(Into::into))
}

/// The programs that can mention a statement, each with its own id for it. A file of subroutines
/// may be part of several.
fn sharing_programs(
    documents: &Documents,
    view: View,
    target: StatementId,
) -> Vec<(View, StatementId)> {
    let span = view.analysis.trees[target].span;
    let Some(path) = view.path(span.file) else {
        return vec![(view, target)];
    };
    View::all(documents, path)
        .flatten()
        .filter_map(|other| other.statement_at(span.start).map(|id| (other, id)))
        .collect()
}

fn mentions_of(
    documents: &Documents,
    programs: &[(View, StatementId)],
    with_definition: bool,
) -> Vec<lsp::Location> {
    let mut locations = Vec::new();
    for (view, target) in programs {
        let statements = view.analysis.program.user_statements().chain([*target]);
        let mentions = statements.flat_map(|id| mentions_in(&view.analysis, id));
        let wanted = mentions.filter(|mention| {
            mention.target == Some(*target) && (with_definition || !mention.is_definition)
        });
        locations
            .extend(wanted.filter_map(|mention| view.location(documents, mention.number.span)));
    }
    locations.sort_by_key(|location| (path_of(&location.uri), location.range.start));
    locations.dedup();
    locations
}

pub fn references(
    documents: &Documents,
    params: lsp::ReferenceParams,
) -> Answer<Option<Vec<lsp::Location>>> {
    let Some((view, offset)) = View::at(documents, &params.text_document_position) else {
        return Ok(None);
    };
    if let Some(uses) = uses_of(&view, offset) {
        return Ok(Some(uses.iter().filter_map(|it| view.location(documents, it.span)).collect()));
    }
    Ok(mention_at(&view, offset).and_then(|mention| mention.target).map(|target| {
        let programs = sharing_programs(documents, view, target);
        mentions_of(documents, &programs, params.context.include_declaration)
    }))
}

fn renamable(
    documents: &Documents,
    place: &lsp::TextDocumentPositionParams,
) -> Answer<(View, Mention, StatementId)> {
    if is_old_version(&place.text_document.uri) {
        return Err("an old version of a file cannot be changed".into());
    }
    let (view, mention, target) =
        target_at(documents, place).ok_or("only a label that is defined can be renamed")?;
    // The library's copies in the cache look like any other files, once an editor has them open.
    let is_library = |file| view.path(file).is_none_or(library::is_copy);
    if is_library(view.file) || is_library(view.analysis.trees[target].span.file) {
        return Err("a routine of the bundled library cannot be renamed".into());
    }
    Ok((view, mention, target))
}

pub fn prepare_rename(
    documents: &Documents,
    place: lsp::TextDocumentPositionParams,
) -> Answer<Option<lsp::PrepareRenameResponse>> {
    let (view, Mention { number, .. }, _) = renamable(documents, &place)?;
    let within_parentheses =
        Span { start: number.span.start + 1, end: number.span.end - 1, ..number.span };
    Ok(Some(lsp::PrepareRenameResponse::Range(range_of(view.source(), within_parentheses))))
}

pub fn rename(
    documents: &Documents,
    params: lsp::RenameParams,
) -> Answer<Option<lsp::WorkspaceEdit>> {
    let (view, _, target) = renamable(documents, &params.text_document_position)?;
    let label = Label::from_text(&params.new_name).filter(|label| label.0 > 0);
    let label = label.ok_or(
        "a label is a number from 1 up, or 1 to 8 capitals and digits that start with a capital",
    )?;
    let programs = sharing_programs(documents, view, target);
    for (view, target) in &programs {
        let Analysis { program, labels, .. } = &view.analysis;
        for id in program.user_statements() {
            let unit = program.statements[id].unit;
            let rules = Rules::of(program.unit_of(id).dialect);
            if !mentions_in(&view.analysis, id).any(|mention| mention.target == Some(*target)) {
                continue;
            }
            if label.0 > rules.max_label {
                return Err(format!(
                    "in {} a label is a number up to {}",
                    rules.name, rules.max_label
                ));
            }
            if labels
                .callee(unit, program.units[unit].dialect, label)
                .is_some_and(|other| other != *target)
            {
                return Err(format!("{label} is taken"));
            }
        }
    }
    let edits = mentions_of(documents, &programs, true)
        .into_iter()
        .map(|location| (location, label.to_string()));
    Ok(Some(workspace_edit(edits)))
}
