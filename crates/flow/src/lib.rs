//! The routines of a program: which there are, how control moves in each, and what each does.
//!
//! INTERCAL has only `NEXT` and `RESUME`, and uses them for three things. A `NEXT` whose entry is
//! forgotten is a *jump*. A pair that leads to a computed `RESUME` is a *trampoline*, INTERCAL's
//! `if`. Any other is a *call*. [`Flow::of`] tells them apart, and gives each routine a graph in
//! which jumps and trampolines are plain edges:
//!
//! ```text
//!      DO (1) NEXT                  (1) NEXT ─→ (2) NEXT ─→ RESUME .5 ─2→ READ OUT #2
//!      DO READ OUT #2                                           └─────1→ FORGET #1
//! (1)  DO (2) NEXT
//!      DO FORGET #1
//!      …
//! (2)  DO RESUME .5
//! ```
//!
//! Assumes a checked program that is not yet desugared. Guarantees, for a routine that
//! [`Routine::is_complete`], that every run stays on its graph and within its [`Summary`]. A call
//! is followed through its callee's summary and not its code, so the time is about linear.

mod calls;
mod classify;
mod describe;
mod explore;
mod graph;
mod known;
mod library;
mod names;
mod summary;
mod survey;
mod uses;
mod values;
mod variable_set;

pub use calls::postorder;
pub use describe::in_words;
pub use graph::{Count, Edge, Entry, Exit, Node, NodeId, Point, Pop, When};
pub use library::LibraryCall;
pub use schrodie_check::RoutineId;
pub use summary::{Balance, Effect, Summary};
pub use uses::Use;
pub use variable_set::{VariableSet, Variables};

use cranelift_entity::{PrimaryMap, SecondaryMap};
use graph::Stacks;
use rustc_hash::FxHashMap;
use schrodie_check::{Program, StatementId, VariableId};
use survey::Survey;

pub struct Flow {
    pub routines: PrimaryMap<RoutineId, Routine>,
    pub nodes: PrimaryMap<NodeId, Node>,
    /// The code that runs from the start, unless the program is a library.
    pub main: Option<RoutineId>,
    /// What the summaries' sets are made of.
    pub variables: Variables,
    by_entry: FxHashMap<StatementId, RoutineId>,
    predecessors: SecondaryMap<NodeId, Vec<NodeId>>,
    stacks: Stacks,
    survey: Survey,
}

pub struct Routine {
    pub entry: StatementId,
    pub start: NodeId,
    pub nodes: Vec<NodeId>,
    /// The nodes that call it.
    pub callers: Vec<NodeId>,
    /// Each way that it can end without ending the program, and the node that stands for it.
    pub exits: Vec<(Exit, NodeId)>,
    /// Why its graph may have paths that nobody meant, so that no warning should rest on it.
    pub doubt: Option<Doubt>,
    /// Whether every run of it, and of all that it calls, stays on their graphs.
    pub is_complete: bool,
    /// The most NEXT entries that there can be when it starts. `None` under a recursion, or if
    /// its callers are not known.
    pub max_depth: Option<usize>,
    pub summary: Summary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    ComputedComeFrom,
    /// Also backtracking.
    Threads,
    CreatedStatement,
    /// It can have so many different NEXT stacks that the analysis gave up.
    TooTangled,
}

impl Flow {
    pub fn of(program: &Program) -> Self {
        Self::with(program, false)
    }

    /// The same, but a computed `COME FROM` gets an edge from every label that it may name. Those
    /// are paths that nobody meant, but a routine is then complete unless it is too tangled. A
    /// routine that nothing calls is taken to have one entry on the stack, and gerunds are followed.
    pub fn exhaustive(program: &Program) -> Self {
        Self::with(program, true)
    }

    fn with(program: &Program, is_exhaustive: bool) -> Self {
        let survey = Survey::of(program, is_exhaustive);
        let mut inlined = classify::by_first_statement(program, &survey);
        let mut graph = explore::explore(program, &survey, &inlined);
        let missed = classify::by_exits(program, &survey, &graph);
        if !missed.is_empty() {
            inlined.extend(missed);
            let second = explore::explore(program, &survey, &inlined);
            // Inlining copies code, and the first graph is as true, though less tidy.
            if !second.is_over_budget && second.tangled_routines() <= graph.tangled_routines() {
                graph = second;
            }
        }

        let mut predecessors: SecondaryMap<NodeId, Vec<NodeId>> = SecondaryMap::new();
        for (id, node) in &graph.nodes {
            for edge in &node.edges {
                predecessors[edge.to].push(id);
            }
        }
        let mut flow = Self {
            variables: Variables::of(program, &survey),
            routines: graph.routines,
            nodes: graph.nodes,
            main: graph.main,
            by_entry: graph.by_entry,
            stacks: graph.stacks,
            predecessors,
            survey,
        };
        calls::bound_depths(&mut flow, is_exhaustive);
        summary::summarize(&mut flow, program);
        calls::spread_incompleteness(&mut flow, program);
        flow
    }

    /// The routine that a `NEXT` to this statement calls.
    pub fn routine_at(&self, entry: StatementId) -> Option<RoutineId> {
        self.by_entry.get(&entry).copied()
    }

    pub fn predecessors(&self, node: NodeId) -> &[NodeId] {
        &self.predecessors[node]
    }

    /// The entries of its routine's own jumps and trampolines that are open at a node, newest first.
    pub fn open_entries(&self, node: NodeId) -> impl Iterator<Item = Entry> {
        self.stacks.entries(self.nodes[node].stack)
    }

    /// What the statement calls, if that is in the bundled library or in C.
    pub fn library_call(&self, program: &Program, id: StatementId) -> Option<&LibraryCall> {
        self.survey.library_call(program, id)
    }

    /// Each routine of the bundled library and each import, by the statement at which it is entered.
    pub fn library_calls(&self) -> impl Iterator<Item = (StatementId, &LibraryCall)> {
        self.survey.library.iter().map(|(&entry, call)| (entry, call))
    }

    /// Whether a `NEXT`, a `COME FROM`, an `ABSTAIN` or the like names the statement's label.
    pub fn is_named(&self, id: StatementId) -> bool {
        self.survey.named.contains(id)
    }

    /// Whether it is an overloaded scalar, or a variable that one may stand for.
    pub fn is_overloaded(&self, variable: VariableId) -> bool {
        self.survey.overloaded.contains(variable)
    }

    /// A routine's statements, in the order of the source. It may share some with other routines.
    pub fn statements(&self, program: &Program, routine: RoutineId) -> Vec<StatementId> {
        let mut statements = Vec::new();
        for &node in &self.routines[routine].nodes {
            if let Point::Guard(id) | Point::Run(id) = self.nodes[node].point
                && !program.is_bundled(id)
            {
                statements.push(id);
            }
        }
        statements.sort();
        statements.dedup();
        statements
    }

    /// Whether running from the start comes to a `RESUME` with nothing to return to, as it does in
    /// a file of routines.
    pub fn returns_from_the_start(&self) -> bool {
        let nodes = self.main.iter().flat_map(|&main| &self.routines[main].nodes);
        nodes.into_iter().any(|&node| self.nodes[node].is_likely && self.always_fails(node))
    }

    /// Whether a node is a `RESUME` of which every count is an error.
    pub fn always_fails(&self, node: NodeId) -> bool {
        let edges = &self.nodes[node].edges;
        let fails = |edge: &Edge| matches!(self.nodes[edge.to].point, Point::BadResume);
        matches!(self.nodes[node].point, Point::Run(_))
            && !edges.is_empty()
            && edges.iter().all(fails)
    }
}
