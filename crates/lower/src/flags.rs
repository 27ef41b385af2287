//! Abstention counts and `IGNORE` flags, which exist only where some statement can change them.
//!
//! Statements that only a gerund can reach always have the same count, so they share one slot.

use crate::{Lowering, SharedKey, SlotKey};
use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_check::{
    Control, Data, Op, Program, Statement, StatementId, Target, Toggle, UnitId, VariableId,
};
use schrodie_ir::{BinaryOp, Value};
use schrodie_syntax::Gerund;

/// A gerund with more counters than this is changed by shared code.
const MAX_INLINE_COUNTERS: usize = 16;
const AMOUNT: SlotKey = SlotKey::Scratch("amount");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Counter {
    Own(StatementId),
    Class { unit: UnitId, gerund: Gerund, starts_abstained: bool },
}

impl Counter {
    pub fn name(self) -> String {
        match self {
            Self::Own(id) => format!("abstained/{id}"),
            Self::Class { unit, gerund, starts_abstained } => {
                format!("abstained/{unit}/{gerund:?}/{}", u8::from(starts_abstained))
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    /// 0 becomes 1.
    Abstain,
    /// Adds the slot `amount`.
    Add,
    Reinstate,
}

#[derive(Default)]
pub struct Flags {
    named: EntitySet<StatementId>,
    gerunds: FxHashMap<(UnitId, Gerund), Vec<Counter>>,
    ignorable: EntitySet<VariableId>,
    /// Whether a count can pass 1.
    has_computed_abstain: bool,
}

impl Flags {
    pub fn find(program: &Program) -> Self {
        let mut flags = Self::default();
        let mut gerunds = FxHashSet::default();
        for (id, statement) in &program.statements {
            // A retried statement may run although it is abstained.
            if statement.toggle.is_some() || statement.maybe {
                flags.named.insert(id);
            }
            flags.has_computed_abstain |=
                matches!(statement.op, Op::Control(Control::Abstain(Some(_), _)));
            match &statement.op {
                Op::Control(Control::Abstain(_, target))
                | Op::Control(Control::Reinstate(target)) => match target {
                    Target::Statement(target) => {
                        flags.named.insert(*target);
                    }
                    Target::Gerunds(list) => {
                        gerunds.extend(list.iter().map(|&gerund| (statement.unit, gerund)))
                    }
                },
                Op::Data(Data::Ignore(variables)) => {
                    flags.ignorable.extend(variables.iter().copied())
                }
                _ => {}
            }
        }
        for (unit, gerund) in gerunds {
            flags.gerunds.insert((unit, gerund), Vec::new());
            let members = program.units[unit].with_gerund(gerund).iter();
            let mut counters: Vec<_> =
                members.filter_map(|&id| flags.counter(program, id)).collect();
            counters.sort();
            counters.dedup();
            flags.gerunds.insert((unit, gerund), counters);
        }
        flags
    }

    /// `None` if the statement's count never changes.
    pub fn counter(&self, program: &Program, id: StatementId) -> Option<Counter> {
        if self.named.contains(id) {
            return Some(Counter::Own(id));
        }
        let statement = &program.statements[id];
        let Statement { unit, starts_abstained, .. } = *statement;
        let gerund = statement.gerund?;
        self.gerunds.contains_key(&(unit, gerund)).then_some(Counter::Class {
            unit,
            gerund,
            starts_abstained,
        })
    }

    /// The counters of the statements that some `ABSTAIN` or `REINSTATE` names by this gerund.
    pub fn of_gerund(&self, unit: UnitId, gerund: Gerund) -> &[Counter] {
        &self.gerunds[&(unit, gerund)]
    }

    pub fn counter_width(&self) -> u32 {
        if self.has_computed_abstain { 64 } else { 1 }
    }

    pub fn can_be_ignored(&self, variable: VariableId) -> bool {
        self.ignorable.contains(variable)
    }
}

impl Lowering<'_> {
    pub(crate) fn initialize_counters(&mut self) {
        let program = self.program;
        let abstained =
            program.statements.iter().filter(|(_, statement)| statement.starts_abstained);
        let mut counters: Vec<_> =
            abstained.filter_map(|(id, _)| self.flags.counter(program, id)).collect();
        counters.sort();
        counters.dedup();
        for counter in counters {
            self.set_constant(SlotKey::Counter(counter), 1);
            self.split_if_long();
        }
    }

    pub(crate) fn abstain(&mut self, id: StatementId, added: Option<Value>, target: &Target) {
        if let Some(amount) = added {
            self.set(AMOUNT, amount);
        }
        self.change_target(id, target, if added.is_some() { Change::Add } else { Change::Abstain });
    }

    pub(crate) fn change_target(&mut self, id: StatementId, target: &Target, change: Change) {
        let gerunds = match target {
            Target::Statement(single) => return self.change(Counter::Own(*single), change),
            Target::Gerunds(gerunds) => gerunds,
        };
        let unit = self.program.statements[id].unit;
        for &gerund in gerunds {
            let change_all = |this: &mut Self| {
                for counter in this.flags.gerunds[&(unit, gerund)].clone() {
                    this.change(counter, change);
                    this.split_if_long();
                }
            };
            if self.flags.gerunds[&(unit, gerund)].len() > MAX_INLINE_COUNTERS {
                self.share(SharedKey::Gerund(unit, gerund, change), change_all);
            } else {
                change_all(self);
            }
        }
    }

    fn change(&mut self, counter: Counter, change: Change) {
        let key = SlotKey::Counter(counter);
        if !self.flags.has_computed_abstain {
            return self.set_constant(key, (change == Change::Abstain).into());
        }
        let count = self.get(key);
        // Spelled with `min` and `max`, the count keeps an exact range. So where a program abstains
        // and then reinstates as an `if`, the optimizer sees that it is back at 0.
        let changed = match change {
            Change::Abstain => self.block.binary_with(BinaryOp::Max, count, 1),
            Change::Add => {
                let amount = self.get(AMOUNT);
                let room = self.block.binary_with(BinaryOp::Xor, amount, u64::MAX);
                let unsaturated = self.block.binary(BinaryOp::Min, count, room);
                self.block.binary(BinaryOp::Add, unsaturated, amount)
            }
            Change::Reinstate => {
                let at_least_one = self.block.binary_with(BinaryOp::Max, count, 1);
                self.block.binary_with(BinaryOp::Sub, at_least_one, 1)
            }
        };
        self.set(key, changed);
    }

    pub(crate) fn toggle(&mut self, id: StatementId) {
        match self.program.statements[id].toggle {
            Some(Toggle::Abstain) => self.change(Counter::Own(id), Change::Abstain),
            Some(Toggle::Reinstate) => self.set_constant(SlotKey::Counter(Counter::Own(id)), 0),
            None => {}
        }
    }

    pub(crate) fn ignored(&mut self, variable: VariableId) -> Value {
        if self.flags.can_be_ignored(variable) {
            self.get(SlotKey::Ignored(variable))
        } else {
            self.block.constant(0)
        }
    }
}
