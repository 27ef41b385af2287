//! Where a variable is read and written, and what it is called.

use super::Answer;
use super::documents::Documents;
use super::positions::{offset_of, range_of};
use super::view::View;
use lsp_types::{self as lsp, DocumentHighlightKind};
use schrodie_check::{Analysis, Control, Op, StatementId};
use schrodie_syntax::{Span, Variable};

/// A variable in the source.
#[derive(Clone, Copy)]
pub struct Use {
    pub variable: Variable,
    pub span: Span,
    pub is_write: bool,
}

/// Those that a statement spells out, in order.
pub fn written_in(analysis: &Analysis, id: StatementId) -> Vec<Use> {
    let tree = &analysis.trees[id];
    let names = tree.body.variables().into_iter().chain(tree.thorn.map(|thorn| (thorn, false)));
    let uses = names.filter_map(|(name, is_write)| {
        Some(Use { variable: name.variable()?, span: name.span, is_write })
    });
    let mut uses: Vec<Use> = uses.collect();
    uses.sort_by_key(|it| it.span);
    uses
}

pub fn use_at(view: &View, offset: u32) -> Option<(StatementId, Use)> {
    let id = view.statement_at(offset)?;
    let mut uses = written_in(&view.analysis, id).into_iter();
    Some((id, uses.rfind(|it| it.span.touches(view.file, offset))?))
}

/// All uses of the variable at a cursor. A call of the library is one too, at its label.
pub fn uses_of(view: &View, offset: u32) -> Option<Vec<Use>> {
    let (_, Use { variable, .. }) = use_at(view, offset)?;
    let Analysis { program, trees, .. } = &view.analysis;
    let mut uses = Vec::new();
    for id in program.user_statements() {
        uses.extend(
            written_in(&view.analysis, id).into_iter().filter(|it| it.variable == variable),
        );
        if let Op::Control(Control::Next(callee)) = &program.statements[id].op
            && let Some(routine) = program.routines.get(callee)
            && let Some(label) = trees[id].body.label_operands().first()
        {
            let is_write = routine.results.contains(&variable);
            if is_write || routine.operands.contains(&variable) {
                uses.push(Use { variable, span: label.span, is_write });
            }
        }
    }
    Some(uses)
}

pub fn highlights(
    documents: &Documents,
    params: lsp::DocumentHighlightParams,
) -> Answer<Option<Vec<lsp::DocumentHighlight>>> {
    let Some((view, offset)) = View::at(documents, &params.text_document_position_params) else {
        return Ok(None);
    };
    let highlight = |it: Use| lsp::DocumentHighlight {
        range: range_of(view.source(), it.span),
        kind: Some(if it.is_write {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        }),
    };
    let is_here = |it: &Use| it.span.file == view.file;
    Ok(uses_of(&view, offset).map(|uses| uses.into_iter().filter(is_here).map(highlight).collect()))
}

/// A variable's name, after the first time that a statement spells it.
pub fn inlay_hints(
    documents: &Documents,
    params: lsp::InlayHintParams,
) -> Answer<Option<Vec<lsp::InlayHint>>> {
    let Some(view) = View::of(documents, &params.text_document.uri) else {
        return Ok(None);
    };
    let [start, end] =
        [params.range.start, params.range.end].map(|at| offset_of(view.source(), at));
    let program = &view.analysis.program;
    let mut hints = Vec::new();
    for id in view.statements() {
        let span = program.statements[id].span;
        if span.end < start || span.start > end {
            continue;
        }
        let mut hinted = std::collections::BTreeSet::new();
        for Use { variable, span, .. } in written_in(&view.analysis, id) {
            if let Some(name) = program.name_of(variable, id).filter(|_| hinted.insert(variable)) {
                hints.push(lsp::InlayHint {
                    position: range_of(view.source(), span).end,
                    label: lsp::InlayHintLabel::String(name.into()),
                    padding_left: Some(true),
                    kind: None,
                    text_edits: None,
                    tooltip: None,
                    padding_right: None,
                    data: None,
                });
            }
        }
    }
    Ok(Some(hints))
}
