//! Calls whose operands are not the ones that were set, or whose results are not the ones that are read.
//!
//! `.1` to `.4` are in use at every width all the time, and an operand is often used twice on
//! purpose. So each warning here needs some other sign of a mistake, such as a store that nothing reads.

use super::Paths;
use super::search::{Origin, Reader, Reads};
use schrodie_check::{StatementId, VariableId};
use schrodie_flow::{LibraryCall, NodeId, Point, RoutineId, Use, in_words};
use schrodie_syntax::notes::Clause;
use schrodie_syntax::{Diagnostic, Variable, VariableKind, Warning};
use std::collections::BTreeSet;
use std::iter;

/// How many nodes before or after a call are near it.
const NEARBY: usize = 16;
const PADDING: Variable = Variable { kind: VariableKind::Spot, number: 1 };

/// A call of the library, or of the program's own routine.
struct Call<'a> {
    node: NodeId,
    site: StatementId,
    title: String,
    library: Option<&'a LibraryCall>,
    routine: Option<RoutineId>,
    operands: Vec<VariableId>,
    results: Vec<VariableId>,
}

fn pads(call: &LibraryCall) -> bool {
    call.routine.is_some_and(|routine| matches!(routine.label, "PUTNUM" | "PUTINT"))
}

impl<'a> Paths<'a> {
    pub(super) fn misused_calls(&self, warnings: &mut Vec<Diagnostic>) {
        // A statement may have several nodes, and needs only one warning of each kind.
        let mut reported = BTreeSet::new();
        for call in self.trusted_nodes().filter_map(|id| self.call_at(id)) {
            let before = self.other_width(&call).or_else(|| self.left_over_padding(&call));
            let before = before.or_else(|| self.unset_operand(&call));
            let after = self.stale_result(&call).or_else(|| self.scratch_read(&call));
            for warning in before.into_iter().chain(after) {
                if reported.insert((warning.span(), warning.code.name())) {
                    warnings.push(warning);
                }
            }
        }
    }

