//! Mistakes that strand code: it has no label, and the statement before it never lets control through.
//!
//! Each shape here is also an idiom. Only the unreachable code shows that the author expected something
//! else.

use super::Flow;
use schrodie_check::{Control, Data, ExprKind, Op, Part, Program, StatementId, VariableId};
use schrodie_runtime::printable;
use schrodie_syntax::{Diagnostic, Warning};
use schrodie_syslib::Ending;
use std::iter;

/// How many statements to read from a `NEXT`, or past comments.
const MAX_RUN: usize = 64;

impl Flow<'_> {
    /// This statement, and those after it in its unit.
    pub(super) fn onward(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        iter::successors(Some(id), |&id| self.program.successor(id))
    }

    fn op(&self, id: StatementId) -> &Op {
        &self.program.statements[id].op
    }

    fn always_runs(&self, id: StatementId) -> bool {
        self.abstentions.always_runs(self.program, id)
    }

    fn is_comment(&self, id: StatementId) -> bool {
        self.program.statements[id].starts_abstained
            && matches!(self.op(id), Op::Control(Control::Unparsable(_)))
    }

    /// The first code from `start` on, if control can get there only by falling through `start`.
    /// Prose and `GIVE UP` do not count, since they are often put where control should never come.
    fn unlabelled_code(&self, start: StatementId) -> Option<StatementId> {
        let is_unlabelled = |&id: &StatementId| self.program.statements[id].label.is_none();
        let mut run = self.onward(start).take(MAX_RUN).take_while(is_unlabelled);
        run.find(|&id| !self.is_comment(id)).filter(|&id| {
            !matches!(
                self.op(id),
                Op::Control(Control::Unparsable(_) | Control::GiveUp | Control::ComeFrom { .. })
            )
        })
    }

    /// The code in the same file that runs only if `id` finishes, and was never seen to.
    pub(super) fn unreachable_after(&self, id: StatementId) -> Option<StatementId> {
        let code = self.unlabelled_code(self.program.successor(id)?)?;
        let is_unreachable = self.always_runs(id)
            && self.program.statements[id].static_come_from.is_none()
            && self.span(code).file == self.span(id).file
            && !self.reaches(code);
        is_unreachable.then_some(code)
    }

    pub(super) fn double_resumes(&self) -> impl Iterator<Item = Diagnostic> {
        self.trampolines.iter().filter_map(|(&resume, &next)| {
            let unreachable = self.unreachable_after(resume)?;
            if self.may_be_zero.contains(&resume) || !self.falls_unchanged(next, resume) {
                return None;
            }
            let message = "control falls into a trampoline's RESUME a second time";
            Some(
                Diagnostic::warning(Warning::TrampolineFallsThrough, message)
                    .at(self.span(resume), "this runs again with the same count")
                    .at(self.span(next), "a count of 1 returns here, and runs on into the RESUME")
                    .at(self.span(unreachable), "this is never reached")
                    .note("the second RESUME returns to the NEXT before, so both branches run")
                    .advise(
                        "end the first branch with a RESUME of its own, or move the trampoline",
                    ),
            )
        })
    }

    /// Whether control runs straight from a return to `next` into `resume`, and leaves its count be.
    fn falls_unchanged(&self, next: StatementId, resume: StatementId) -> bool {
        let mut read: Vec<VariableId> = Vec::new();
        self.op(resume).walk(&mut |part| {
            if let Part::Expr(expr) = part
                && let ExprKind::Scalar(variable) | ExprKind::Element(variable, _) = expr.kind
            {
                read.push(variable);
            }
        });
        let is_harmless = |id| match self.op(id) {
            Op::Control(Control::Next(_)) => self.returned_to.contains(&id),
            Op::Control(_) => self.is_comment(id),
            Op::Data(Data::Retrieve(variables)) => !variables.iter().any(|v| read.contains(v)),
            op => {
                let mut stores = false;
                op.walk(&mut |part| {
                    stores |= matches!(part, Part::Place(place) if read.contains(&place.variable));
                });
                !stores
            }
        };
        let passes = |id| self.program.statements[id].static_come_from.is_none() && is_harmless(id);
        self.onward(next).take(MAX_RUN).find(|&id| id == resume || !passes(id)) == Some(resume)
    }

    pub(super) fn forgotten_returns(&self) -> impl Iterator<Item = Diagnostic> {
        self.skipped_returns.iter().filter_map(|(&next, &(forget, resume))| {
            let unreachable = self.unreachable_after(next)?;
            // Skipping a `RESUME` by making it early is a tail call.
            let is_tail_call = matches!(self.op(unreachable), Op::Control(Control::Resume { .. }));
            if is_tail_call || !self.lands_on(next, forget) {
                return None;
            }
            Some(
                Diagnostic::warning(Warning::ForgottenReturn, "this FORGET drops a return")
                    .at(self.span(forget), "the first time, this removes the caller's entry")
                    .at(self.span(next), "so nothing returns to this NEXT, or runs what follows it")
                    .at(self.span(resume), "this skips the caller, and returns further out")
                    .advise("remove the FORGET, and loop with COME FROM, which adds no entry"),
            )
        })
    }

    /// Whether `next` always leads to `forget`, with no test on the way.
    fn lands_on(&self, next: StatementId, forget: StatementId) -> bool {
        let &Op::Control(Control::Next(callee)) = self.op(next) else { return false };
        let passes = |id| {
            self.program.statements[id].static_come_from.is_none()
                && match self.op(id) {
                    Op::Control(Control::Next(callee)) => {
                        let routine = self.program.routines.get(callee);
                        routine.is_some_and(|routine| routine.ending == Ending::Returns)
                    }
                    Op::Control(_) => self.is_comment(id),
                    Op::Data(_) => true,
                }
        };
        self.always_runs(forget)
            && matches!(self.op(forget), Op::Control(Control::Forget(n)) if n.as_constant().is_some())
            && self.onward(callee).take(MAX_RUN).find(|&id| !passes(id)) == Some(forget)
    }

    /// Files that start with code to be fallen into, listed after one that control never leaves.
    pub(super) fn file_order(&self) -> Option<Diagnostic> {
        let program = self.program;
        let mut tops: Vec<StatementId> = program.units[Program::MAIN_UNIT].statements().collect();
        tops.dedup_by_key(|&mut id| self.span(id).file);
        let code_at = |top: StatementId| {
            self.unlabelled_code(top).filter(|&code| self.span(code).file == self.span(top).file)
        };
        let is_missed = |top| code_at(top).is_some() && !self.reaches(top);
        let first = (1..tops.len()).find(|&at| {
            is_missed(tops[at]) && (!self.has_dropped_paths || self.is_walled_off(tops[at]))
        })?;
        let is_entered = |&&top: &&StatementId| self.is_fallen_into(top);
        let last_entered = *tops[..first].iter().rfind(is_entered).unwrap_or(&tops[0]);

        let name = |top| printable(program.sources[self.span(top).file].name());
        let missed = tops[first..].iter().copied().take_while(|&top| is_missed(top));
        let missed: Vec<String> = missed.map(name).collect();
        Some(
            Diagnostic::warning(Warning::FileOrder, "control never reaches the top of this file")
                .at(self.span(code_at(tops[first])?), "this has no label, so it never runs")
                .note("a program starts in its first file, and runs through the files in order")
                .advise(format!("list {} before {}", missed.join(", "), name(last_entered))),
        )
    }

    fn is_fallen_into(&self, id: StatementId) -> bool {
        self.reaches(id) && !self.is_walled_off(id)
    }

    /// Whether the code before `id` cannot let control through, on any path.
    fn is_walled_off(&self, id: StatementId) -> bool {
        let earlier = (0..id.as_u32()).rev().take(MAX_RUN).map(StatementId::from_u32);
        let is_code =
            |&id: &StatementId| !self.is_comment(id) || self.program.statements[id].label.is_some();
        let Some(last) = earlier.into_iter().find(is_code) else { return false };
        if let Some(come_from) = self.program.statements[last].static_come_from {
            let jumps =
                matches!(self.op(come_from), Op::Control(Control::ComeFrom { pushes: false, .. }));
            return jumps && self.always_runs(come_from);
        }
        self.always_runs(last)
            && match self.op(last) {
                Op::Control(Control::GiveUp) => true,
                Op::Control(Control::Resume { count, strict }) => {
                    *strict || count.as_constant().is_some_and(|count| count > 0)
                }
                _ => false,
            }
    }
}
