//! The warnings that rest on a program's routines and their graphs.
//!
//! They follow only the paths that the author plainly wrote: no edge that is a guess, and nothing
//! in a routine that has a doubt.

mod contracts;
mod file_order;
mod labels;
mod operands;
mod resumes;
mod run_on;
mod search;
mod stashes;
mod trampolines;

use cranelift_entity::EntitySet;
use schrodie_check::{Abstentions, Analysis, Contract, Control, Op, Program, StatementId};
use schrodie_flow::{Edge, Flow, Node, NodeId, Point, Routine, RoutineId, When};
use schrodie_syntax::format::line_end_of;
use schrodie_syntax::{Diagnostic, Span};
use std::cell::Cell;

/// How many statements to read from a `NEXT`, or past comments.
const MAX_RUN: usize = 64;

pub(crate) struct Paths<'a> {
    analysis: &'a Analysis,
    program: &'a Program,
    flow: &'a Flow,
    abstentions: &'a Abstentions,
    /// The routines that the program's start leads to.
    live: EntitySet<RoutineId>,
    /// The statements that run in those, and in any routine at all.
    reached: EntitySet<StatementId>,
    in_some_routine: EntitySet<StatementId>,
    plainly_reached: EntitySet<StatementId>,
    /// The nodes of the main program up to its first fork, and their statements.
    certain: EntitySet<NodeId>,
    surely_reached: EntitySet<StatementId>,
    /// The steps that all searches together may still take.
    fuel: Cell<usize>,
}

/// Whether it is short, and runs to its one exit with no fork and no call.
fn is_straight(flow: &Flow, routine: RoutineId) -> bool {
    let Routine { nodes, exits, .. } = &flow.routines[routine];
    let is_plain = |node: &Node| match node.point {
        Point::Call(..) => false,
        Point::Leave(_) => true,
        _ => node.edges.len() == 1,
    };
    exits.len() == 1 && nodes.len() <= MAX_RUN && nodes.iter().all(|&id| is_plain(&flow.nodes[id]))
}

impl<'a> Paths<'a> {
    pub fn new(analysis: &'a Analysis, flow: &'a Flow, abstentions: &'a Abstentions) -> Self {
        let mut paths = Self {
            analysis,
            program: &analysis.program,
            flow,
            abstentions,
            live: EntitySet::new(),
            reached: EntitySet::new(),
            in_some_routine: EntitySet::new(),
            plainly_reached: EntitySet::new(),
            certain: EntitySet::new(),
            surely_reached: EntitySet::new(),
            fuel: search::budget(flow).into(),
        };
        let mut pending = Vec::from_iter(flow.main);
        while let Some(routine) = pending.pop() {
            if paths.live.insert(routine) {
                pending.extend(flow.callees(routine));
            }
        }
        for node in flow.nodes.values().filter(|node| node.is_likely) {
            if let Point::Guard(id) | Point::Run(id) = node.point {
                paths.in_some_routine.insert(id);
                paths.reached.extend(paths.live.contains(node.routine).then_some(id));
            }
        }
        for node in
            flow.nodes.values().filter(|node| node.is_likely && paths.live.contains(node.routine))
        {
            if let [edge] = node.edges[..]
                && !matches!(edge.when, When::Counted(_))
            {
                paths.plainly_reached.extend(flow.nodes[edge.to].point.statement());
            }
        }
        let mut next = flow.main.map(|main| flow.routines[main].start);
        while let Some(id) = next.filter(|&id| paths.certain.insert(id)) {
            let node = &flow.nodes[id];
            paths.surely_reached.extend(node.point.statement());
            let goes_on = match node.point {
                Point::Call(_, callee) => is_straight(flow, callee),
                _ => node.edges.len() == 1,
            };
            next = node.edges.first().filter(|_| goes_on).map(|edge| edge.to);
        }
        paths
    }

