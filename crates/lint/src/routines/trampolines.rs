//! A trampoline that is fallen into, and a `FORGET` that drops a return.
//!
//! Each shape here is also an idiom. Only the code round it shows that the author expected something else.

use super::{MAX_RUN, Paths};
use rustc_hash::FxHashSet;
use schrodie_check::{Control, Op, StatementId};
use schrodie_flow::{Count, NodeId, Point, Use, When};
use schrodie_syntax::{Diagnostic, Warning};
use std::collections::BTreeSet;

/// How far to look for the `RESUME` that follows a `FORGET`.
const MAX_NODES: usize = 400;

impl Paths<'_> {
    /// The code in the same file that runs only if `id` finishes, and never does.
    fn unreachable_after(&self, id: StatementId) -> Option<StatementId> {
        let code = self.unlabelled_code(self.program.successor(id)?)?;
        let is_unreachable = self.always_runs(id)
            && self.program.statements[id].static_come_from.is_none()
            && self.span(code).file == self.span(id).file
            && !self.in_some_routine.contains(code);
        is_unreachable.then_some(code)
    }

    pub(super) fn double_resumes(&self, warnings: &mut Vec<Diagnostic>) {
        let mut reported = BTreeSet::new();
        for id in self.trusted_nodes() {
            let Point::Run(resume) = self.flow.nodes[id].point else { continue };
            let mut entries = self.flow.open_entries(id).map(|entry| entry.site);
            let (Some(next), outer) = (entries.next(), entries.next()) else { continue };
            let has_count = |count| {
                self.edges(id).any(|edge| edge.when == When::Counted(Count::Exactly(count)))
            };
            let is_trampoline = self.is_resume(resume)
                && matches!(self.op(next), &Op::Control(Control::Next(to)) if to == resume)
                && has_count(1)
                && has_count(2)
                && !has_count(0);
            if !is_trampoline || !self.falls_unchanged(next, resume) {
                continue;
            }
            // If the other branch does nothing, running both is an `if` with no `else`.
            let other_branch =
                outer.and_then(|outer| self.unlabelled_code(self.program.successor(outer)?));
            let other_branch = other_branch.filter(|&code| self.is_work(code));
            let evidence = match self.unreachable_after(resume) {
                Some(code) => Some((code, "this is never reached")),
                None => other_branch.map(|code| (code, "so this runs whatever the count is")),
            };
            if let Some((code, remark)) = evidence
                && reported.insert(resume)
            {
                let message = "control falls into a trampoline's RESUME a second time";
                warnings.push(
                    Diagnostic::warning(Warning::TrampolineFallsThrough, message)
                        .at(self.span(resume), "this runs again with the same count")
                        .at(
                            self.span(next),
                            "a count of 1 returns here, and runs on into the RESUME",
                        )
                        .at(self.span(code), remark)
                        .note("the second RESUME returns to the NEXT before, so both branches run")
                        .advise(
                            "end the first branch with a RESUME of its own, or move the trampoline",
                        ),
                );
            }
        }
    }

    fn is_work(&self, id: StatementId) -> bool {
        matches!(self.op(id), Op::Data(_) | Op::Control(Control::Next(_)))
    }

    /// Whether control runs straight from a return to `next` into `resume`, and leaves its count be.
    fn falls_unchanged(&self, next: StatementId, resume: StatementId) -> bool {
        let flow = self.flow;
        let read = self.op(resume).variables();
        let is_harmless = |id| match self.op(id) {
            &Op::Control(Control::Next(callee)) if let Some(routine) = flow.routine_at(callee) => {
                let effects = &flow.routines[routine].summary.effects;
                let keeps_count =
                    |changes| read.iter().all(|&v| !flow.variables.contains(changes, v));
                effects.iter().any(|(exit, effect)| exit.is_return() && keeps_count(effect.changes))
            }
            Op::Control(_) if flow.library_call(self.program, id).is_none() => self.is_comment(id),
            _ => !read
                .iter()
                .any(|&v| self.has_use(id, v, &[Use::Write, Use::Update, Use::Retrieve])),
        };
        let passes = |id| self.program.statements[id].static_come_from.is_none() && is_harmless(id);
        let mut after = self.program.onward(next).skip(1).take(MAX_RUN);
        self.program.statements[next].static_come_from.is_none()
            && after.find(|&id| id == resume || !passes(id)) == Some(resume)
    }

    pub(super) fn forgotten_returns(&self, warnings: &mut Vec<Diagnostic>) {
        let mut reported = BTreeSet::new();
        for id in self.trusted_nodes() {
            if let Point::Run(next) = self.flow.nodes[id].point
                && let Some(forget) = self.forget_after(next)
                && let Some(unreachable) = self.unreachable_after(next)
                // Skipping a `RESUME` by making it early is a tail call.
                && !self.is_resume(unreachable)
                && let Some(resume) = self.return_past(id)
                && reported.insert(next)
            {
                warnings.push(
                    Diagnostic::warning(Warning::ForgottenReturn, "this FORGET drops a return")
                        .at(self.span(forget), "the first time, this removes the caller's entry")
                        .at(
                            self.span(next),
                            "so nothing returns to this NEXT, or runs what follows it",
                        )
                        .at(self.span(resume), "this skips the caller, and returns further out")
                        .advise("remove the FORGET, and loop with COME FROM, which adds no entry"),
                );
            }
        }
    }

    /// The `FORGET #1` that `next` always leads to, with no test on the way.
    fn forget_after(&self, next: StatementId) -> Option<StatementId> {
        let &Op::Control(Control::Next(callee)) = self.op(next) else { return None };
        let passes = |id| {
            let is_plain = matches!(self.op(id), Op::Data(_))
                || self.is_comment(id)
                || self.flow.library_call(self.program, id).is_some();
            is_plain && self.program.statements[id].static_come_from.is_none()
        };
        let forget = self.program.onward(callee).take(MAX_RUN).find(|&id| !passes(id))?;
        let drops_one = matches!(self.op(forget), Op::Control(Control::Forget(n)) if n.as_constant() == Some(1));
        (drops_one && self.always_runs(forget)).then_some(forget)
    }

    /// A `RESUME` after a jump that pops an entry from before the jump, or would if there were one.
    fn return_past(&self, jump: NodeId) -> Option<StatementId> {
        let depth = self.flow.open_entries(jump).count() as u64;
        let mut seen = FxHashSet::from_iter([jump]);
        let mut pending = vec![jump];
        while let Some(id) = pending.pop().filter(|_| seen.len() < MAX_NODES) {
            let open = self.flow.open_entries(id).count() as u64;
            let is_resume =
                matches!(self.flow.nodes[id].point, Point::Run(at) if self.is_resume(at));
            for edge in self.edges(id) {
                if is_resume
                    && matches!(edge.when, When::Counted(Count::Exactly(count)) if count > open.saturating_sub(depth))
                    && self.flow.nodes[edge.to].point != Point::BadResume
                {
                    return self.blamed(id);
                }
                pending.extend(seen.insert(edge.to).then_some(edge.to));
            }
        }
        None
    }
}
