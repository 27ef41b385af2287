//! Code that runs on into a routine, for want of a `RESUME` or a `GIVE UP`.

use super::Paths;
use schrodie_check::{Control, Data, Op, StatementId, UnitKind};
use schrodie_flow::{NodeId, Point, RoutineId, When};
use schrodie_syntax::{Diagnostic, Warning};
use std::collections::BTreeSet;

impl Paths<'_> {
    /// Returns whether the main program is one that does.
    pub(super) fn runs_into_routines(&self, warnings: &mut Vec<Diagnostic>) -> bool {
        let flow = self.flow;
        let mut main_runs_on = false;
        let mut reported = BTreeSet::new();
        for id in self.trusted_nodes() {
            let Some((entered, last)) = self.runs_into(id) else { continue };
            let runner = flow.nodes[id].routine;
            let is_main = Some(runner) == flow.main;
            // Whatever has run on into the routine above is that routine's mistake, or none.
            if self.program.statements[last].routine != Some(runner)
                || self.is_dead(runner)
                || (!is_main && !self.are_separate(runner, entered, last))
                || !reported.insert(entered)
            {
                continue;
            }
            main_runs_on |= is_main;
            let [own, other] = [runner, entered].map(|routine| self.title(routine));
            let ending = if is_main { "DO GIVE UP" } else { "DO RESUME #1" };
            let message = format!("{own} runs on into the routine {other}");
            let warning = Diagnostic::warning(Warning::FallsIntoRoutine, message)
                .at(self.span(last), "control goes on after this")
                .at(self.span(flow.routines[entered].entry), "and this is called from elsewhere");
            let has_label = self.program.statements[last].label.is_some();
            warnings.push(
                if has_label && !flow.is_named(last) && last != flow.routines[runner].entry {
                    warning.advise(format!(
                        "end {own} with `{ending}`, or if this ends a loop, COME FROM its label"
                    ))
                } else {
                    self.add_after(warning, &format!("end {own} with `{ending}`"), last, ending)
                },
            );
        }
        main_runs_on
    }

    /// Old programs keep code that they no longer use, and that ends anyhow.
    fn is_dead(&self, routine: RoutineId) -> bool {
        let unit = self.program.unit_of(self.flow.routines[routine].entry);
        let is_in_program = self.program.has_start() && unit.kind == UnitKind::Program;
        is_in_program && !self.live.contains(routine) && self.contract(routine).is_none()
    }

    /// The routine that starts at a node of another, and the last code above it, if control falls through.
    fn runs_into(&self, id: NodeId) -> Option<(RoutineId, StatementId)> {
        let flow = self.flow;
        let node = &flow.nodes[id];
        let (Point::Guard(entry) | Point::Run(entry)) = node.point else { return None };
        let entered = flow.routine_at(entry).filter(|&entered| entered != node.routine)?;
        let routine = &flow.routines[entered];
        let is_called = routine.callers.iter().any(|&call| flow.nodes[call].is_likely);
        // A loop that leaks its entries has a warning of its own.
        let returns = routine
            .exits
            .iter()
            .any(|&(exit, leave)| exit.is_return() && flow.nodes[leave].is_likely);
        let falls = self.edges_into(id).any(|(from, edge)| match flow.nodes[from].point {
            Point::Run(other) if matches!(self.op(other), Op::Control(Control::TryAgain)) => false,
            _ => !matches!(edge.when, When::Taken(_)),
        });
        let is_top = flow.nodes[routine.start].point == node.point;
        let is_declared = self.contract(entered).is_some();
        let has_no_entry_open =
            flow.open_entries(id).next().is_none() || Some(node.routine) != flow.main;
        if !((is_called || is_declared) && returns && falls && is_top && has_no_entry_open) {
            return None;
        }
        let is_own = |&above: &StatementId| above >= flow.routines[node.routine].entry;
        let last = self.above(entry).take_while(is_own).find(|&above| !self.is_comment(above))?;
        Some((entered, last))
    }

    /// Old programs give a routine a second way in, at its top or in its middle. So there must be
    /// some sign that these are two: how they are laid out, or that one caller calls them in turn.
    fn are_separate(&self, runner: RoutineId, entered: RoutineId, last: StatementId) -> bool {
        let flow = self.flow;
        let entry = flow.routines[entered].entry;
        let has_gap = |above, below| {
            let (above, below) = (self.span(above), self.span(below));
            let file = &self.program.sources[below.file];
            above.file != below.file
                || file.line_index(below.start) > file.line_index(above.end) + 1
        };
        let is_set_apart = has_gap(last, entry)
            || self.is_comment(entry)
            || self.program.statements[entry].label.is_some_and(|label| label.name().is_some());
        let has_only_stores = || {
            let mut own = self.above(entry).take_while(|&id| id >= flow.routines[runner].entry);
            own.all(|id| matches!(self.op(id), Op::Data(Data::Assign(_) | Data::Dimension(..))))
        };
        let callers =
            |id: RoutineId| flow.routines[id].callers.iter().map(|&call| flow.nodes[call].routine);
        let shares_caller = || {
            let own: BTreeSet<RoutineId> = callers(runner).collect();
            callers(entered).all(|caller| own.contains(&caller))
        };
        // A program that puts a gap above its routines has shown, by none, that this is the same one.
        let top = flow.routines[runner].entry;
        let has_gaps = self.above(top).next().is_some_and(|before| has_gap(before, top));
        let is_switch = self.program.statements[entry].starts_abstained && !self.is_comment(entry);
        !self.only_prepares(runner, entered)
            && !is_switch
            && (is_set_apart || (!has_gaps && shares_caller() && !has_only_stores()))
    }

    /// Whether all that a routine does above `entered` is to get ready for it. That is a second
    /// way in, as a routine with a default operand has.
    fn only_prepares(&self, routine: RoutineId, entered: RoutineId) -> bool {
        let flow = self.flow;
        let (start, entry) = (flow.routines[routine].entry, flow.routines[entered].entry);
        let reads = flow.routines[entered].summary.reads;
        let prepares = |id: StatementId| match self.op(id) {
            Op::Control(Control::Abstain(..) | Control::Reinstate(_)) => true,
            Op::Data(Data::Stash(_) | Data::Ignore(_) | Data::Remember(_)) => true,
            Op::Data(Data::Assign(stores)) => stores.iter().all(|(_, place)| {
                place.subscripts.is_empty() && flow.variables.contains(reads, place.variable)
            }),
            _ => self.is_comment(id),
        };
        self.contract(routine).is_none()
            && self.above(entry).take_while(|&id| id >= start).all(prepares)
    }
}
