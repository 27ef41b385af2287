//! `CREATE`, and where a created statement goes.

use crate::step::trap;
use crate::{Interpreter, Interruption};
use schrodie_check::{Data, StatementId};
use schrodie_runtime::TrapKind;

impl Interpreter<'_> {
    pub(crate) fn create(&mut self, shape: usize, label: u64) {
        self.created_labels.resize(self.created_labels.len().max(shape + 1), 0);
        self.created_labels[shape] = label;
    }

    /// Readies the operands, and gives the label to call.
    pub(crate) fn enter_created(
        &mut self,
        shape: usize,
        enter: &Data,
    ) -> Result<u64, Interruption> {
        match self.created_labels.get(shape) {
            None | Some(0) => trap(TrapKind::NoMeaning, 0),
            Some(&label) => self.execute(enter).map(|()| label),
        }
    }

    /// The callee, once the statement's entry has been pushed.
    pub(crate) fn created_callee(
        &mut self,
        id: StatementId,
        label: u64,
    ) -> Result<StatementId, Interruption> {
        let callees = &self.program.unit_of(id).created_callees;
        let Ok(position) = callees.binary_search_by_key(&label, |callee| callee.0) else {
            self.stack.pop();
            return trap(TrapKind::NoLabel, label);
        };
        Ok(callees[position].1)
    }
}
