//! The breakpoints that are set, and which of them a statement hits.

use crate::error::Error;
use crate::watch::Watch;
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
    /// An index of `by_id`, since every statement that runs is looked up.
    by_statement: BTreeMap<StatementId, BTreeSet<BreakpointId>>,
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
            }
        }
    }

    /// Tests the breakpoints on the interpreter's current statement.
    pub fn hits(&self, program: &Program, interpreter: &mut Interpreter) -> Hits {
        let mut hits = Hits::default();
        let Some(ids) = self.by_statement.get(&interpreter.current()) else {
            return hits;
        };
        for id in ids {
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
        hits
    }
}
