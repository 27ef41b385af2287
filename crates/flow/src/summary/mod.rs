//! What each routine reads, what it leaves changed, and what it leaves on the stashes.
//!
//! A forward analysis over each graph, with callees before their callers. A recursion starts from
//! the assumption that it never returns, and is analysed again until its summary stops growing.
//!
//! ```text
//! (10) DO STASH .2
//!      DO .2 <- #1            reads .1
//!      DO (1000) NEXT         changes .3, and always sets it
//!      DO RETRIEVE .2         leaves .2 and its stash as they were
//!      DO RESUME #1
//! ```

mod state;

use crate::{Doubt, Exit, Flow, NodeId, Point, RoutineId, VariableSet, When};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use schrodie_check::{Program, VariableId};
use state::State;
use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

/// How many times each node may be visited, on average.
const VISITS_PER_NODE: usize = 30;
const SPARE_VISITS: usize = 200_000;

#[derive(Clone, Default, PartialEq)]
pub struct Summary {
    /// The variables that it may read before it has written them.
    pub reads: VariableSet,
    /// For each exit that can be reached.
    pub effects: Vec<(Exit, Effect)>,
    /// Each stash that its own statements do not leave as deep as they found it.
    pub balances: Vec<Balance>,
    /// The stashes from which its own statements may take an entry that they did not put there.
    pub takes_from: VariableSet,
}

/// What a call has done, when it ends in a certain way.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Effect {
    pub changes: VariableSet,
    /// Those that may still hold their value from before the call. It always sets the others.
    pub keeps: VariableSet,
    /// Those whose stashes may not be as they were.
    pub disturbs: VariableSet,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Balance {
    /// The node from which the routine is left.
    pub from: NodeId,
    pub exit: Exit,
    pub variable: VariableId,
    /// The least and the most entries that it has added. `None` if a loop adds or takes them.
    pub added: Option<(i8, i8)>,
}

impl Summary {
    pub fn effect(&self, exit: Exit) -> Option<Effect> {
        self.effects.iter().find(|&&(other, _)| other == exit).map(|&(_, effect)| effect)
    }

    /// What a call may have done, however it ends.
    pub fn any_effect(&self) -> Effect {
        self.effects.iter().fold(Effect::default(), |all, &(_, effect)| all.join(effect))
    }
}

impl Effect {
    fn join(self, other: Self) -> Self {
        Self {
            changes: self.changes | other.changes,
            keeps: self.keeps | other.keeps,
            disturbs: self.disturbs | other.disturbs,
        }
    }
}

pub(crate) fn summarize(flow: &mut Flow, program: &Program) {
    let order = flow.callees_first();
    let mut ranks: SecondaryMap<RoutineId, usize> = SecondaryMap::new();
    for (rank, &routine) in order.iter().enumerate() {
        ranks[routine] = rank;
    }
    let mut visits_left = flow.nodes.len() * VISITS_PER_NODE + SPARE_VISITS;
    let mut pending: BTreeSet<usize> = (0..order.len()).collect();
    let mut cursor = 0;
    // Going round in order lets a change cross a whole recursion before any routine is done again.
    while let Some(&rank) = pending.range(cursor..).next().or(pending.first()) {
        pending.remove(&rank);
        cursor = rank;
        let id = order[rank];
        let Some(mut summary) = analyze(flow, program, id, &mut visits_left) else {
            flow.routines[id].doubt.get_or_insert(Doubt::TooTangled);
            flow.routines[id].is_complete = false;
            continue;
        };
        // Keeping what was found before makes sure that a recursion settles.
        let old = &flow.routines[id].summary;
        summary.reads |= old.reads;
        for (exit, effect) in &mut summary.effects {
            *effect = effect.join(old.effect(*exit).unwrap_or_default());
        }
        if (summary.reads, &summary.effects) != (old.reads, &old.effects) {
            let callers = flow.routines[id].callers.iter();
            pending.extend(callers.map(|&call| ranks[flow.nodes[call].routine]));
        }
        flow.routines[id].summary = summary;
    }
}

/// `None` if the visits run out.
fn analyze(
    flow: &Flow,
    program: &Program,
    routine: RoutineId,
    visits_left: &mut usize,
) -> Option<Summary> {
    let start = flow.routines[routine].start;
    let mut summary = Summary::default();
    // A state is stored only where paths meet or part. Between those it is changed in place.
    let mut states = FxHashMap::from_iter([(start, State::at_entry())]);
    let mut pending = BTreeSet::from([(None, start)]);
    let mut leaving: FxHashMap<(NodeId, Exit), State> = FxHashMap::default();
    while let Some((_, mut id)) = pending.pop_first() {
        let mut state = states[&id].clone();
        loop {
            *visits_left = visits_left.checked_sub(1)?;
            let node = &flow.nodes[id];
            state.apply(flow, program, id, &mut summary);
            if let [edge] = node.edges[..]
                && flow.predecessors(edge.to).len() == 1
                && edge.to != start
                && !matches!(flow.nodes[edge.to].point, Point::Leave(_))
            {
                if state.follow(flow, node.point, edge.when, &mut summary).is_none() {
                    break;
                }
                id = edge.to;
                continue;
            }
            for edge in &node.edges {
                let mut state = state.clone();
                if state.follow(flow, node.point, edge.when, &mut summary).is_none() {
                    continue;
                }
                let target = flow.nodes[edge.to].point;
                if let Point::Leave(exit) = target {
                    merge(leaving.entry((id, exit)), state);
                } else if merge(states.entry(edge.to), state) {
                    pending.insert((target.statement(), edge.to));
                }
            }
            break;
        }
    }

    let mut leaving = Vec::from_iter(leaving);
    leaving.sort_by_key(|&((from, exit), _)| (exit, from));
    for ((from, exit), state) in leaving {
        let effect = state.leave(flow, from, exit, &mut summary);
        match summary.effects.last_mut() {
            Some((last, all)) if *last == exit => *all = all.join(effect),
            _ => summary.effects.push((exit, effect)),
        }
    }
    Some(summary)
}

/// Whether the entry has changed.
fn merge<K>(entry: Entry<K, State>, state: State) -> bool {
    match entry {
        Entry::Occupied(mut old) => old.get_mut().join(&state),
        Entry::Vacant(vacant) => {
            vacant.insert(state);
            true
        }
    }
}

impl State {
    /// Takes an edge. `None` if it is a return by an exit that has not been reached yet.
    fn follow(
        &mut self,
        flow: &Flow,
        from: Point,
        when: When,
        summary: &mut Summary,
    ) -> Option<()> {
        if let (Point::Call(_, callee), When::Left(exit, _)) = (from, when) {
            self.call(flow, flow.routines[callee].summary.effect(exit)?, summary);
        }
        Some(())
    }
}
