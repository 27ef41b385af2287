//! What one pass over the statements shows, before any path is followed.

use crate::library::{self, LibraryCall};
use crate::uses::Use;
use crate::values::{Scalar, Values};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_check::{
    Control, Data, Expr, ExprKind, Op, Part, Program, StatementId, Target, Toggle, Trigger, UnitId,
    VariableId,
};
use schrodie_syntax::Gerund;

/// Through how many assignments a value is followed on its way to a count.
const FOLLOWED_ASSIGNMENTS: usize = 2;

/// A gerund with more counts than this is not followed.
const MAX_GERUND_COUNTS: usize = 8;

/// What can be said of a statement's abstention.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Abstention {
    /// It stays as it starts.
    #[default]
    Fixed,
    /// It can be followed along a path. That is so if only its label and its own `ONCE` or `AGAIN` change it.
    Followed,
    /// A gerund or another thread may change it.
    Unknown,
}

#[derive(Default)]
pub(crate) struct Survey {
    pub library: FxHashMap<StatementId, LibraryCall>,
    /// How many `NEXT`s go to each statement.
    pub call_sites: SecondaryMap<StatementId, u32>,
    /// The statements whose labels something names.
    pub named: EntitySet<StatementId>,
    pub abstentions: SecondaryMap<StatementId, Abstention>,
    /// Statements that only a gerund reaches have one count, which is kept under the first of them.
    pub shared_counts: FxHashMap<StatementId, StatementId>,
    /// The counts of each gerund that is followed. Only an exhaustive survey follows any.
    pub gerund_counts: FxHashMap<(UnitId, Gerund), Vec<StatementId>>,
    pub ignored: EntitySet<VariableId>,
    /// The overloaded scalars, and all that they may stand for.
    pub overloaded: EntitySet<VariableId>,
    /// The scalars whose values decide where control goes.
    pub steering: EntitySet<VariableId>,
    /// All that a scalar of a computed `COME FROM` ever holds, where that is a few values.
    pub ever_held: FxHashMap<VariableId, Values>,
    /// Whether this is for [`crate::Flow::exhaustive`].
    pub is_exhaustive: bool,
}

/// What the `ABSTAIN`s, or the `REINSTATE`s, act on.
#[derive(Default)]
struct Targets {
    statements: EntitySet<StatementId>,
    gerunds: FxHashSet<(UnitId, Gerund)>,
}

impl Targets {
    fn add(&mut self, unit: UnitId, target: &Target) {
        match target {
            Target::Statement(id) => self.statements.extend([*id]),
            Target::Gerunds(gerunds) => self.gerunds.extend(gerunds.iter().map(|&g| (unit, g))),
        }
    }
}

impl Survey {
    pub fn of(program: &Program, is_exhaustive: bool) -> Self {
        let mut survey =
            Self { library: library::calls(program), is_exhaustive, ..Self::default() };
        survey.find_references(program);
        survey.find_abstentions(program);
        survey.find_unreliable_variables(program);
        survey.find_steering(program);
        survey
    }

    pub fn library_call(&self, program: &Program, id: StatementId) -> Option<&LibraryCall> {
        match &program.statements[id].op {
            Op::Control(Control::Next(callee)) => self.library.get(callee),
            _ => None,
        }
    }

    /// Whether a store to it surely sets it, and sets nothing else.
    pub fn is_reliable(&self, variable: VariableId) -> bool {
        !self.ignored.contains(variable) && !self.overloaded.contains(variable)
    }

    /// The values of an expression, whatever its variables hold.
    pub fn any_values(&self, expr: &Expr) -> Option<Values> {
        let scalar =
            |id| if self.overloaded.contains(id) { Scalar::Volatile } else { Scalar::Unknown };
        Values::of(expr, &scalar)
    }

    /// Whether an expression is a constant or has two outcomes, so that its operands do not matter.
    pub fn as_test(&self, expr: &Expr) -> Option<Values> {
        self.any_values(expr).filter(|values| values.as_slice().len() <= 2)
    }

    fn find_references(&mut self, program: &Program) {
        let exports = program.exports.iter().map(|export| export.call);
        for id in program.user_statements().chain(exports) {
            let Op::Control(control) = &program.statements[id].op else { continue };
            for callee in control.callees() {
                self.call_sites[callee] += 1;
                self.named.insert(callee);
            }
            if let Control::Abstain(_, Target::Statement(target))
            | Control::Reinstate(Target::Statement(target))
            | Control::ComeFrom {
                trigger: Trigger::Fixed(Target::Statement(target)), ..
            } = control
            {
                self.named.insert(*target);
            }
        }
        for unit in program.units.values() {
            self.named.extend(unit.created_callees.iter().map(|&(_, callee)| callee));
        }
    }

    fn find_abstentions(&mut self, program: &Program) {
        let mut abstained = Targets::default();
        let mut reinstated = Targets::default();
        for id in program.user_statements() {
            let statement = &program.statements[id];
            match &statement.op {
                Op::Control(Control::Abstain(_, target)) => abstained.add(statement.unit, target),
                Op::Control(Control::Reinstate(target)) => reinstated.add(statement.unit, target),
                _ => {}
            }
        }
        for id in program.user_statements() {
            let statement = &program.statements[id];
            let by_gerund = |targets: &Targets| {
                statement.gerund.is_some_and(|g| targets.gerunds.contains(&(statement.unit, g)))
            };
            let (opposing, toggle) = match statement.starts_abstained {
                true => (&reinstated, Toggle::Reinstate),
                false => (&abstained, Toggle::Abstain),
            };
            let may_change = opposing.statements.contains(id)
                || by_gerund(opposing)
                || statement.toggle == Some(toggle);
            if may_change {
                let is_unknown =
                    program.has_threads || by_gerund(&abstained) || by_gerund(&reinstated);
                self.abstentions[id] =
                    if is_unknown { Abstention::Unknown } else { Abstention::Followed };
            }
        }
        if self.is_exhaustive && !program.has_threads {
            let has_own_count = |id| {
                program.statements[id].toggle.is_some()
                    || abstained.statements.contains(id)
                    || reinstated.statements.contains(id)
            };
            for &gerund in abstained.gerunds.union(&reinstated.gerunds) {
                self.follow_gerund(program, gerund, has_own_count);
            }
        }
    }