    fn call_at(&self, node: NodeId) -> Option<Call<'a>> {
        let (program, flow) = (self.program, self.flow);
        match flow.nodes[node].point {
            Point::Run(site) if !program.is_bundled(site) => {
                let call = flow.library_call(program, site)?;
                let (operands, results) = (call.operands.clone(), call.results.clone());
                let title = call.label.to_string();
                Some(Call {
                    node,
                    site,
                    title,
                    library: Some(call),
                    routine: None,
                    operands,
                    results,
                })
            }
            Point::Call(entry, callee) if flow.routines[callee].doubt.is_none() => {
                let (operands, results) = match self.contract(callee) {
                    Some(_) => {
                        (self.listed(callee, Clause::Takes), self.listed(callee, Clause::Gives))
                    }
                    None => {
                        // Without a contract, only the library's numbers are taken for operands.
                        let reads = flow.variables.members(flow.routines[callee].summary.reads);
                        (
                            reads.filter(|&id| program.variables[id].number <= 2).collect(),
                            Vec::new(),
                        )
                    }
                };
                let (site, title) = (entry.site, self.title(callee));
                Some(Call {
                    node,
                    site,
                    title,
                    library: None,
                    routine: Some(callee),
                    operands,
                    results,
                })
            }
            _ => None,
        }
    }

    pub(super) fn listed(&self, routine: RoutineId, clause: Clause) -> Vec<VariableId> {
        let listed =
            self.contract(routine).into_iter().flat_map(|contract| contract.listed(clause));
        listed
            .filter_map(|listed| self.program.shared_variables.get(&listed.variable).copied())
            .collect()
    }

    /// Whether they are scalars that differ only in their width, and are never ignored or overloaded.
    fn are_namesakes(&self, a: VariableId, b: VariableId) -> bool {
        let [first, second] = [a, b].map(|id| self.program.variables[id]);
        let is_plain =
            |id| self.program.variables[id].kind.is_scalar() && self.flow.variables.is_exact(id);
        a != b && first.number == second.number && is_plain(a) && is_plain(b)
    }

    /// The scalars that the statements leading straight to a call assign, each with whether they also read it later.
    fn just_set(&self, call: &Call) -> Vec<(VariableId, bool)> {
        let only_way_in = |&id: &NodeId| {
            let mut ways = self.edges_into(id).map(|(from, _)| from);
            ways.next().filter(|_| ways.next().is_none())
        };
        let mut set = Vec::new();
        let mut read = Vec::new();
        for id in iter::successors(only_way_in(&call.node), only_way_in).take(NEARBY) {
            match self.flow.nodes[id].point {
                Point::Call(..) => break,
                Point::Run(statement)
                    if self.flow.library_call(self.program, statement).is_some() =>
                {
                    break;
                }
                Point::Run(statement) => {
                    let mut uses = Vec::new();
                    self.flow.uses(self.program, statement, &mut |id, how| uses.push((id, how)));
                    for (variable, how) in uses.into_iter().rev().take(NEARBY) {
                        match how {
                            Use::Write => set.push((variable, read.contains(&variable))),
                            Use::Retrieve => set.push((variable, true)),
                            _ => read.push(variable),
                        }
                    }
                }
                _ => {}
            }
        }
        set
    }

    /// An operand is not set, but its namesake has just been, and for nothing.
    fn other_width(&self, call: &Call) -> Option<Diagnostic> {
        let just_set = if call.operands.is_empty() { Vec::new() } else { self.just_set(call) };
        let is_set = |operand: VariableId| just_set.iter().any(|&(id, _)| id == operand);
        let mut unset = Vec::new();
        let mut wasted = Vec::new();
        for &operand in &call.operands {
            // (PUTNUM) and (1050) read one number at two widths.
            let mut alike =
                call.operands.iter().filter(|&&other| self.are_namesakes(operand, other));
            if is_set(operand) || alike.any(|&other| is_set(other)) {
                continue;
            }
            if let Some(&(other, false)) =
                just_set.iter().find(|(id, _)| self.are_namesakes(operand, *id))
                && !wasted.contains(&other)
                && !self.is_read_by(call, other)
                && self.reader(call.node, other, Reads::Possible) == Reader::Nothing
            {
                unset.push(operand);
                wasted.push(other);
            }
        }
        let verb = if unset.len() == 1 { "is" } else { "are" };
        let is_never_set =
            |&id: &VariableId| self.origins(call.node, id, |_| false) == [Origin::Start];
        let lack =
            if unset.iter().all(is_never_set) { "never set" } else { "left over from before" };
        let [unset, wasted] = [unset, wasted].map(|ids| self.list(&ids));
        (!unset.is_empty()).then(|| {
            let message = format!("{} reads {unset}, which {verb} {lack}", call.title);
            Diagnostic::warning(Warning::UnsetOperands, message)
                .at(self.span(call.site), format!("you set {wasted}"))
                .note("variables with the same number but different sigils are not related")
                .advise(format!("set {unset} instead, or call a routine of the other width"))
        })
    }

    fn is_read_by(&self, call: &Call, variable: VariableId) -> bool {
        let reads = call.routine.map(|routine| self.flow.routines[routine].summary.reads);
        call.operands.contains(&variable)
            || reads.is_some_and(|reads| self.flow.variables.contains(reads, variable))
    }

    pub(super) fn list(&self, variables: &[VariableId]) -> String {
        in_words(variables.iter().map(|&id| self.program.variables[id].to_string()).collect())
    }

    /// Nobody thinks of `PUTNUM` as having a second operand.
    fn left_over_padding(&self, call: &Call) -> Option<Diagnostic> {
        call.library.filter(|call| pads(call))?;
        let padding = *self.program.shared_variables.get(&PADDING)?;
        if !self.flow.variables.is_exact(padding) {
            return None;
        }
        let origins = self.origins(call.node, padding, |other| !pads(other));
        let (earlier, remark) = origins.into_iter().find_map(|origin| match origin {
            Origin::Operand(earlier) => Some((earlier, "this call's operand is still in .1")),
            Origin::Scratch(earlier) => Some((earlier, "this call changes .1")),
            _ => None,
        })?;
        let message =
            format!("{} pads to the width in .1, which is left over from another call", call.title);
        let warning = Diagnostic::warning(Warning::UnsetOperands, message)
            .at(self.span(call.site), "this may print many spaces before the number")
            .at(self.span(earlier), remark);
        let advice = "set .1 first, to 0 for no padding";
        let is_plain = self.program.statements[call.site].label.is_none();
        Some(
            match self.above(call.site).next().filter(|&above| {
                is_plain
                    && self.span(above).file == self.span(call.site).file
                    && self.program.statements[above].static_come_from.is_none()
            }) {
                Some(above) => self.add_after(warning, advice, above, "DO .1 <- #0"),
                None => warning.advise(advice),
            },
        )
    }

    /// A contract says that the caller sets an operand, and this one has not.
    fn unset_operand(&self, call: &Call) -> Option<Diagnostic> {
        let routine = call.routine.filter(|&routine| self.contract(routine).is_some())?;
        for &operand in call.operands.iter().filter(|&&id| self.flow.variables.is_exact(id)) {
            let origins = self.origins(call.node, operand, |_| false);
            let name = self.program.with_name(operand, self.flow.routines[routine].entry);
            let message = format!("{} takes {name}, which this caller has not set", call.title);
            let warning = Diagnostic::warning(Warning::MisusedRoutine, message);
            let advice = format!("set {} before the call", self.program.variables[operand]);
            for &origin in &origins {
                let at_call =
                    |remark| warning.clone().at(self.span(call.site), remark).advise(&advice);
                match origin {
                    Origin::Start if origins.len() == 1 => {
                        return Some(at_call("nothing has set it before this"));
                    }
                    Origin::Start => {
                        return Some(at_call("on some path, nothing has set it before this"));
                    }
                    Origin::Scratch(earlier) => {
                        let warning = at_call("it holds what another routine left there");
                        return Some(
                            warning.at(self.span(earlier), "this call uses it as scratch"),
                        );
                    }
                    _ => {}
                }
            }
        }
        None
    }

    /// A result is never read, and its namesake is read straight after the call.
    fn stale_result(&self, call: &Call) -> Option<Diagnostic> {
        let is_unread = |result| self.reader(call.node, result, Reads::Possible) == Reader::Nothing;
        let only_way_on = |&id: &NodeId| {
            let mut ways = self.edges(id).map(|edge| edge.to);
            let is_call = matches!(self.flow.nodes[id].point, Point::Call(..)) && id != call.node;
            ways.next().filter(|_| ways.next().is_none() && !is_call)
        };
        let mut written = call.results.clone();
        for id in iter::successors(only_way_on(&call.node), only_way_on).take(NEARBY) {
            let Point::Run(statement) = self.flow.nodes[id].point else { continue };
            let mut uses = Vec::new();
            self.flow.uses(self.program, statement, &mut |id, how| uses.push((id, how)));
            for (stale, how) in uses.into_iter().take(NEARBY) {
                if matches!(how, Use::Write | Use::Retrieve) {
                    written.push(stale);
                } else if how == Use::Read
                    && !written.contains(&stale)
                    && let Some(&result) =
                        call.results.iter().find(|&&id| self.are_namesakes(id, stale))
                    && is_unread(result)
                    && (call.results.iter().all(|&id| is_unread(id))
                        || !self.is_own_variable(call, stale))
                {
                    let [result, stale] = [result, stale].map(|id| self.program.variables[id]);
                    let message = format!("{} gives {result}, but this reads {stale}", call.title);
                    return Some(
                        Diagnostic::warning(Warning::StaleResult, message)
                            .at(
                                self.span(self.blamed(id)?),
                                format!("{stale} still has its value from before the call"),
                            )
                            .at(
                                self.span(call.site),
                                format!("nothing reads the {result} that this gives"),
                            )
                            .advise(format!(
                                "read {result} instead, or call a routine of the other width"
                            )),
                    );
                }
            }
            if self.flow.library_call(self.program, statement).is_some() {
                break;
            }
        }
        None
    }

    /// Whether the program has assigned it, so that reading it is no surprise. A second result,
    /// such as a flag, is often not wanted.
    fn is_own_variable(&self, call: &Call, variable: VariableId) -> bool {
        let origins = self.origins(call.node, variable, |_| false);
        origins.iter().any(|origin| matches!(origin, Origin::Set(_) | Origin::Unknown))
    }

    /// A contract says that a variable is scratch, and the caller reads it afterwards.
    fn scratch_read(&self, call: &Call) -> Option<Diagnostic> {
        let routine = call.routine?;
        for scratch in self.listed(routine, Clause::Changes) {
            if self.flow.variables.is_exact(scratch)
                && !call.results.contains(&scratch)
                && let Reader::Statement(reader) = self.reader(call.node, scratch, Reads::Plain)
            {
                let name = self.program.with_name(scratch, reader);
                let variable = self.program.variables[scratch];
                let message = format!("this reads {name}, which {} has changed", call.title);
                return Some(
                    Diagnostic::warning(Warning::MisusedRoutine, message)
                        .at(self.span(reader), format!("{variable} holds whatever the routine left there"))
                        .at(self.span(call.site), format!("its contract says `changes {variable}`"))
                        .advise(format!("set {variable} again, or STASH it before the call and RETRIEVE it after")),
                );
            }
        }
        None
    }
}
