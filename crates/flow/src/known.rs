//! What is known at a point, of the scalars and abstentions that decide where control goes.

use crate::values::Values;
use cranelift_entity::EntityRef;
use schrodie_check::{Program, StatementId, VariableId};

// These bound the time that each statement takes. Past them, less is known.
const MAX_SCALARS: usize = 12;
const MAX_ABSTENTIONS: usize = 32;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Known {
    /// Oldest first. A scalar that is not listed may hold anything.
    scalars: Vec<(VariableId, Values)>,
    /// The counts that are not what they were at the start, in order. `None` is any count.
    abstentions: Vec<(StatementId, Option<Values>)>,
    /// Whether there were too many to list, so that no count is known.
    has_lost_abstentions: bool,
    /// What the routine may have changed so far, as a bit for each id modulo 64. The rest is as its
    /// caller left it, and each caller knows that better than the routine does.
    touched_scalars: u64,
    touched_abstentions: u64,
}

fn bit(id: impl EntityRef) -> u64 {
    1 << (id.index() % 64)
}

fn at_start(program: &Program, id: StatementId) -> Option<Values> {
    Some(Values::one(program.statements[id].starts_abstained.into()))
}

impl Known {
    /// After code that could not be followed.
    pub fn nothing() -> Self {
        Self {
            has_lost_abstentions: true,
            touched_scalars: u64::MAX,
            touched_abstentions: u64::MAX,
            ..Self::default()
        }
    }

    pub fn scalar(&self, variable: VariableId) -> Option<Values> {
        self.scalars.iter().find(|&&(other, _)| other == variable).map(|&(_, values)| values)
    }

    /// Records a store.
    pub fn set_scalar(&mut self, variable: VariableId, values: Option<Values>) {
        self.touched_scalars |= bit(variable);
        self.learn_scalar(variable, values);
    }

    /// Records what a branch has shown.
    pub fn learn_scalar(&mut self, variable: VariableId, values: Option<Values>) {
        self.scalars.retain(|&(other, _)| other != variable);
        self.scalars.extend(values.map(|values| (variable, values)));
        if self.scalars.len() > MAX_SCALARS {
            self.scalars.remove(0);
        }
    }

    pub fn has_lost_abstentions(&self) -> bool {
        self.has_lost_abstentions
    }

    pub fn abstention(&self, program: &Program, id: StatementId) -> Option<Values> {
        match self.abstentions.binary_search_by_key(&id, |&(other, _)| other) {
            _ if self.has_lost_abstentions => None,
            Ok(at) => self.abstentions[at].1,
            Err(_) => at_start(program, id),
        }
    }

    pub fn set_abstention(&mut self, program: &Program, id: StatementId, counts: Option<Values>) {
        self.touched_abstentions |= bit(id);
        self.list_abstention(program, id, counts);
    }

    fn list_abstention(&mut self, program: &Program, id: StatementId, counts: Option<Values>) {
        self.abstentions.retain(|&(other, _)| other != id);
        if counts != at_start(program, id) {
            let at = self.abstentions.partition_point(|&(other, _)| other < id);
            self.abstentions.insert(at, (id, counts));
        }
        if self.has_lost_abstentions || self.abstentions.len() > MAX_ABSTENTIONS {
            self.has_lost_abstentions = true;
            self.abstentions.clear();
        }
    }

    /// What a callee starts with. It learns no scalar, so that its graph holds for any operands.
    pub fn for_callee(&self) -> Self {
        Self {
            abstentions: self.abstentions.clone(),
            has_lost_abstentions: self.has_lost_abstentions,
            ..Self::default()
        }
    }

    /// What is known after a call, when the callee has left with `exit` known.
    pub fn after_call(&self, program: &Program, exit: &Self) -> Self {
        let mut after = self.clone();
        after.touched_scalars |= exit.touched_scalars;
        after.scalars.retain(|&(variable, _)| exit.touched_scalars & bit(variable) == 0);
        for &(variable, values) in &exit.scalars {
            if exit.touched_scalars & bit(variable) != 0 {
                after.learn_scalar(variable, Some(values));
            }
        }
        if exit.touched_abstentions != 0 {
            after.touched_abstentions |= exit.touched_abstentions;
            after.has_lost_abstentions |= exit.has_lost_abstentions;
            for &(id, _) in self.abstentions.iter().chain(&exit.abstentions) {
                if exit.touched_abstentions & bit(id) != 0 {
                    after.list_abstention(program, id, exit.abstention(program, id));
                }
            }
        }
        after
    }

    /// What holds if either does. To `widen` is to give up on each value that differs, which makes
    /// a loop settle at once.
    pub fn join(&self, program: &Program, other: &Self, widen: bool) -> Self {
        let union = |own: Option<Values>, other: Option<Values>| {
            own?.union(other?).filter(|&all| !widen || Some(all) == own)
        };
        let mut joined = Self {
            has_lost_abstentions: self.has_lost_abstentions || other.has_lost_abstentions,
            touched_scalars: self.touched_scalars | other.touched_scalars,
            touched_abstentions: self.touched_abstentions | other.touched_abstentions,
            ..Self::default()
        };
        for &(variable, values) in &self.scalars {
            if let Some(all) = union(Some(values), other.scalar(variable)) {
                joined.scalars.push((variable, all));
            }
        }
        for &(id, _) in self.abstentions.iter().chain(&other.abstentions) {
            let counts = union(self.abstention(program, id), other.abstention(program, id));
            joined.list_abstention(program, id, counts);
        }
        joined
    }
}
