//! Builds the graphs, by following every path from each routine's entry.
//!
//! A node is a statement under one stack of the routine's own entries. What is [`Known`] there is
//! joined over all the paths that arrive, and a node is looked at again when that changes. So edges
//! appear only as a count or an abstention is found to allow them. A call has an edge for each exit
//! of its callee, and is looked at again when the callee finds a new one.

mod come_from;
mod likely;
mod stack;
mod statement;

use crate::graph::{Stack, Stacks};
use crate::known::Known;
use crate::survey::Survey;
use crate::{Doubt, Edge, Node, NodeId, Point, Routine, RoutineId, When};
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_check::{Control, Op, Program, StatementId, Trigger};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

/// The budget. An ordinary program takes about three steps for each statement.
const STEPS_PER_STATEMENT: usize = 24;
const NODES_PER_STATEMENT: usize = 6;
/// A small program gets the budget of one with this many more statements.
const SPARE_STATEMENTS: usize = 5000;
/// One routine may have this many nodes for each of its points, and some more. Past that it alone is
/// given up, so that it does not use up the budget of the others.
const NODES_PER_POINT: usize = 8;
const SPARE_NODES: usize = 2000;
/// How often what is known at a node may grow before it is widened.
const CHANGES_BEFORE_WIDENING: u8 = 4;

#[derive(Default)]
pub(crate) struct Graph {
    pub routines: PrimaryMap<RoutineId, Routine>,
    pub nodes: PrimaryMap<NodeId, Node>,
    pub main: Option<RoutineId>,
    pub by_entry: FxHashMap<StatementId, RoutineId>,
    pub stacks: Stacks,
    pub is_over_budget: bool,
}

impl Graph {
    pub fn tangled_routines(&self) -> usize {
        self.routines.values().filter(|routine| routine.doubt == Some(Doubt::TooTangled)).count()
    }
}

/// A path that is being extended from a node.
#[derive(Clone)]
struct Path {
    routine: RoutineId,
    stack: Stack,
    known: Rc<Known>,
    /// These two are for the edge that it will make.
    when: When,
    is_guess: bool,
}

impl Path {
    fn branch(&self, when: When, is_guess: bool) -> Self {
        Self { when, is_guess: self.is_guess || is_guess, ..self.clone() }
    }

    fn known_mut(&mut self) -> &mut Known {
        Rc::make_mut(&mut self.known)
    }
}

struct Explorer<'a> {
    program: &'a Program,
    survey: &'a Survey,
    inlined: &'a FxHashSet<StatementId>,
    graph: Graph,
    ids: FxHashMap<(RoutineId, Point, Stack), NodeId>,
    points: FxHashMap<RoutineId, FxHashSet<Point>>,
    known: PrimaryMap<NodeId, Rc<Known>>,
    changes: SecondaryMap<NodeId, u8>,
    /// In the order of the source, in which most paths into a node come before it.
    pending: BinaryHeap<Reverse<(Option<StatementId>, NodeId)>>,
    is_pending: EntitySet<NodeId>,
    reached: EntitySet<StatementId>,
    /// The edges of the node that is being looked at.
    edges: Vec<Edge>,
    steps_left: usize,
    max_nodes: usize,
}

/// A `NEXT` to one of `inlined` is followed as a part of its caller.
pub(crate) fn explore(
    program: &Program,
    survey: &Survey,
    inlined: &FxHashSet<StatementId>,
) -> Graph {
    let size = program.statements.len() + SPARE_STATEMENTS;
    let mut explorer = Explorer {
        program,
        survey,
        inlined,
        graph: Graph::default(),
        ids: FxHashMap::default(),
        points: FxHashMap::default(),
        known: PrimaryMap::new(),
        changes: SecondaryMap::new(),
        pending: BinaryHeap::new(),
        is_pending: EntitySet::new(),
        reached: EntitySet::new(),
        edges: Vec::new(),
        steps_left: size * STEPS_PER_STATEMENT,
        max_nodes: size * NODES_PER_STATEMENT,
    };
    let roots = explorer.explore_from_roots();
    let mut graph = explorer.graph;
    likely::mark(&mut graph, &roots);
    graph
}

