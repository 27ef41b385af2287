//! Follows one variable back to what set it, or forward to what reads it.
//!
//! A search takes only so many steps, and then says that it does not know. It ends within a few
//! statements in nearly every real program, and it finds the statement for the message to show.

use super::Paths;
use rustc_hash::FxHashSet;
use schrodie_check::{StatementId, VariableId};
use schrodie_flow::{Effect, Flow, LibraryCall, NodeId, Point, RoutineId, Use, When};
use schrodie_syntax::notes::Clause;

const MAX_STEPS: usize = 2000;

/// The steps that all of a program's searches may take.
pub(super) fn budget(flow: &Flow) -> usize {
    const STEPS_PER_NODE: usize = 20;
    flow.nodes.len() * STEPS_PER_NODE + 500 * MAX_STEPS
}

/// Where a value has come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// Nothing has set it.
    Start,
    Set(StatementId),
    /// This call of the library has given it.
    Result(StatementId),
    /// It was set for this call of the library.
    Operand(StatementId),
    /// This call is of a routine whose contract says that it is scratch.
    Scratch(StatementId),
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    Nothing,
    Statement(StatementId),
    Unknown,
}

/// What a forward search takes for a read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    /// Anything that may read it, in any routine.
    Possible,
    /// A statement of the same routine that surely does, or a call whose contract says so.
    Plain,
}

