//! What follows from who calls whom.

use crate::survey::Abstention;
use crate::{Flow, NodeId, Point, RoutineId, When};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use schrodie_check::Program;

impl Flow {
    /// The routines that a routine calls, once for each node that does.
    pub fn callees(&self, routine: RoutineId) -> impl Iterator<Item = RoutineId> {
        self.routines[routine].nodes.iter().filter_map(|&node| match self.nodes[node].point {
            Point::Call(_, callee) => Some(callee),
            _ => None,
        })
    }

    /// At least one call of each cycle of routines, and no other.
    pub fn recursive_calls(&self) -> Vec<NodeId> {
        let mut is_done = EntitySet::new();
        let mut calls = Vec::new();
        for routine in self.callees_first() {
            for &node in &self.routines[routine].nodes {
                if matches!(self.nodes[node].point, Point::Call(_, callee) if !is_done.contains(callee))
                {
                    calls.push(node);
                }
            }
            is_done.insert(routine);
        }
        calls
    }

    /// Whether a call can come back to the statement after it.
    pub fn returns_to(&self, call: NodeId) -> bool {
        self.nodes[call]
            .edges
            .iter()
            .any(|edge| matches!(edge.when, When::Left(exit, _) if exit.is_return()))
    }

    /// Every routine, each after those that it calls, except where they recur.
    pub fn callees_first(&self) -> Vec<RoutineId> {
        postorder(self.routines.keys(), |routine| self.callees(routine))
    }
}

/// All that the roots lead to, each after its successors, except round a cycle.
pub fn postorder<Id: EntityRef, Successors: Iterator<Item = Id>>(
    roots: impl IntoIterator<Item = Id>,
    successors: impl Fn(Id) -> Successors,
) -> Vec<Id> {
    let mut order = Vec::new();
    let mut seen = EntitySet::new();
    for root in roots {
        let mut path = Vec::from_iter(seen.insert(root).then(|| (root, successors(root))));
        while let Some((id, rest)) = path.last_mut() {
            match rest.find(|&next| seen.insert(next)) {
                Some(next) => path.push((next, successors(next))),
                None => {
                    order.push(*id);
                    path.pop();
                }
            }
        }
    }
    order
}

/// A routine's depth is known once those of all its callers are, so a recursion never gets one.
pub(crate) fn bound_depths(flow: &mut Flow, is_exhaustive: bool) {
    let mut calls_seen: SecondaryMap<RoutineId, usize> = SecondaryMap::new();
    let mut depths: SecondaryMap<RoutineId, usize> = SecondaryMap::new();
    let mut ready = Vec::from_iter(flow.main);
    for (id, routine) in &flow.routines {
        if is_exhaustive && routine.callers.is_empty() && Some(id) != flow.main {
            depths[id] = 1;
            ready.push(id);
        }
    }
    while let Some(routine) = ready.pop() {
        flow.routines[routine].max_depth = Some(depths[routine]);
        for &node in &flow.routines[routine].nodes {
            if let Point::Call(_, callee) = flow.nodes[node].point {
                let depth = depths[routine] + flow.open_entries(node).count() + 1;
                depths[callee] = depths[callee].max(depth);
                calls_seen[callee] += 1;
                if calls_seen[callee] == flow.routines[callee].callers.len() {
                    ready.push(callee);
                }
            }
        }
    }
}

pub(crate) fn spread_incompleteness(flow: &mut Flow, program: &Program) {
    // A path that is not in the graphs may call any routine, with any abstentions.
    let has_unseen_paths = flow.routines.values().any(|routine| !routine.is_complete);
    let mut pending = Vec::new();
    for (id, routine) in &flow.routines {
        let mut statements = routine.nodes.iter().filter_map(|&n| flow.nodes[n].point.statement());
        let mut rests_on_abstentions = || {
            statements.any(|id| {
                let mut guarded = program.static_come_froms_of(id).chain([id]);
                !program.unit_of(id).dynamic_come_froms.is_empty()
                    || guarded.any(|id| flow.survey.abstentions[id] == Abstention::Followed)
            })
        };
        if !routine.is_complete
            || program.has_threads
            || (has_unseen_paths && rests_on_abstentions())
        {
            pending.push(id);
        }
    }
    let mut seen = EntitySet::new();
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            flow.routines[id].is_complete = false;
            pending.extend(flow.routines[id].callers.iter().map(|&call| flow.nodes[call].routine));
        }
    }
}
