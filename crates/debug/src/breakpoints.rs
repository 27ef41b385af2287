//! The breakpoints that are set, and which of them a statement hits.

use crate::error::Error;
use crate::watch::Watch;
use cranelift_entity::EntitySet;
use schrodie_check::{Program, StatementId};
use schrodie_interp::Interpreter;
use std::collections::{BTreeMap, BTreeSet};

/// The front end numbers its breakpoints, since it may have some before it has a program.
pub type BreakpointId = u32;

struct Breakpoint {
    statements: Vec<StatementId>,
    /// A condition that does not parse is reported when its statement is reached.
    condition: Option<Result<Watch, Error>>,
}

#[derive(Default)]
pub(crate) struct Breakpoints {
    by_id: BTreeMap<BreakpointId, Breakpoint>,
    /// Indexes of `by_id`. Every statement that runs is looked up in the second.
    by_statement: BTreeMap<StatementId, BTreeSet<BreakpointId>>,
    statements: EntitySet<StatementId>,
}

/// The breakpoints that stop the program at one statement.
#[derive(Default)]
pub(crate) struct Hits {
    pub ids: Vec<BreakpointId>,
    pub broken_condition: Option<Error>,
}

impl Breakpoints {
    pub fn set(
        &mut self,
        id: BreakpointId,
        statements: &[StatementId],
        condition: Option<Result<Watch, Error>>,
    ) {
        self.remove(id);
        for &statement in statements {
            self.by_statement.entry(statement).or_default().insert(id);
            self.statements.insert(statement);
        }
        self.by_id.insert(id, Breakpoint { statements: statements.to_vec(), condition });
    }

    pub fn remove(&mut self, id: BreakpointId) {
        let Some(breakpoint) = self.by_id.remove(&id) else {
            return;
        };
        for statement in &breakpoint.statements {
            if let Some(ids) = self.by_statement.get_mut(statement) {
                ids.remove(&id);
                if ids.is_empty() {
                    self.statements.remove(*statement);
                }
            }
        }
    }

    #[inline]
    pub fn is_at(&self, statement: StatementId) -> bool {
        self.statements.contains(statement)
    }

    /// Tests the breakpoints on the interpreter's current statement.
    #[inline]
    pub fn hits(&self, program: &Program, interpreter: &mut Interpreter) -> Option<Hits> {
        if !self.is_at(interpreter.current()) {
            return None;
        }
        let mut hits = Hits::default();
        for id in &self.by_statement[&interpreter.current()] {
            let value = match &self.by_id[id].condition {
                None => Ok(1),
                Some(Ok(watch)) => watch.value(program, interpreter),
                Some(Err(error)) => Err(error.clone()),
            };
            if value != Ok(0) {
                hits.ids.push(*id);
            }
            if let Err(error) = value {
                hits.broken_condition = Some(error);
            }
        }
        Some(hits).filter(|hits| !hits.ids.is_empty())
    }
}
