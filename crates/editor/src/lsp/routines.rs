//! The outline of a file's routines, and who calls whom.

use super::Answer;
use super::documents::Documents;
use super::hover::opening_comments;
use super::navigation::mention_at;
use super::positions::{offset_of, range_of};
use super::view::View;
use lsp_types::{self as lsp, SymbolKind};
use schrodie_check::StatementId;
use schrodie_flow::{Flow, Point, RoutineId};
use schrodie_syntax::Span;
use serde_json::json;
use std::collections::BTreeMap;

struct Routines<'a> {
    documents: &'a Documents,
    view: View,
    flow: Flow,
    /// From each routine's first statement to its last in the same file, before another starts.
    extents: BTreeMap<RoutineId, Span>,
}

impl<'a> Routines<'a> {
    fn new(documents: &'a Documents, view: View) -> Self {
        let program = &view.analysis.program;
        let flow = Flow::of(program);
        let mut extents = BTreeMap::new();
        let mut open = None;
        for id in program.user_statements() {
            let statement = &program.statements[id];
            let main = flow.main.filter(|&main| flow.routines[main].entry == id);
            if let Some(routine) = flow.routine_at(id).or(main) {
                extents.insert(routine, statement.span);
                open = Some(routine);
            } else if let Some(extent) = open.and_then(|routine| extents.get_mut(&routine))
                && extent.file == statement.span.file
                && !statement.is_comment()
            {
                *extent = extent.to(statement.span);
            }
        }
        Self { documents, view, flow, extents }
    }

    fn name(&self, routine: RoutineId) -> String {
        match Some(routine) == self.flow.main {
            true => "main".into(),
            false => self.flow.title(&self.view.analysis.program, routine),
        }
    }

    fn item(&self, routine: RoutineId) -> Option<lsp::CallHierarchyItem> {
        let analysis = &self.view.analysis;
        let entry = self.flow.routines[routine].entry;
        let tree = &analysis.trees[entry];
        let extent = self.extents.get(&routine).copied().unwrap_or(tree.span);
        let location = self.view.location(self.documents, extent)?;
        let label = tree.label.map_or(tree.span.at_start(), |label| label.span);
        let comments = opening_comments(analysis, entry);
        Some(lsp::CallHierarchyItem {
            name: self.name(routine),
            kind: SymbolKind::FUNCTION,
            tags: None,
            detail: comments.and_then(|text| text.lines().next().map(schrodie_runtime::printable)),
            uri: location.uri,
            range: location.range,
            selection_range: range_of(&analysis.program.sources[extent.file], label),
            // The main program may start at a routine's label.
            data: (Some(routine) == self.flow.main).then(|| json!("main")),
        })
    }

    /// The routine that an item from [`Self::item`] stands for.
    fn of_item(
        documents: &'a Documents,
        item: &lsp::CallHierarchyItem,
    ) -> Option<(Self, RoutineId)> {
        let routines = Self::new(documents, View::of(documents, &item.uri)?);
        let offset = offset_of(routines.view.source(), item.selection_range.start);
        let routine = match item.data {
            Some(_) => routines.flow.main,
            None => routines.flow.routine_at(routines.view.statement_at(offset)?),
        };
        Some((routines, routine?))
    }

    /// Each other routine, with the places of the calls that join it to this one.
    fn grouped(
        &self,
        calls: impl Iterator<Item = (RoutineId, StatementId)>,
    ) -> impl Iterator<Item = (lsp::CallHierarchyItem, Vec<lsp::Range>)> {
        let program = &self.view.analysis.program;
        let mut groups: BTreeMap<_, Vec<StatementId>> = BTreeMap::new();
        for (routine, site) in calls {
            groups.entry((self.flow.routines[routine].entry, routine)).or_default().push(site);
        }
        groups.into_iter().filter_map(|((_, routine), mut sites)| {
            sites.sort();
            sites.dedup();
            let spans = sites.into_iter().map(|site| program.statements[site].span);
            Some((
                self.item(routine)?,
                spans.map(|span| range_of(&program.sources[span.file], span)).collect(),
            ))
        })
    }
}

pub fn outline(
    documents: &Documents,
    is_nested: bool,
    params: lsp::DocumentSymbolParams,
) -> Answer<Option<lsp::DocumentSymbolResponse>> {
    let Some(view) = View::of(documents, &params.text_document.uri) else {
        return Ok(None);
    };
    let routines = Routines::new(documents, view);
    let mut here =
        Vec::from_iter(routines.extents.iter().filter(|(_, span)| span.file == routines.view.file));
    here.sort_by_key(|&(_, span)| span);
    let items = here.into_iter().filter_map(|(&routine, _)| routines.item(routine));
    let symbols = items.map(|lsp::CallHierarchyItem { name, kind, detail, uri, range, selection_range, .. }| match is_nested {
        true => json!({ "name": name, "kind": kind, "detail": detail, "range": range, "selectionRange": selection_range }),
        false => json!({ "name": name, "kind": kind, "location": { "uri": uri, "range": range } }),
    });
    serde_json::from_value(symbols.collect()).map_err(|error| error.to_string())
}

/// The routine whose label is at the cursor, or else the one that the cursor is in.
pub fn prepare_hierarchy(
    documents: &Documents,
    params: lsp::CallHierarchyPrepareParams,
) -> Answer<Option<Vec<lsp::CallHierarchyItem>>> {
    let Some((view, offset)) = View::at(documents, &params.text_document_position_params) else {
        return Ok(None);
    };
    let routines = Routines::new(documents, view);
    let named = mention_at(&routines.view, offset)
        .and_then(|mention| routines.flow.routine_at(mention.target?));
    let mut extents = routines.extents.iter();
    let around = extents.find(|(_, span)| span.touches(routines.view.file, offset));
    let routine = named.or(around.map(|(&routine, _)| routine));
    Ok(routine.and_then(|routine| routines.item(routine)).map(|item| vec![item]))
}

pub fn callers(
    documents: &Documents,
    params: lsp::CallHierarchyIncomingCallsParams,
) -> Answer<Option<Vec<lsp::CallHierarchyIncomingCall>>> {
    Ok(Routines::of_item(documents, &params.item).map(|(routines, routine)| {
        let flow = &routines.flow;
        let calls = flow.routines[routine].callers.iter().map(|&call| &flow.nodes[call]);
        let calls = calls.filter_map(|call| Some((call.routine, call.point.statement()?)));
        routines
            .grouped(calls)
            .map(|(from, from_ranges)| lsp::CallHierarchyIncomingCall { from, from_ranges })
            .collect()
    }))
}

pub fn callees(
    documents: &Documents,
    params: lsp::CallHierarchyOutgoingCallsParams,
) -> Answer<Option<Vec<lsp::CallHierarchyOutgoingCall>>> {
    Ok(Routines::of_item(documents, &params.item).map(|(routines, routine)| {
        let flow = &routines.flow;
        let calls =
            flow.routines[routine].nodes.iter().filter_map(|&node| match flow.nodes[node].point {
                Point::Call(entry, callee) => Some((callee, entry.site)),
                _ => None,
            });
        routines
            .grouped(calls)
            .map(|(to, from_ranges)| lsp::CallHierarchyOutgoingCall { to, from_ranges })
            .collect()
    }))
}
