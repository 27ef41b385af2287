//! Walks the paths of a program with their NEXT stacks, looking for those that must end badly.
//!
//! A path forks only where a count or a chance plainly has several outcomes, and is dropped as soon
//! as it cannot be followed. So what is found is on a path that the author wrote, and what is not
//! found may still be there.

mod findings;
mod library;
mod unreachable;

use super::counts::{Counts, History, REMEMBERED_STORES};
use library::routine_body;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use schrodie_check::Abstentions;
use schrodie_check::{
    Control, Data, Expr, ExprKind, Input, Op, Place, Program, StatementId, Toggle, VariableId,
};
use schrodie_syslib::Ending;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::ptr;
use std::rc::Rc;

const MAX_STEPS: usize = 200_000;
const MAX_DEPTH: usize = 80;
const MAX_TOGGLED: usize = 32;
/// Every step hashes the statements that its path has toggled, so with no limit a long run of
/// `ONCE`s would take quadratic time.
const MAX_TOGGLED_ON_A_PATH: usize = 128;

#[derive(Clone)]
struct Path<'a> {
    at: StatementId,
    stack: Rc<Vec<StatementId>>,
    /// The statements whose abstention is not what it was at the start.
    toggled: Rc<BTreeSet<StatementId>>,
    history: History<'a>,
    /// Whether every run takes this path.
    is_certain: bool,
    forgotten: Option<Forgotten>,
}

/// The latest entry that was forgotten although code follows its `NEXT`.
#[derive(Clone, Copy)]
struct Forgotten {
    next: StatementId,
    forget: StatementId,
    /// How many entries were beneath it.
    depth: usize,
}

