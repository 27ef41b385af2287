//! `RESUME`s whose counts are all wrong, loops that leak entries, and the end of the program.

use super::Paths;
use cranelift_entity::EntitySet;
use schrodie_check::{Control, Op, StatementId};
use schrodie_flow::{Count, NodeId, Point, When};
use schrodie_syntax::{Diagnostic, Warning};
use std::collections::{BTreeMap, BTreeSet};

/// What is wrong with a `RESUME`.
struct Complaint {
    message: &'static str,
    cause: String,
}

impl Paths<'_> {
    /// A `RESUME` is at fault if it is wrong on every path, or on one that every run takes. The
    /// latter needs no second warning if the main program has one for running on into a routine.
    pub(super) fn bad_resumes(&self, main_runs_on: bool, warnings: &mut Vec<Diagnostic>) {
        let mut on_every_path: BTreeMap<StatementId, Option<Complaint>> = BTreeMap::new();
        let mut certain = None;
        for (id, node) in self.flow.nodes.iter().filter(|(_, node)| node.is_likely) {
            if let Point::Run(statement) = node.point
                && let Op::Control(Control::Resume { strict, .. }) = *self.op(statement)
                && let Some(blamed) = self.blamed(id)
            {
                let complaint = self.complaint(id, strict);
                if complaint.is_none() {
                    on_every_path.insert(blamed, None);
                } else if self.certain.contains(id) && self.flow.always_fails(id) && !main_runs_on {
                    certain = Some((blamed, complaint));
                } else {
                    on_every_path.entry(blamed).or_insert(complaint);
                }
            }
        }
        on_every_path.extend(certain);
        for (id, complaint) in on_every_path {
            if let Some(Complaint { message, cause }) = complaint {
                warnings.push(
                    Diagnostic::warning(Warning::BadResume, message)
                        .at(self.span(id), cause)
                        .advise(
                            "RESUME a count from 1 up to the number of NEXTs that are still open",
                        ),
                );
            }
        }
    }

    /// `None` if some count of this `RESUME` may be right.
    fn complaint(&self, id: NodeId, strict: bool) -> Option<Complaint> {
        let node = &self.flow.nodes[id];
        let own_entries = self.flow.open_entries(id).count();
        let depth =
            self.flow.routines[node.routine].max_depth.map(|depth| (depth + own_entries) as u64);
        let mut counts = Vec::new();
        for edge in &node.edges {
            let When::Counted(Count::Exactly(count)) = edge.when else { return None };
            counts.push(count);
        }
        let is_wrong = |&count: &u64| count == 0 || depth.is_some_and(|depth| count > depth);
        if !self.is_trusted(id) || counts.is_empty() || !counts.iter().all(is_wrong) {
            return None;
        }
        const FAILS: &str = "this RESUME is bound to fail";
        let listed = Vec::from_iter(counts.iter().map(u64::to_string)).join(" or ");
        let (message, cause) = match depth.filter(|_| counts != [0]) {
            None if strict => (FAILS, "its count is 0, which is E621".into()),
            None => ("this RESUME does nothing", "its count is always 0".into()),
            Some(depth) => {
                let at_most = if Some(node.routine) == self.flow.main { "" } else { "at most " };
                let cause =
                    format!("its count is {listed} when the NEXT stack holds {at_most}{depth}");
                if strict || (depth == 0 && !counts.contains(&0)) {
                    (FAILS, format!("{cause}, which is E632"))
                } else if depth == 0 {
                    (
                        "this RESUME has nothing to return to",
                        format!("{cause}, and above 0 that is E632"),
                    )
                } else {
                    let message = "this RESUME asks for more entries than there can be";
                    (message, format!("{cause}, so it returns from every open call"))
                }
            }
        };
        Some(Complaint { message, cause })
    }

    pub(super) fn leaks_and_ends(&self, warnings: &mut Vec<Diagnostic>) {
        let flow = self.flow;
        let mut recursive = BTreeSet::new();
        let mut returned_to = EntitySet::new();
        for call in flow.recursive_calls().into_iter().filter(|&call| self.is_trusted(call)) {
            if let Point::Call(entry, callee) = flow.nodes[call].point {
                recursive.insert(entry.site);
                if flow.returns_to(call) || !flow.routines[callee].is_complete {
                    returned_to.insert(entry.site);
                }
            }
        }
        let mut ends = BTreeSet::new();
        for node in self.trusted_nodes().map(|id| &flow.nodes[id]) {
            if let Point::FallOff(last) = node.point
                && self.live.contains(node.routine)
            {
                ends.insert(last);
            }
        }
        // Entries that are returned to later are recursion, unless there is nothing to return to.
        for next in
            recursive.into_iter().filter(|&id| !returned_to.contains(id) || self.is_last(id))
        {
            ends.remove(&next);
            warnings.push(
                Diagnostic::warning(Warning::LeakingLoop, "this loop leaks NEXT entries")
                    .at(self.span(next), "each time round, this adds an entry that nothing removes")
                    .note(format!("the program stops with E123 at {} entries", self.program.next_limit))
                    .advise(
                        "remove this NEXT, label the loop's last statement, and COME FROM that label at \
                         the loop's top",
                    ),
            );
        }
        for last in ends {
            let warning = Diagnostic::warning(Warning::RunsOffEnd, "control runs off the end")
                .at(self.span(last), "after this statement the program stops with E633");
            let ending = match self.program.statements[last].routine == self.flow.main {
                true => "DO GIVE UP",
                false => "DO RESUME #1",
            };
            warnings.push(self.add_after(warning, &format!("end with `{ending}`"), last, ending));
        }
    }

    /// Whether only comments follow, or the routines of another file.
    fn is_last(&self, id: StatementId) -> bool {
        let statements = &self.program.statements;
        let is_remark = |other: StatementId| {
            matches!(self.op(other), Op::Control(Control::Unparsable(_)))
                && statements[other].label.is_none()
        };
        statements[id].static_come_from.is_none()
            && self.program.onward(id).skip(1).find(|&other| !is_remark(other)).is_none_or(
                |other| {
                    self.span(other).file != self.span(id).file && statements[other].label.is_some()
                },
            )
    }
}