impl Explorer<'_> {
    /// Returns the routines at which it has started.
    fn explore_from_roots(&mut self) -> Vec<RoutineId> {
        let program = self.program;
        let survey = self.survey;
        let mut roots = Vec::new();
        if program.has_start() {
            let main = self.add_routine(Program::START, Known::default());
            self.graph.main = Some(main);
            roots.push(main);
            self.drain();
        }
        // A library's abstentions last from one call to the next.
        for export in &program.exports {
            if let Op::Control(Control::Next(entry)) = program.statements[export.call].op {
                roots.push(self.enter_routine(entry, Known::nothing().for_callee()));
                self.drain();
            }
        }

        // What nothing calls is a routine all the same. Those that nothing names come first, since
        // they may lead to the others.
        for takes_named in [false, true] {
            for id in program.user_statements() {
                let statement = &program.statements[id];
                let is_handler = matches!(
                    statement.op,
                    Op::Control(Control::ComeFrom { trigger: Trigger::Computed(_), .. })
                );
                let is_entry = match survey.named.contains(id) {
                    false => statement.label.is_some() || is_handler,
                    true => takes_named && self.may_be_called(id),
                };
                let is_declared = statement.starts_routine
                    && !self.graph.by_entry.contains_key(&id)
                    && !self.inlined.contains(&id);
                if is_declared || (is_entry && !self.reached.contains(id)) {
                    roots.push(self.enter_routine(id, Known::default()));
                    self.drain();
                }
            }
        }
        roots
    }

    fn may_be_called(&self, id: StatementId) -> bool {
        let created = &self.program.unit_of(id).created_callees;
        let label = self.program.statements[id].label.map_or(0, |label| label.0);
        let is_created = created.binary_search_by_key(&label, |&(other, _)| other).is_ok();
        is_created || (self.survey.call_sites[id] > 0 && !self.inlined.contains(&id))
    }

    fn add_routine(&mut self, entry: StatementId, known: Known) -> RoutineId {
        let routine = self.graph.routines.push(Routine {
            entry,
            start: self.graph.nodes.next_key(),
            nodes: Vec::new(),
            callers: Vec::new(),
            exits: Vec::new(),
            doubt: None,
            is_complete: true,
            max_depth: None,
            summary: Default::default(),
        });
        self.join(routine, self.first_point(entry), None, known.into());
        routine
    }

    /// The routine at `entry`, which learns that it may start with this known.
    fn enter_routine(&mut self, entry: StatementId, known: Known) -> RoutineId {
        if let Some(&routine) = self.graph.by_entry.get(&entry) {
            self.join(routine, self.first_point(entry), None, known.into());
            return routine;
        }
        let routine = self.add_routine(entry, known);
        self.graph.by_entry.insert(entry, routine);
        routine
    }

    fn drain(&mut self) {
        while let Some(Reverse((_, id))) = self.pending.pop() {
            self.is_pending.remove(id);
            let Node { routine, point, stack, .. } = self.graph.nodes[id];
            if self.is_too_tangled(routine) || !self.spend(1) {
                self.give_up(routine, Doubt::TooTangled);
                continue;
            }
            let known = self.known[id].clone();
            let path = Path { routine, stack, known, when: When::Otherwise, is_guess: false };
            match point {
                Point::Guard(statement) => self.guard(path, statement),
                Point::Run(statement) => self.run(path, statement),
                Point::Finish(statement) => self.offer(path, statement),
                Point::Call(entry, callee) => self.return_from(path, entry, callee),
                Point::Leave(_) => {
                    let callers = self.graph.routines[routine].callers.clone();
                    self.spend(callers.len());
                    for caller in callers {
                        self.revisit(caller);
                    }
                }
                Point::BadResume | Point::FallOff(_) | Point::End => {}
            }
            self.graph.nodes[id].edges = self.edges.drain(..).collect();
        }
    }

    fn is_too_tangled(&self, routine: RoutineId) -> bool {
        let nodes = self.graph.routines[routine].nodes.len();
        nodes > SPARE_NODES && nodes > SPARE_NODES + NODES_PER_POINT * self.points[&routine].len()
    }

    /// False if the budget has run out.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.graph.is_over_budget |=
            self.steps_left == 0 || self.graph.nodes.len() > self.max_nodes;
        !self.graph.is_over_budget
    }

    fn doubt(&mut self, routine: RoutineId, doubt: Doubt) {
        self.graph.routines[routine].doubt.get_or_insert(doubt);
    }

    fn give_up(&mut self, routine: RoutineId, doubt: Doubt) {
        self.doubt(routine, doubt);
        self.graph.routines[routine].is_complete = false;
    }

    fn revisit(&mut self, id: NodeId) {
        if self.is_pending.insert(id) {
            // An exit waits for its routine's statements, since each change of it concerns every caller.
            let order = self.graph.nodes[id].point.statement();
            let order = order.or(Some(StatementId::from_u32(u32::MAX - 1)));
            self.pending.push(Reverse((order, id)));
        }
    }

    /// Ends a path with an edge to a point.
    fn go_to(&mut self, path: Path, point: Point) {
        let to = self.join(path.routine, point, path.stack, path.known);
        self.edges.push(Edge { to, when: path.when, is_guess: path.is_guess });
    }

    /// Finds or makes a node, and lets it know of one more way in.
    fn join(&mut self, routine: RoutineId, point: Point, stack: Stack, known: Rc<Known>) -> NodeId {
        let next_id = self.graph.nodes.next_key();
        let id = *self.ids.entry((routine, point, stack)).or_insert(next_id);
        if id == next_id {
            self.graph.nodes.push(Node {
                routine,
                point,
                stack,
                edges: Vec::new(),
                is_likely: false,
            });
            self.known.push(known);
            self.graph.routines[routine].nodes.push(id);
            self.points.entry(routine).or_default().insert(point);
            match point {
                Point::Guard(statement) | Point::Run(statement) => self.reached.extend([statement]),
                Point::Call(_, callee) => self.graph.routines[callee].callers.push(id),
                Point::Leave(exit) => self.graph.routines[routine].exits.push((exit, id)),
                _ => {}
            }
            self.revisit(id);
        } else if self.known[id] != known {
            let widen = self.changes[id] >= CHANGES_BEFORE_WIDENING;
            let joined = self.known[id].join(self.program, &known, widen);
            if joined != *self.known[id] {
                self.changes[id] = self.changes[id].saturating_add(1);
                // Sharing keeps a long run of statements from having a copy each.
                self.known[id] = if joined == *known { known } else { joined.into() };
                self.revisit(id);
            }
        }
        id
    }
}