    fn follow_gerund(
        &mut self,
        program: &Program,
        (unit, gerund): (UnitId, Gerund),
        has_own_count: impl Fn(StatementId) -> bool,
    ) {
        let mut members = program.units[unit].with_gerund(gerund).to_vec();
        members.retain(|&id| self.abstentions[id] == Abstention::Unknown);
        let mut firsts = [None, None];
        let mut keeper_of = |id: StatementId| match has_own_count(id) {
            true => id,
            false => {
                *firsts[usize::from(program.statements[id].starts_abstained)].get_or_insert(id)
            }
        };
        let keepers = Vec::from_iter(members.iter().map(|&id| (id, keeper_of(id))));
        let counts =
            Vec::from_iter(keepers.iter().filter(|(id, keeper)| id == keeper).map(|it| it.0));
        if counts.len() <= MAX_GERUND_COUNTS {
            for id in members {
                self.abstentions[id] = Abstention::Followed;
            }
            self.shared_counts.extend(keepers);
            self.gerund_counts.insert((unit, gerund), counts);
        }
    }

    fn find_unreliable_variables(&mut self, program: &Program) {
        for id in program.user_statements() {
            let op = &program.statements[id].op;
            if let Op::Data(Data::Ignore(variables)) = op {
                self.ignored.extend(variables.iter().copied());
            }
            if let Op::Control(Control::Created { operands, .. }) = op {
                for operand in operands {
                    self.overloaded.insert(operand.variable);
                    self.overloaded.extend(operand.value.iter().flat_map(Expr::variables));
                }
            }
            // The outermost slat mentions all that the inner ones do, and it is visited first.
            let mut is_covered = FxHashSet::default();
            op.walk(&mut |part| {
                if let Part::Expr(expr) = part
                    && expr.slatted().is_some()
                    && !is_covered.contains(&std::ptr::from_ref(expr))
                {
                    self.overloaded.extend(expr.variables());
                    expr.walk(&mut |inner| {
                        if let Part::Expr(inner) = inner {
                            is_covered.insert(std::ptr::from_ref(inner));
                        }
                    });
                }
            });
        }
    }

    /// Starts from the counts and the computed labels, and goes back through assignments.
    fn find_steering(&mut self, program: &Program) {
        let mut steering = EntitySet::new();
        for (id, statement) in &program.statements {
            let Op::Control(control) = &statement.op else { continue };
            // Of the library's own counts, only that of (1001) is ever followed.
            if let Some(operand) = control.operand()
                && (!program.is_bundled(id) || matches!(operand.kind, ExprKind::Scalar(_)))
                && self.as_test(operand).is_none()
            {
                steering.extend(operand.variables());
                if matches!(control, Control::ComeFrom { .. }) {
                    self.ever_held
                        .extend(operand.variables().into_iter().map(|v| (v, Values::one(0))));
                }
            }
        }
        for _ in 0..FOLLOWED_ASSIGNMENTS {
            let mut sources = Vec::new();
            for id in program.user_statements() {
                if let Op::Data(Data::Assign(stores)) = &program.statements[id].op {
                    for (value, place) in stores {
                        if steering.contains(place.variable) && self.as_test(value).is_none() {
                            sources.extend(value.variables());
                        }
                    }
                } else if let Some(call) = self.library_call(program, id)
                    && call.results.iter().any(|&result| steering.contains(result))
                {
                    sources.extend(&call.operands);
                }
            }
            steering.extend(sources);
        }
        for variable in steering.iter() {
            if self.is_reliable(variable) {
                self.steering.insert(variable);
            }
        }
        if !self.ever_held.is_empty() {
            self.find_values_ever_held(program);
        }
    }

    fn find_values_ever_held(&mut self, program: &Program) {
        let mut held = std::mem::take(&mut self.ever_held);
        let mut add = |variable, values: Option<Values>| {
            if let Some(old) = held.remove(&variable)
                && let Some(all) = values.and_then(|values| values.union(old))
            {
                held.insert(variable, all);
            }
        };
        for id in program.user_statements() {
            if let Op::Data(Data::Assign(stores)) = &program.statements[id].op {
                for (value, place) in stores {
                    add(place.variable, self.any_values(value));
                }
            } else {
                self.uses(program, id, &mut |variable, how| {
                    if matches!(how, Use::Write | Use::Update) {
                        add(variable, None);
                    }
                });
            }
        }
        // So may C, and so may the library's routines that are followed as code.
        let from_outside = program.exports.iter().flat_map(|export| &export.signature.operands);
        let followed = program
            .routines
            .iter()
            .filter(|(entry, _)| self.call_sites[**entry] > 0 && !self.library.contains_key(entry));
        for name in from_outside.chain(followed.flat_map(|(_, routine)| routine.results)) {
            add(program.shared_variables[name], None);
        }
        held.retain(|&variable, _| !self.overloaded.contains(variable));
        self.ever_held = held;
    }
}