impl Paths<'_> {
    pub(super) fn has_use(&self, id: StatementId, variable: VariableId, wanted: &[Use]) -> bool {
        let mut found = false;
        self.flow.uses(self.program, id, &mut |other, how| {
            found |= other == variable && wanted.contains(&how);
        });
        found
    }

    fn take_step(&self, seen: usize) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(1));
        self.fuel.get() > 0 && seen < MAX_STEPS
    }

    fn effect(&self, callee: RoutineId, when: When) -> Option<Effect> {
        let When::Left(exit, _) = when else { return None };
        self.flow.routines[callee].summary.effect(exit)
    }

    pub(super) fn promises(
        &self,
        routine: RoutineId,
        clause: Clause,
        variable: VariableId,
    ) -> bool {
        let name = self.program.variables[variable];
        self.contract(routine).is_some_and(|contract| contract.has(clause, name))
    }

    /// The origins of the value that a variable has before a node. A call of the library that
    /// `uses_up` its operands ends the search.
    pub(super) fn origins(
        &self,
        start: NodeId,
        variable: VariableId,
        uses_up: impl Fn(&LibraryCall) -> bool,
    ) -> Vec<Origin> {
        let flow = self.flow;
        let mut origins = Vec::new();
        let mut seen = FxHashSet::default();
        // Each node comes with whether the search has gone down into its routine from a call.
        let mut pending = vec![(start, false)];
        while let Some((id, is_inside)) = pending.pop() {
            if !seen.insert((id, is_inside)) {
                continue;
            }
            let owner = flow.nodes[id].routine;
            let routine = &flow.routines[owner];
            if !self.take_step(seen.len()) || routine.doubt.is_some() {
                return vec![Origin::Unknown];
            }
            if id == routine.start && !is_inside {
                if Some(owner) == flow.main {
                    origins.push(Origin::Start);
                } else if routine.callers.is_empty()
                    || self.promises(owner, Clause::Takes, variable)
                {
                    origins.push(Origin::Unknown);
                } else {
                    let callers =
                        routine.callers.iter().filter(|&&call| flow.nodes[call].is_likely);
                    pending.extend(callers.map(|&call| (call, false)));
                }
            }
            for (from, edge) in self.edges_into(id) {
                match flow.nodes[from].point {
                    Point::Run(statement) => {
                        let call = flow.library_call(self.program, statement);
                        if self.has_use(
                            statement,
                            variable,
                            &[Use::Write, Use::Update, Use::Retrieve],
                        ) {
                            let origin = if call.is_some() { Origin::Result } else { Origin::Set };
                            origins.push(origin(statement));
                            continue;
                        }
                        if call
                            .is_some_and(|call| call.operands.contains(&variable) && uses_up(call))
                        {
                            origins.push(Origin::Operand(statement));
                            continue;
                        }
                    }
                    Point::Call(entry, callee) => {
                        let Some(effect) = self.effect(callee, edge.when) else { continue };
                        if self.promises(callee, Clause::Gives, variable) {
                            origins.push(Origin::Set(entry.site));
                            continue;
                        }
                        if self.promises(callee, Clause::Changes, variable) {
                            origins.push(Origin::Scratch(entry.site));
                            continue;
                        }
                        if flow.variables.contains(effect.changes, variable) {
                            let exits = flow.routines[callee].exits.iter();
                            let taken = exits.filter(|&&(exit, _)| matches!(edge.when, When::Left(left, _) if left == exit));
                            pending.extend(taken.map(|&(_, leave)| (leave, true)));
                        }
                        if !flow.variables.contains(effect.keeps, variable) {
                            continue;
                        }
                    }
                    _ => {}
                }
                pending.push((from, is_inside));
            }
        }
        origins
    }

    /// What reads the value that a variable has after a node.
    pub(super) fn reader(&self, start: NodeId, variable: VariableId, reads: Reads) -> Reader {
        let flow = self.flow;
        let mut seen = FxHashSet::default();
        let mut pending: Vec<_> = self.edges(start).map(|edge| edge.to).collect();
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            let node = &flow.nodes[id];
            let routine = &flow.routines[node.routine];
            if !self.take_step(seen.len()) || routine.doubt.is_some() {
                return Reader::Unknown;
            }
            match node.point {
                Point::Run(statement) => match self.first_use(statement, variable) {
                    Some(Use::Read) => {
                        return self.blamed(id).map_or(Reader::Unknown, Reader::Statement);
                    }
                    Some(Use::Stash | Use::Update) if reads == Reads::Possible => {
                        return Reader::Unknown;
                    }
                    Some(Use::Write | Use::Update | Use::Retrieve) => continue,
                    _ => {}
                },
                Point::Call(entry, callee) => {
                    let summary = &flow.routines[callee].summary;
                    if self.promises(callee, Clause::Takes, variable) {
                        return Reader::Statement(entry.site);
                    }
                    if reads == Reads::Possible && flow.variables.contains(summary.reads, variable)
                    {
                        return Reader::Unknown;
                    }
                    let passes = |effect: Effect| match reads {
                        Reads::Possible => flow.variables.contains(effect.keeps, variable),
                        Reads::Plain => !flow.variables.contains(effect.changes, variable),
                    };
                    let onward = self
                        .edges(id)
                        .filter(|edge| self.effect(callee, edge.when).is_some_and(passes));
                    pending.extend(onward.map(|edge| edge.to));
                    continue;
                }
                Point::Leave(_) if reads == Reads::Plain => {}
                Point::Leave(_) if self.promises(node.routine, Clause::Changes, variable) => {}
                Point::Leave(_) if self.has_unseen_callers(node.routine) => return Reader::Unknown,
                Point::Leave(exit) => {
                    let edges = routine.callers.iter().flat_map(|&call| self.edges(call));
                    let taken = edges
                        .filter(|edge| matches!(edge.when, When::Left(left, _) if left == exit));
                    pending.extend(taken.map(|edge| edge.to));
                }
                _ => {}
            }
            pending.extend(self.edges(id).map(|edge| edge.to));
        }
        Reader::Nothing
    }

    fn has_unseen_callers(&self, routine: RoutineId) -> bool {
        let entry = self.flow.routines[routine].entry;
        self.flow.routines[routine].callers.is_empty()
            || self.analysis.called_from_outside.contains(&entry)
    }

    fn first_use(&self, id: StatementId, variable: VariableId) -> Option<Use> {
        let mut first = None;
        self.flow.uses(self.program, id, &mut |other, how| {
            if other == variable {
                first.get_or_insert(how);
            }
        });
        first
    }
}