    /// Mistakes in where control goes.
    pub fn control_warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let main_runs_on = self.runs_into_routines(&mut warnings);
        self.bad_resumes(main_runs_on, &mut warnings);
        self.leaks_and_ends(&mut warnings);
        self.double_resumes(&mut warnings);
        self.forgotten_returns(&mut warnings);
        warnings.extend(self.file_order());
        warnings
    }

    /// Mistakes in how routines use variables and labels.
    pub fn routine_warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        self.misused_calls(&mut warnings);
        self.unbalanced_stashes(&mut warnings);
        self.broken_contracts(&mut warnings);
        self.unused_labels(&mut warnings);
        warnings
    }

    pub fn reaches(&self, id: StatementId) -> bool {
        self.reached.contains(id)
    }

    /// Whether it is reached other than as one outcome of a test.
    pub fn plainly_reaches(&self, id: StatementId) -> bool {
        self.plainly_reached.contains(id)
    }

    pub fn surely_reaches(&self, id: StatementId) -> bool {
        self.surely_reached.contains(id)
    }

    /// The nodes that a warning may rest on.
    fn trusted_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.flow.nodes.keys().filter(|&id| self.is_trusted(id))
    }

    fn is_trusted(&self, id: NodeId) -> bool {
        let node = &self.flow.nodes[id];
        node.is_likely && self.flow.routines[node.routine].doubt.is_none()
    }

    fn edges(&self, id: NodeId) -> impl Iterator<Item = Edge> + use<'a> {
        self.flow.nodes[id].edges.iter().copied().filter(|edge| !edge.is_guess)
    }

    /// The edges into a node, each with the node that it comes from.
    fn edges_into(&self, id: NodeId) -> impl Iterator<Item = (NodeId, Edge)> {
        let sources = self.flow.predecessors(id).chunk_by(|a, b| a == b).map(|run| run[0]);
        let sources = sources.filter(|&from| self.flow.nodes[from].is_likely);
        sources.flat_map(move |from| {
            self.edges(from).filter(move |edge| edge.to == id).map(move |edge| (from, edge))
        })
    }

    /// The user's statement that stands for a node. For one inside `(1001)`, that is the call.
    fn blamed(&self, id: NodeId) -> Option<StatementId> {
        let own = self.flow.nodes[id].point.statement();
        let calls = self.flow.open_entries(id).map(|entry| entry.site);
        own.into_iter().chain(calls).find(|&id| !self.program.is_bundled(id))
    }

    fn contract(&self, routine: RoutineId) -> Option<&'a Contract> {
        let contract = self.analysis.notes.contracts.get(&self.flow.routines[routine].entry);
        let is_users = !self.program.is_bundled(self.flow.routines[routine].entry);
        contract
            .filter(|contract| !contract.is_partial && is_users && Some(routine) != self.flow.main)
    }

    fn title(&self, routine: RoutineId) -> String {
        self.flow.title(self.program, routine)
    }

    fn span(&self, id: StatementId) -> Span {
        self.program.statements[id].span
    }

    fn op(&self, id: StatementId) -> &'a Op {
        &self.program.statements[id].op
    }

    fn is_comment(&self, id: StatementId) -> bool {
        self.program.statements[id].is_comment()
    }

    fn is_resume(&self, id: StatementId) -> bool {
        matches!(self.op(id), Op::Control(Control::Resume { .. }))
    }

    fn always_runs(&self, id: StatementId) -> bool {
        self.abstentions.always_runs(self.program, id)
    }

    /// The statements before this one in its unit, nearest first, and no more than a few.
    fn above(&self, id: StatementId) -> impl Iterator<Item = StatementId> + use<> {
        let first = self.program.unit_of(id).range.start;
        (first.as_u32()..id.as_u32()).rev().take(MAX_RUN).map(StatementId::from_u32)
    }

    /// The first code from `start` on, if control can get there only by falling through `start`.
    /// Prose and `GIVE UP` do not count, since they are often put where control should never come.
    fn unlabelled_code(&self, start: StatementId) -> Option<StatementId> {
        let is_unlabelled = |&id: &StatementId| self.program.statements[id].label.is_none();
        let mut run = self.program.onward(start).take(MAX_RUN).take_while(is_unlabelled);
        run.find(|&id| !self.is_comment(id)).filter(|&id| {
            !matches!(
                self.op(id),
                Op::Control(Control::Unparsable(_) | Control::GiveUp | Control::ComeFrom { .. })
            )
        })
    }

    /// Advises a new statement, on a line of its own after `id`.
    fn add_after(
        &self,
        warning: Diagnostic,
        advice: &str,
        id: StatementId,
        text: &str,
    ) -> Diagnostic {
        let span = self.span(id);
        let file = &self.program.sources[span.file];
        // A remark stays on its line.
        let line_end = file.line_range(file.line_index(span.end)).end as u32;
        let next = self.program.successor(id).map(|next| self.span(next));
        let shares_line = next.is_some_and(|next| next.file == span.file && next.start < line_end);
        let at = if shares_line { span.end } else { line_end.max(span.end) };
        let place = Span { start: at, end: at, ..span };
        warning.replace(advice, place, format!("{}        {text}", line_end_of(file.text())))
    }
}
