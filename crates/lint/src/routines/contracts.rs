//! Routines that do not do what their contracts say.

use super::Paths;
use rustc_hash::FxHashSet;
use schrodie_check::{Contract, StatementId, VariableId};
use schrodie_flow::{Count, NodeId, Point, Pop, RoutineId, Use, VariableSet, When};
use schrodie_syntax::notes::{Clause, Listed};
use schrodie_syntax::{Diagnostic, Warning};

const FORM: &str = "a contract has the form `takes .1 a, .2 b; gives .3 sum; changes .4`";

impl Paths<'_> {
    pub(super) fn broken_contracts(&self, warnings: &mut Vec<Diagnostic>) {
        let notes = &self.analysis.notes;
        for &(span, expected) in &notes.malformed {
            warnings.push(
                Diagnostic::warning(Warning::MalformedContract, "this contract does not parse")
                    .at(span, expected)
                    .note(FORM)
                    .advise("correct it, or start it with a capital if it is only prose"),
            );
        }
        for &span in &notes.stray {
            warnings.push(
                Diagnostic::warning(
                    Warning::MalformedContract,
                    "this contract belongs to no routine",
                )
                .at(span, "so nothing checks it")
                .advise("move it to the comments that follow the routine's label"),
            );
        }
        for (id, routine) in self.flow.routines.iter().filter(|(_, it)| it.doubt.is_none()) {
            let Some(contract) = self.contract(id) else { continue };
            let returns = routine.summary.effects.iter().filter(|(exit, _)| exit.is_return());
            let mut changes = VariableSet::default();
            for (_, effect) in returns {
                changes |= effect.changes;
            }
            warnings.extend(self.wrong_exit(id));
            warnings.extend(self.unlisted_changes(id, contract, changes));
            for listed in contract.listed(Clause::Takes) {
                warnings.extend(self.unread_operand(id, listed));
            }
            for listed in contract.listed(Clause::Gives) {
                warnings.extend(self.unset_result(id, listed, changes));
            }
        }
    }

    fn broken(&self, routine: RoutineId, fault: &str) -> Diagnostic {
        Diagnostic::warning(Warning::BrokenContract, format!("{} {fault}", self.title(routine)))
    }

    fn wrong_exit(&self, id: RoutineId) -> Option<Diagnostic> {
        let mut exits = self.flow.routines[id].exits.iter();
        let &(exit, leave) =
            exits.find(|&&(exit, leave)| !exit.is_return() && self.is_trusted(leave))?;
        let (from, _) = self.edges_into(leave).next()?;
        let remark = match (exit.pop, exit.count) {
            (Pop::Forget(_), _) => "this removes the entry of its call",
            (_, Count::Exactly(2)) => "this can return from its caller too",
            _ => "this can return further out",
        };
        Some(
            self.broken(id, "has a contract, but may not return to its caller")
                .at(self.span(self.blamed(from)?), remark)
                .advise("correct the count, or if it is meant, say what the routine does in prose"),
        )
    }

    fn unlisted_changes(
        &self,
        id: RoutineId,
        contract: &Contract,
        changes: VariableSet,
    ) -> Option<Diagnostic> {
        let variables = &self.flow.variables;
        let is_listed = |&variable: &VariableId| {
            self.promises(id, Clause::Gives, variable)
                || self.promises(id, Clause::Changes, variable)
        };
        let changed =
            variables.members(changes).filter(|&variable| !self.flow.is_overloaded(variable));
        let unlisted: Vec<VariableId> = changed.filter(|variable| !is_listed(variable)).collect();
        let (culprit, remark) = self.changer(id, *unlisted.first()?)?;
        let entry = self.flow.routines[id].entry;
        let names = unlisted.iter().map(|&variable| self.program.with_name(variable, entry));
        let fault = format!(
            "changes {}, which its contract does not list",
            schrodie_flow::in_words(names.collect())
        );

        let (last_clause, last) = contract.items.last()?;
        let added =
            Vec::from_iter(unlisted.iter().map(|&id| self.program.variables[id].to_string()))
                .join(", ");
        let lead = if *last_clause == Clause::Changes { "," } else { "; changes" };
        let first = contract.items.first()?;
        Some(
            self.broken(id, &fault)
                .at(self.span(culprit), remark)
                .at(
                    first.1.span.to(if first.1.span.file == last.span.file {
                        last.span
                    } else {
                        first.1.span
                    }),
                    "this is the contract",
                )
                .replace(
                    format!(
                        "use another variable, STASH and RETRIEVE it, or add `changes {added}`"
                    ),
                    last.span.at_end(),
                    format!("{lead} {added}"),
                ),
        )
    }

    /// The first statement of a routine that changes a variable, and how it does.
    fn changer(&self, id: RoutineId, variable: VariableId) -> Option<(StatementId, String)> {
        let flow = self.flow;
        let name = self.program.variables[variable];
        let changers = flow.routines[id].nodes.iter().filter_map(|&node| {
            let remark = match flow.nodes[node].point {
                Point::Run(at)
                    if self.has_use(at, variable, &[Use::Write, Use::Update, Use::Retrieve]) =>
                {
                    let what = if flow.library_call(self.program, at).is_some() {
                        "this call"
                    } else {
                        "this"
                    };
                    format!("{what} changes {name}")
                }
                Point::Call(_, callee)
                    if callee != id
                        && flow.variables.contains(
                            flow.routines[callee].summary.any_effect().changes,
                            variable,
                        ) =>
                {
                    format!("{} changes {name}", self.title(callee))
                }
                _ => return None,
            };
            Some((self.blamed(node)?, remark))
        });
        changers.min()
    }

    fn id_of(&self, listed: &Listed) -> Option<VariableId> {
        self.program.shared_variables.get(&listed.variable).copied()
    }

    fn unread_operand(&self, id: RoutineId, listed: &Listed) -> Option<Diagnostic> {
        let variables = &self.flow.variables;
        let summary = &self.flow.routines[id].summary;
        if let Some(operand) = self.id_of(listed) {
            // To store into an array is to use the size that the caller gave it. And a routine that
            // both takes and gives a variable may pass it through.
            let is_updated = variables
                .contains(summary.any_effect().changes & summary.any_effect().keeps, operand);
            let counts =
                listed.variable.kind.is_array() || self.promises(id, Clause::Gives, operand);
            if variables.contains(summary.reads, operand)
                || (is_updated && counts)
                || !self.flow.routines[id].is_complete
            {
                return None;
            }
        }
        let variable = listed.variable;
        Some(
            self.broken(id, &format!("takes {variable}, but never reads it"))
                .at(listed.span, "the value that a caller puts here is not used")
                .advise(format!("check which variable the routine reads, and that it does not set {variable} first")),
        )
    }

    fn unset_result(
        &self,
        id: RoutineId,
        listed: &Listed,
        changes: VariableSet,
    ) -> Option<Diagnostic> {
        let variable = listed.variable;
        let result = self.id_of(listed);
        let routine = &self.flow.routines[id];
        routine.exits.iter().find(|(exit, _)| exit.is_return())?;
        let Some(result) = result.filter(|&result| self.flow.variables.contains(changes, result))
        else {
            return Some(
                self.broken(id, &format!("gives {variable}, but never sets it"))
                    .at(listed.span, "every way of returning leaves this as it was")
                    .advise(format!("set {variable}, and do not RETRIEVE it afterwards")),
            );
        };
        // An array, or what the routine also takes, may be left as it is.
        if !variable.kind.is_scalar()
            || !self.flow.variables.is_exact(result)
            || self.promises(id, Clause::Takes, result)
        {
            return None;
        }
        let resume = self.blamed(self.return_without(id, result)?)?;
        Some(
            self.broken(id, &format!("gives {variable}, but can return without setting it"))
                .at(self.span(resume), format!("on some path to here, nothing sets {variable}"))
                .at(listed.span, "the contract promises it")
                .advise(format!(
                    "set {variable} on that path too, or list it under `takes` as well"
                )),
        )
    }

    /// The node from which a routine returns, on a path that does not set a variable.
    fn return_without(&self, id: RoutineId, variable: VariableId) -> Option<NodeId> {
        let flow = self.flow;
        if !flow.variables.contains(flow.routines[id].summary.any_effect().keeps, variable) {
            return None;
        }
        let mut seen = FxHashSet::default();
        let mut pending = vec![flow.routines[id].start];
        while let Some(node) = pending.pop() {
            let point = flow.nodes[node].point;
            if !seen.insert(node)
                || matches!(point, Point::Run(at) if self.has_use(at, variable, &[Use::Write]))
            {
                continue;
            }
            for edge in self.edges(node) {
                if let (Point::Call(_, callee), When::Left(exit, _)) = (point, edge.when) {
                    let effect = flow.routines[callee].summary.effect(exit).unwrap_or_default();
                    // A callee that breaks its own promise has its own warning.
                    if !flow.variables.contains(effect.keeps, variable)
                        || self.promises(callee, Clause::Gives, variable)
                            && !self.promises(callee, Clause::Takes, variable)
                    {
                        continue;
                    }
                }
                if matches!(flow.nodes[edge.to].point, Point::Leave(exit) if exit.is_return()) {
                    return Some(node);
                }
                pending.push(edge.to);
            }
        }
        None
    }
}
