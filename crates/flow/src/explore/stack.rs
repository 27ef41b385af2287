//! Pushing and popping entries of the NEXT stack, within a routine and across a call.

use super::{Explorer, Path};
use crate::values::Values;
use crate::{Count, Entry, Exit, Point, Pop, RoutineId, When};
use schrodie_check::{Expr, ExprKind, StatementId};

/// With more of a routine's own entries than this, one more `NEXT` is taken for a call.
const MAX_OPEN_ENTRIES: usize = 12;
/// A recursion would have an exit for each count below a larger one.
const MAX_EXACT_EXIT: u64 = 16;

impl Explorer<'_> {
    pub(super) fn push(&mut self, mut path: Path, entry: Entry, target: StatementId) {
        if self.survey.library.contains_key(&target) {
            return self.finish(path, entry.site);
        }
        let open = || self.graph.stacks.entries(path.stack);
        // A jump whose entry is still there would be copied without end.
        let is_bounded = open().count() < MAX_OPEN_ENTRIES && open().all(|other| other != entry);
        if self.program.is_bundled(target) || (self.inlined.contains(&target) && is_bounded) {
            path.stack = self.graph.stacks.push(path.stack, entry);
            return self.go_to(path, self.first_point(target));
        }
        let callee = self.enter_routine(target, path.known.for_callee());
        self.go_to(path, Point::Call(entry, callee));
    }

    /// A `RESUME` or a `FORGET`.
    pub(super) fn pop_by(&mut self, path: Path, id: StatementId, pop: Pop, count: &Expr) {
        let is_strict = pop == Pop::Resume { strict: true };
        let counts: Vec<(Count, bool)> = match self.values(&path.known, count) {
            Some(counts) => counts.iter().map(|count| (Count::Exactly(count), false)).collect(),
            None => {
                // A test usually gives 1 or 2 for a trampoline, or else 0 or 1.
                let is_resume = matches!(pop, Pop::Resume { .. });
                let next = self.program.successor(id).map(|next| &self.program.statements[next]);
                let ends_code = is_resume && next.is_none_or(|next| next.label.is_some());
                let most = if is_resume && path.stack.is_some() { 2 } else { 1 };
                let likely = u64::from(is_strict || ends_code)..=most;
                let is_guess = |count| !matches!(count, Count::Exactly(n) if likely.contains(&n));
                self.counts_from(0, &path).map(|count| (count, is_guess(count))).collect()
            }
        };
        for (number, is_guess) in counts {
            let mut path = path.branch(When::Counted(number), is_guess);
            if let (ExprKind::Scalar(variable), Count::Exactly(value)) = (&count.kind, number)
                && self.survey.steering.contains(*variable)
            {
                path.known_mut().learn_scalar(*variable, Some(Values::one(value)));
            }
            match number {
                Count::Exactly(0) if is_strict => self.fail(path),
                Count::Exactly(0) => self.finish(path, id),
                _ => self.pop(path, pop, number),
            }
        }
    }

    /// Gives a call an edge for each way that its callee has been found to leave.
    pub(super) fn return_from(&mut self, mut path: Path, entry: Entry, callee: RoutineId) {
        path.stack = self.graph.stacks.push(path.stack, entry);
        let exits = self.graph.routines[callee].exits.clone();
        self.spend(exits.len());
        for (exit, node) in exits {
            let known = path.known.after_call(self.program, &self.known[node]);
            let after = Path { known: known.into(), ..path.clone() };
            let counts: Vec<Count> = match exit.count {
                Count::Exactly(_) => vec![exit.count],
                Count::AtLeast(least) => self.counts_from(least, &path).collect(),
            };
            for count in counts {
                let is_guess = count != exit.count || matches!(count, Count::AtLeast(_));
                self.pop(after.branch(When::Left(exit, count), is_guess), exit.pop, count);
            }
        }
    }

    /// The counts from `least` up that lead to different places: one for each open entry, one for
    /// the routine's own, and one for all beyond that.
    fn counts_from(&self, least: u64, path: &Path) -> impl Iterator<Item = Count> + use<> {
        let beyond = self.graph.stacks.entries(path.stack).count() as u64 + 2;
        (least..beyond).map(Count::Exactly).chain([Count::AtLeast(beyond)])
    }

    /// `count` is not 0.
    fn pop(&mut self, mut path: Path, pop: Pop, count: Count) {
        let levels: Vec<_> = self.graph.stacks.levels(path.stack).collect();
        let depth = levels.len() as u64;
        let (Count::Exactly(number) | Count::AtLeast(number)) = count;
        if number > depth && Some(path.routine) != self.graph.main {
            let count = match count {
                Count::Exactly(_) if number - depth <= MAX_EXACT_EXIT => {
                    Count::Exactly(number - depth)
                }
                _ => Count::AtLeast(2),
            };
            path.stack = None;
            return self.go_to(path, Point::Leave(Exit { pop, count }));
        }
        let oldest_popped = levels[..number.min(depth) as usize].last();
        path.stack = oldest_popped.and_then(|&(_, beneath)| beneath);
        match (pop, oldest_popped) {
            (Pop::Forget(forget), _) => self.finish(path, forget),
            (Pop::Resume { strict: true }, _) if number > depth => self.fail(path),
            (Pop::Resume { .. }, None) => self.fail(path),
            (Pop::Resume { .. }, Some((entry, _))) if entry.has_finished => {
                self.fall_through(path, entry.site)
            }
            (Pop::Resume { .. }, Some((entry, _))) => self.finish(path, entry.site),
        }
    }

    fn fail(&mut self, path: Path) {
        self.go_to(Path { stack: None, ..path }, Point::BadResume);
    }
}
