//! Abstention counts, as variables. Those that no test reads are removed later, like any other.

use super::{Translator, Writer};
use crate::code::{End, Role, Var};
use crate::expr::{Effect, Expr, Op};
use schrodie_check::{self as source, StatementId, Target, Toggle, UnitId};
use schrodie_ir::BinaryOp;
use schrodie_lower::{Change, Counter};
use schrodie_syntax::Gerund;
use std::mem;

pub type GerundChange = (UnitId, Gerund, Change);

/// A gerund with more counters than this is changed by a function.
const MAX_INLINE_COUNTERS: usize = 2;

impl Translator<'_> {
    fn counter(&mut self, counter: Counter) -> Var {
        self.variable(Role::Abstained(counter), self.flags.counter_width())
    }

    pub(super) fn initialize_counters(&mut self) {
        for id in self.program.user_statements() {
            if self.program.statements[id].starts_abstained
                && let Some(counter) = self.flags.counter(self.program, id)
            {
                let count = self.counter(counter);
                self.assign(count, 1);
            }
        }
    }

    /// The condition on which a statement is not skipped.
    pub(super) fn runs(&mut self, id: StatementId) -> Expr {
        let statement = &self.program.statements[id];
        let is_reinstated = match self.flags.counter(self.program, id) {
            Some(counter) => Expr::from(self.counter(counter)).negated(),
            None => u64::from(!statement.starts_abstained).into(),
        };
        let Some(percent) = statement.chance else { return is_reinstated };
        both(is_reinstated, Expr::helper("chance", Effect::Acts, 1, [u64::from(percent).into()]))
    }

    pub(super) fn toggle(&mut self, id: StatementId) {
        let Some(toggle) = self.program.statements[id].toggle else { return };
        let count = self.counter(Counter::Own(id));
        match toggle {
            Toggle::Abstain => self.change(count, Change::Abstain, &0.into()),
            Toggle::Reinstate => self.assign(count, 0),
        }
    }

    pub(super) fn abstain(
        &mut self,
        id: StatementId,
        count: Option<&source::Expr>,
        target: &Target,
    ) {
        match count.map(|count| self.count(count)) {
            Some(amount) => self.change_all(id, target, Change::Add, amount),
            None => self.change_all(id, target, Change::Abstain, 0.into()),
        }
    }

    pub(super) fn reinstate(&mut self, id: StatementId, target: &Target) {
        self.change_all(id, target, Change::Reinstate, 0.into());
    }

    fn change_all(&mut self, id: StatementId, target: &Target, change: Change, amount: Expr) {
        match target {
            Target::Statement(other) => {
                let count = self.counter(Counter::Own(*other));
                self.change(count, change, &amount);
            }
            Target::Gerunds(gerunds) => {
                for &gerund in gerunds {
                    self.change_gerund((self.program.statements[id].unit, gerund, change), &amount);
                }
            }
        }
    }

    fn change_gerund(&mut self, key: GerundChange, amount: &Expr) {
        let (unit, gerund, change) = key;
        if self.flags.of_gerund(unit, gerund).len() <= MAX_INLINE_COUNTERS {
            return self.change_members(key, amount);
        }
        let parameter = self.variable(Role::Passed("times"), 64);
        if !self.gerund_functions.contains_key(&key) {
            let caller = mem::take(&mut self.writer);
            let entry = self.new_block();
            self.start(entry);
            self.change_members(key, &parameter.into());
            self.end(End::Return, 0);
            let Writer { mut function, .. } = mem::replace(&mut self.writer, caller);
            let verb = match change {
                Change::Abstain => "abstain_from",
                Change::Add => "abstain_more_from",
                Change::Reinstate => "reinstate",
            };
            function.name = format!("{verb}_{}", crate::print::gerund_name(gerund));
            self.gerund_functions.insert(key, self.code.functions.push(function));
        }
        self.assign(parameter, amount.clone());
        self.emit(None, Op::Call(self.gerund_functions[&key]));
    }

    fn change_members(&mut self, (unit, gerund, change): GerundChange, amount: &Expr) {
        for counter in self.flags.of_gerund(unit, gerund).to_vec() {
            let count = self.counter(counter);
            self.change(count, change, amount);
        }
    }

    fn change(&mut self, count: Var, change: Change, amount: &Expr) {
        let saturating =
            |name, amount| Expr::helper(name, Effect::Pure, 64, [count.into(), amount]);
        let value = match change {
            _ if self.flags.counter_width() == 1 => u64::from(change == Change::Abstain).into(),
            Change::Abstain => Expr::from(count).binary(BinaryOp::Max, 1),
            Change::Add => saturating("saturating_add", amount.clone()),
            Change::Reinstate => saturating("saturating_sub", 1.into()),
        };
        self.assign(count, value);
    }
}

/// `first && second`, where each is 0 or 1.
pub(super) fn both(first: Expr, second: Expr) -> Expr {
    match (first.constant(), second.constant()) {
        (Some(0), _) | (_, Some(1)) => first,
        (Some(_), _) => second,
        _ => Expr::new(Op::Both, [first, second]),
    }
}
