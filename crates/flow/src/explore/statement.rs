//! Whether a statement runs, what it does to what is known, and where it sends control.

use super::{Explorer, Path};
use crate::known::Known;
use crate::survey::Abstention;
use crate::uses::Use;
use crate::values::{Scalar, Values};
use crate::{Doubt, Entry, LibraryCall, Point, Pop, When};
use schrodie_check::{Control, Data, Expr, Op, Program, StatementId, Target, Toggle};
use schrodie_syslib::Formula;

/// Whether something happens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Chance {
    Never,
    /// It cannot be ruled out.
    Guess,
    Likely,
}

impl Explorer<'_> {
    /// The point at which control arrives at a statement.
    pub(super) fn first_point(&self, id: StatementId) -> Point {
        let statement = &self.program.statements[id];
        let may_be_skipped = statement.starts_abstained
            || self.survey.abstentions[id] != Abstention::Fixed
            || statement.chance.is_some()
            || statement.thorn.is_some()
            || statement.maybe;
        // The guard of a `COME FROM` is tested when its target finishes.
        let is_come_from = matches!(statement.op, Op::Control(Control::ComeFrom { .. }));
        if may_be_skipped && !is_come_from { Point::Guard(id) } else { Point::Run(id) }
    }

    /// The chance that a statement runs, and the chance that it is skipped.
    pub(super) fn runs_or_skips(&self, known: &Known, id: StatementId) -> (Chance, Chance) {
        let statement = &self.program.statements[id];
        let as_it_starts = |other| match statement.starts_abstained {
            true => (other, Chance::Likely),
            false => (Chance::Likely, other),
        };
        let (runs, skips) = match self.survey.abstentions[id] {
            Abstention::Fixed => as_it_starts(Chance::Never),
            Abstention::Followed if !known.has_lost_abstentions() => {
                let keeper = self.survey.shared_counts.get(&id).unwrap_or(&id);
                let counts = known.abstention(self.program, *keeper);
                let allows = |test: fn(u64) -> bool| match counts {
                    Some(counts) if !counts.iter().any(test) => Chance::Never,
                    _ => Chance::Likely,
                };
                (allows(|count| count == 0), allows(|count| count > 0))
            }
            _ => as_it_starts(Chance::Guess),
        };
        if statement.maybe {
            // A `GO BACK` comes back to do the opposite.
            (Chance::Likely, Chance::Likely)
        } else if statement.chance.is_some() || statement.thorn.is_some() {
            (runs, Chance::Likely)
        } else {
            (runs, skips)
        }
    }

    pub(super) fn guard(&mut self, path: Path, id: StatementId) {
        if self.program.statements[id].maybe {
            self.doubt(path.routine, Doubt::Threads);
        }
        let (runs, skips) = self.runs_or_skips(&path.known, id);
        if skips != Chance::Never {
            let mut path = path.branch(When::Skipped, skips == Chance::Guess);
            self.toggle(&mut path, id);
            self.finish(path, id);
        }
        if runs != Chance::Never {
            self.go_to(path.branch(When::Otherwise, runs == Chance::Guess), Point::Run(id));
        }
    }

    pub(super) fn toggle(&self, path: &mut Path, id: StatementId) {
        match self.program.statements[id].toggle {
            Some(Toggle::Abstain) => self.abstain(path, id, |counts| map(counts, |n| n.max(1))),
            Some(Toggle::Reinstate) => self.abstain(path, id, |_| Some(Values::one(0))),
            None => {}
        }
    }

    fn abstain(
        &self,
        path: &mut Path,
        id: StatementId,
        change: impl FnOnce(Option<Values>) -> Option<Values>,
    ) {
        if self.survey.abstentions[id] == Abstention::Followed {
            let counts = change(path.known.abstention(self.program, id));
            path.known_mut().set_abstention(self.program, id, counts);
        }
    }

    /// The statements under which the counts are kept that the one at `id` changes.
    fn counts_of(&self, id: StatementId, target: &Target) -> Vec<StatementId> {
        match target {
            Target::Statement(single) => vec![*single],
            Target::Gerunds(gerunds) => {
                let unit = self.program.statements[id].unit;
                let followed =
                    gerunds.iter().filter_map(|&it| self.survey.gerund_counts.get(&(unit, it)));
                followed.flatten().copied().collect()
            }
        }
    }

    /// A test keeps both its outcomes, even where its operands are known. Those may be only what
    /// this program happens to pass, and the author has written both branches.
    pub(super) fn values(&self, known: &Known, expr: &Expr) -> Option<Values> {
        let survey = self.survey;
        let scalar = |id| match known.scalar(id).or_else(|| survey.ever_held.get(&id).copied()) {
            _ if survey.overloaded.contains(id) => Scalar::Volatile,
            Some(values) => Scalar::Among(values),
            None => Scalar::Unknown,
        };
        survey.as_test(expr).or_else(|| Values::of(expr, &scalar))
    }

    pub(super) fn run(&mut self, mut path: Path, id: StatementId) {
        let program = self.program;
        let statement = &program.statements[id];
        if statement.is_part {
            self.doubt(path.routine, Doubt::Threads);
        }
        self.do_stores(&mut path, id);
        match &statement.op {
            Op::Control(Control::Abstain(count, target)) => {
                let added = count.as_ref().map(|count| self.values(&path.known, count));
                for other in self.counts_of(id, target) {
                    self.abstain(&mut path, other, |counts| match added {
                        Some(added) => counts?.combine(added?, u64::saturating_add),
                        None => map(counts, |count| count.max(1)),
                    });
                }
            }
            Op::Control(Control::Reinstate(target)) => {
                for other in self.counts_of(id, target) {
                    self.abstain(&mut path, other, |counts| map(counts, |n| n.saturating_sub(1)));
                }
            }
            _ => {}
        }
        if !statement.is_static_come_from() {
            self.toggle(&mut path, id);
        }
        match &statement.op {
            Op::Control(control) => self.transfer(path, id, control),
            Op::Data(_) => self.finish(path, id),
        }
    }

    fn transfer(&mut self, mut path: Path, id: StatementId, control: &Control) {
        let entry = Entry { site: id, has_finished: false };
        match control {
            Control::Next(target) => self.push(path, entry, *target),
            Control::ThornNext(arms) => {
                for &(_, target) in arms {
                    self.push(path.clone(), entry, target);
                }
                self.finish(path, id);
            }
            Control::Resume { count, strict } => {
                self.pop_by(path, id, Pop::Resume { strict: *strict }, count);
            }
            Control::Forget(count) => self.pop_by(path, id, Pop::Forget(id), count),
            Control::TryAgain => self.go_to(path, self.first_point(Program::START)),
            Control::Unparsable(_) | Control::Fail(..) | Control::GiveUp => {}
            Control::GoBack => self.doubt(path.routine, Doubt::Threads),
            Control::Created { .. } => {
                self.give_up(path.routine, Doubt::CreatedStatement);
                path.known = Known::nothing().into();
                self.finish(path, id);
            }
            Control::ComeFrom { .. } if control.operand().is_some() => {
                self.doubt(path.routine, Doubt::ComputedComeFrom);
                self.finish(path, id);
            }
            _ => self.finish(path, id),
        }
    }

    /// Follows the stores to the scalars that steer control.
    fn do_stores(&self, path: &mut Path, id: StatementId) {
        let steering = &self.survey.steering;
        if let Op::Data(Data::Assign(stores)) = &self.program.statements[id].op {
            for (value, place) in stores {
                if steering.contains(place.variable) && place.subscripts.is_empty() {
                    let values = self.values(&path.known, value);
                    path.known_mut().set_scalar(place.variable, values);
                }
            }
        } else if let Some(call) = self.survey.library_call(self.program, id) {
            let before = path.known.clone();
            for (position, &result) in call.results.iter().enumerate() {
                if steering.contains(result) {
                    path.known_mut().set_scalar(result, self.result_of(call, position, &before));
                }
            }
        } else {
            self.survey.uses(self.program, id, &mut |variable, how| {
                if steering.contains(variable) && !matches!(how, Use::Read | Use::Stash) {
                    path.known_mut().set_scalar(variable, None);
                }
            });
        }
    }

    fn result_of(&self, call: &LibraryCall, position: usize, known: &Known) -> Option<Values> {
        let formula = *call.routine?.formulas.get(position)?;
        if let Some(outcomes) = formula.outcomes() {
            return Values::collect(outcomes);
        }
        // Some programs add up tests, to choose among three or more ways, or take 1 from a flag.
        let [a, b] = call.operands[..] else { return None };
        let operation = match formula {
            Formula::Sum => u64::saturating_add,
            Formula::Difference => |a: u64, b| a.checked_sub(b).unwrap_or(u64::MAX),
            _ => return None,
        };
        let results = known.scalar(a)?.combine(known.scalar(b)?, operation)?;
        let max = self.program.max_value(self.program.variables[call.results[position]].kind);
        results.iter().all(|result| result < max).then_some(results)
    }
}

fn map(values: Option<Values>, change: impl Fn(u64) -> u64) -> Option<Values> {
    Values::collect(values?.iter().map(change))
}
