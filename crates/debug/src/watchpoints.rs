//! Expressions that stop the program when their value changes.

use crate::breakpoints::BreakpointId;
use crate::watch::Watch;
use schrodie_check::Program;
use schrodie_interp::Interpreter;
use std::collections::BTreeMap;

/// A value is `None` while there is none, as for an element of an array that has no size yet.
#[derive(Debug, PartialEq)]
pub struct Change {
    pub id: BreakpointId,
    pub old: Option<u128>,
    pub new: Option<u128>,
}

/// Each with the value that it had when it was last looked at.
#[derive(Default)]
pub(crate) struct Watchpoints(BTreeMap<BreakpointId, (Watch, Option<u128>)>);

impl Watchpoints {
    pub fn set(&mut self, id: BreakpointId, watch: Watch, value: Option<u128>) {
        self.0.insert(id, (watch, value));
    }

    pub fn remove(&mut self, id: BreakpointId) {
        self.0.remove(&id);
    }

    /// What has changed since the last call.
    pub fn update(&mut self, program: &Program, interpreter: &mut Interpreter) -> Vec<Change> {
        let mut changes = Vec::new();
        for (&id, (watch, value)) in &mut self.0 {
            let new = watch.value(program, interpreter).ok();
            if new != *value {
                changes.push(Change { id, old: *value, new });
                *value = new;
            }
        }
        changes
    }
}