impl Path<'_> {
    /// Paths that meet are walked as one, unless they last set a counter in different places.
    fn fingerprint(&self, counters: &FxHashSet<VariableId>) -> u64 {
        let mut hasher = FxHasher::default();
        (self.at, &self.stack, &self.toggled).hash(&mut hasher);
        for (variable, value) in self.history.latest(counters) {
            (variable, value.map(ptr::from_ref)).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// The variable that is the whole count of a `RESUME` or `FORGET`.
fn counter_of(op: &Op) -> Option<VariableId> {
    let (Op::Control(Control::Resume { count, .. }) | Op::Control(Control::Forget(count))) = op
    else {
        return None;
    };
    let ExprKind::Scalar(variable) = count.kind else { return None };
    Some(variable)
}

pub(super) struct Flow<'a> {
    program: &'a Program,
    abstentions: &'a Abstentions,
    pending: Vec<Path<'a>>,
    /// Hashes of the states walked. A collision only cuts a path short.
    seen: FxHashSet<u64>,
    /// Whether each statement was reached on a path that every run takes.
    reached: FxHashMap<StatementId, bool>,
    has_dropped_paths: bool,
    routines: FxHashMap<StatementId, Rc<Vec<StatementId>>>,
    /// For each `RESUME` reached, what is wrong with it on every path so far, or on a path that
    /// every run takes, and whether it is the latter.
    resumes: BTreeMap<StatementId, (Option<String>, bool)>,
    /// `NEXT`s that were reached with their own entry still on the stack.
    repeated: BTreeSet<StatementId>,
    returned_to: FxHashSet<StatementId>,
    ran_off: BTreeSet<StatementId>,
    /// Computed `RESUME`s, each with a `NEXT` that goes straight to it and was returned to.
    trampolines: BTreeMap<StatementId, StatementId>,
    /// `RESUME`s that were reached with a count which is not known to be above 0.
    may_be_zero: FxHashSet<StatementId>,
    /// Forgotten `NEXT`s, each with its `FORGET` and a `RESUME` that then returned further out.
    skipped_returns: BTreeMap<StatementId, (StatementId, StatementId)>,
}

impl<'a> Flow<'a> {
    pub fn explore(program: &'a Program, abstentions: &'a Abstentions) -> Self {
        let start = Path {
            at: Program::START,
            stack: Rc::default(),
            toggled: Rc::default(),
            history: History::default(),
            is_certain: true,
            forgotten: None,
        };
        let mut flow = Self {
            program,
            abstentions,
            pending: vec![start],
            seen: FxHashSet::default(),
            reached: FxHashMap::default(),
            has_dropped_paths: false,
            routines: FxHashMap::default(),
            resumes: BTreeMap::new(),
            repeated: BTreeSet::new(),
            returned_to: FxHashSet::default(),
            ran_off: BTreeSet::new(),
            trampolines: BTreeMap::new(),
            may_be_zero: FxHashSet::default(),
            skipped_returns: BTreeMap::new(),
        };
        let counters = program.statements.values().filter_map(|s| counter_of(&s.op)).collect();
        while flow.seen.len() < MAX_STEPS
            && let Some(path) = flow.pending.pop()
        {
            if path.toggled.len() > MAX_TOGGLED_ON_A_PATH {
                flow.drop_path();
            } else if flow.seen.insert(path.fingerprint(&counters)) {
                *flow.reached.entry(path.at).or_default() |= path.is_certain;
                flow.step(path);
            }
        }
        flow.has_dropped_paths |= !flow.pending.is_empty();
        flow
    }

    pub fn reaches(&self, id: StatementId) -> bool {
        self.reached.contains_key(&id)
    }

    pub fn surely_reaches(&self, id: StatementId) -> bool {
        self.reached.get(&id) == Some(&true)
    }

    fn drop_path(&mut self) {
        self.has_dropped_paths = true;
    }

    fn is_abstained(&self, path: &Path, id: StatementId) -> bool {
        self.program.statements[id].starts_abstained != path.toggled.contains(&id)
    }

    fn set_abstained(&self, path: &mut Path, id: StatementId, abstained: bool) {
        if self.is_abstained(path, id) != abstained {
            let toggled = Rc::make_mut(&mut path.toggled);
            if !toggled.remove(&id) {
                toggled.insert(id);
            }
        }
    }

    /// Whether the statement runs, and whether it may be skipped all the same. Applies its toggle.
    fn reach(&self, path: &mut Path, id: StatementId) -> (bool, bool) {
        let statement = &self.program.statements[id];
        let runs = !self.is_abstained(path, id);
        if let Some(toggle) = statement.toggle {
            self.set_abstained(path, id, toggle == Toggle::Abstain);
        }
        let is_random = statement.chance.is_some() || statement.thorn.is_some();
        path.is_certain &= !is_random;
        (runs, !runs || is_random)
    }

    fn step(&mut self, mut path: Path<'a>) {
        let id = path.at;
        let program = self.program;
        let statement = &program.statements[id];
        if statement.is_static_come_from() {
            return self.finish(path, id);
        }
        let (runs, may_skip) = self.reach(&mut path, id);
        if may_skip {
            self.finish(path.clone(), id);
        }
        if !runs {
            return;
        }
        match &statement.op {
            Op::Control(Control::Unparsable(_)) | Op::Control(Control::GiveUp) => return,
            Op::Control(Control::TryAgain) => {
                return self.pending.push(Path { at: Program::START, ..path });
            }
            Op::Control(Control::Next(callee)) => return self.call(path, id, *callee),
            Op::Control(Control::ThornNext(arms)) => {
                for &(_, callee) in arms {
                    self.call(path.clone(), id, callee);
                }
                return;
            }
            Op::Control(Control::Resume { count, strict }) => {
                return self.resume(path, id, count, *strict);
            }
            Op::Control(Control::Forget(count)) => return self.forget(path, id, count),
            Op::Control(Control::Abstain(Some(_), _)) => return self.drop_path(),
            Op::Control(Control::Abstain(None, target))
            | Op::Control(Control::Reinstate(target)) => {
                for (count, other) in program.targets(id, target).enumerate() {
                    self.set_abstained(
                        &mut path,
                        other,
                        matches!(statement.op, Op::Control(Control::Abstain(..))),
                    );
                    if count.max(path.toggled.len()) > MAX_TOGGLED {
                        return self.drop_path();
                    }
                }
            }
            // An ignored variable makes the history wrong.
            Op::Data(Data::Ignore(_)) => return self.drop_path(),
            op => remember(&mut path.history, op),
        }
        self.finish(path, id);
    }

    fn finish(&mut self, mut path: Path<'a>, id: StatementId) {
        let program = self.program;
        if !program.unit_of(id).dynamic_come_froms.is_empty() {
            return self.drop_path();
        }
        if let Some(come_from) = program.statements[id].static_come_from {
            let (fires, may_skip) = self.reach(&mut path, come_from);
            match program.statements[come_from].op {
                Op::Control(Control::ComeFrom { pushes: false, .. }) if fires => {
                    self.pending.push(Path { at: come_from, ..path.clone() })
                }
                _ if fires => return self.drop_path(),
                _ => {}
            }
            if !may_skip {
                return;
            }
        }
        match program.successor(id) {
            Some(next) => self.pending.push(Path { at: next, ..path }),
            None if matches!(program.statements[id].op, Op::Control(Control::TryAgain)) => {}
            None => {
                self.ran_off.insert(id);
            }
        }
    }

    fn call(&mut self, mut path: Path<'a>, site: StatementId, callee: StatementId) {
        let program = self.program;
        if path.stack.iter().filter(|&&entry| entry == site).count() > 1 {
            self.repeated.insert(site);
            return self.drop_path();
        }
        if path.stack.len() == MAX_DEPTH {
            return self.drop_path();
        }
        Rc::make_mut(&mut path.stack).push(site);
        if !program.is_bundled(callee) {
            return self.pending.push(Path { at: callee, ..path });
        }
        // A bundled routine is taken in one stride: its results, then its own last statement.
        let body = self
            .routines
            .entry(callee)
            .or_insert_with(|| routine_body(program, callee).into())
            .clone();
        let is_shared =
            |variable| program.variables[variable].number < schrodie_syslib::FIRST_PRIVATE_VARIABLE;
        let ops = || body.iter().map(|&id| &program.statements[id].op);
        for op in ops() {
            if !matches!(op, Op::Data(Data::Assign(stores)) if !is_shared(stores[0].1.variable)) {
                remember(&mut path.history, op);
            }
        }
        let exit =
            match program.routines.get(&callee).map_or(Ending::Returns, |routine| routine.ending) {
                Ending::Returns => ops().next_back(),
                Ending::Branches => {
                    ops().find(|op| matches!(op, Op::Control(Control::Resume { .. })))
                }
                Ending::Stops => None,
            };
        if let Some(Op::Control(Control::Resume { count, strict })) = exit {
            self.resume(path, site, count, *strict);
        }
    }

    /// The values of a `RESUME`'s or `FORGET`'s count to go on with, given its counts `here`.
    fn outcomes(&mut self, path: &mut Path, count: &Expr, here: Counts) -> Vec<u128> {
        // A constant from an earlier statement may be only a loop's first value, so the other
        // outcomes of the test are followed too.
        let general = path.history.without_constants().counts(count);
        let is_constant = matches!(here, Counts::Certain(_));
        let outcomes = match (general, here) {
            (Counts::Possible(counts), _) | (_, Counts::Possible(counts)) => counts,
            (_, Counts::Certain(count)) => vec![count],
            (_, Counts::Unknown) => Vec::new(),
        };
        // A test with one outcome has another that the samples missed.
        if outcomes.len() < 2 && !path.history.is_literal(count) {
            self.drop_path();
        }
        path.is_certain &= is_constant && outcomes.len() == 1;
        outcomes
    }

    fn forget(&mut self, mut path: Path<'a>, id: StatementId, count: &Expr) {
        let here = path.history.counts(count);
        for count in self.outcomes(&mut path, count, here) {
            let mut path = path.clone();
            let depth = (path.stack.len() as u128).saturating_sub(count) as usize;
            if let [next] = path.stack[depth..]
                && self.unreachable_after(next).is_some()
            {
                path.forgotten = Some(Forgotten { next, forget: id, depth });
            }
            Rc::make_mut(&mut path.stack).truncate(depth);
            self.finish(path, id);
        }
    }

    fn resume(&mut self, mut path: Path<'a>, id: StatementId, count: &Expr, strict: bool) {
        let depth = path.stack.len() as u128;
        let complaint = |count: u128| match count {
            0 if strict => Some("its count is 0, which is E621".to_string()),
            1.. if depth == 0 || (strict && count > depth) => Some(format!(
                "its count is {count} when the NEXT stack holds {depth}, which is E632"
            )),
            _ => None,
        };
        let here = path.history.counts(count);
        let verdict = match here {
            Counts::Certain(count) => complaint(count),
            _ => None,
        };
        // The `RESUME` is at fault if it fails on a path that every run takes, or on every path. So one
        // path on which it succeeds clears it, unless a certain path has condemned it.
        let (known, is_certain) = self.resumes.entry(id).or_insert((verdict.clone(), false));
        if path.is_certain && verdict.is_some() {
            *known = verdict;
            *is_certain = true;
        } else if verdict.is_none() && !*is_certain {
            *known = None;
        }
        let is_computed = count.as_constant().is_none();
        let counts = self.outcomes(&mut path, count, here);
        // In SCHRODIE a count of 0 goes on to the next statement. Few outcomes mean that little is known.
        if !strict && (counts.len() < 2 || counts.contains(&0)) {
            self.may_be_zero.insert(id);
        }
        // Each count that succeeds is a path of its own, which goes on after the oldest `NEXT` popped.
        for count in counts.into_iter().filter(|&count| complaint(count).is_none()) {
            let mut path = path.clone();
            let kept = depth.saturating_sub(count) as usize;
            let popped = Rc::make_mut(&mut path.stack).drain(kept..).next();
            self.returned_to.extend(popped);
            // A `NEXT` straight to a computed `RESUME` is a trampoline, INTERCAL's `if`.
            if let Some(next) = popped.filter(|_| is_computed && count == 1)
                && matches!(self.program.statements[next].op, Op::Control(Control::Next(to)) if to == id)
            {
                self.trampolines.insert(id, next);
            }
            // Returning past an entry that was forgotten skips the code after that call.
            if let Some(lost) = path.forgotten.take_if(|lost| path.stack.len() < lost.depth) {
                self.skipped_returns.entry(lost.next).or_insert((lost.forget, id));
            }
            self.finish(path, popped.unwrap_or(id));
        }
    }
}

/// Only a statement's last few stores are remembered, however long it is.
fn remember<'a>(history: &mut History<'a>, op: &'a Op) {
    fn latest<T>(items: &[T]) -> &[T] {
        &items[items.len().saturating_sub(REMEMBERED_STORES)..]
    }
    match op {
        Op::Data(Data::Assign(stores)) => {
            for (value, place) in latest(stores) {
                history.store(place.variable, Some(value));
            }
        }
        Op::Data(Data::CallC { result: Some(place), .. }) => history.store(place.variable, None),
        Op::Data(Data::Retrieve(variables)) => {
            for &variable in latest(variables) {
                history.store(variable, None);
            }
        }
        Op::Data(Data::WriteIn { items, .. }) => {
            for item in latest(items) {
                match item {
                    Input::Number(Place { variable, .. }) | Input::Text(variable) => {
                        history.store(*variable, None)
                    }
                }
            }
        }
        _ => {}
    }
}
