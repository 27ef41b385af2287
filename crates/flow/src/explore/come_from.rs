//! Where control goes when a statement has finished.

use super::statement::Chance;
use super::{Explorer, Path};
use crate::{Doubt, Entry, Point, When};
use schrodie_check::{Control, Op, StatementId, Trigger};

impl Explorer<'_> {
    pub(super) fn finish(&mut self, path: Path, id: StatementId) {
        let program = self.program;
        self.spend(program.unit_of(id).dynamic_come_froms.len());
        let is_offered = program.statements[id].static_come_from.is_some()
            || program.dynamic_come_froms_of(id).next().is_some();
        if is_offered { self.go_to(path, Point::Finish(id)) } else { self.fall_through(path, id) }
    }

    pub(super) fn fall_through(&mut self, path: Path, id: StatementId) {
        let is_try_again = matches!(self.program.statements[id].op, Op::Control(Control::TryAgain));
        let point = match self.program.successor(id) {
            Some(next) => self.first_point(next),
            None if is_try_again => Point::End,
            None => Point::FallOff(id),
        };
        self.go_to(path, point);
    }

    pub(super) fn offer(&mut self, mut path: Path, id: StatementId) {
        let program = self.program;
        let mut takers = Vec::new();
        let mut passes = Chance::Likely;
        for site in program.static_come_froms_of(id).chain(program.dynamic_come_froms_of(id)) {
            let Some(is_sure) = self.matches(&path, site, id) else { continue };
            let (runs, skips) = self.runs_or_skips(&path.known, site);
            if runs != Chance::Never {
                takers.push((site, runs));
            }
            if is_sure && passes != Chance::Never && skips != Chance::Likely {
                passes = skips;
            }
            if program.statements[site].is_static_come_from() {
                self.toggle(&mut path, site);
            }
        }
        if takers.len() > 1 && program.has_threads {
            self.doubt(path.routine, Doubt::Threads);
        }
        for (site, runs) in takers {
            let path = path.branch(When::Taken(site), runs == Chance::Guess);
            if program.statements[site].is_next_from() {
                self.push(path, Entry { site: id, has_finished: true }, site);
            } else {
                self.go_to(path, Point::Run(site));
            }
        }
        if passes != Chance::Never {
            self.fall_through(path.branch(When::Otherwise, passes == Chance::Guess), id);
        }
    }

    /// Whether a `COME FROM` site surely names `id`, or only may. `None` if it gets no edge.
    fn matches(&mut self, path: &Path, site: StatementId, id: StatementId) -> Option<bool> {
        let statements = &self.program.statements;
        let Op::Control(Control::ComeFrom { trigger: Trigger::Computed(label), .. }) =
            &statements[site].op
        else {
            return Some(true);
        };
        let own = statements[id].label?.0;
        let is_sure = match self.values(&path.known, label) {
            Some(labels) if !labels.as_slice().contains(&own) => return None,
            Some(labels) => labels.as_slice().len() == 1,
            // A label that nothing else names must be there for this.
            None if self.survey.is_exhaustive || !self.survey.named.contains(id) => false,
            // An edge from every other label would join all the routines into one.
            None => {
                self.graph.routines[path.routine].is_complete = false;
                return None;
            }
        };
        self.doubt(path.routine, Doubt::ComputedComeFrom);
        Some(is_sure)
    }
}
