//! What a debugger needs to go back: copies of the state, and a record of what C has done.

use crate::threads::Scheduler;
use crate::{Interpreter, Interruption, NextEntry};
use cranelift_entity::{EntityRef, SecondaryMap};
use schrodie_check::{Output, StatementId, VariableId};
use schrodie_runtime::{Array, MachineSnapshot, Stop};

pub struct Snapshot {
    machine: MachineSnapshot,
    scalars: SecondaryMap<VariableId, u64>,
    ignored: SecondaryMap<VariableId, bool>,
    abstentions: SecondaryMap<StatementId, u64>,
    stack: Vec<NextEntry>,
    current: StatementId,
    created_labels: Vec<u64>,
    scheduler: Option<Box<Scheduler>>,
}

/// What one call of a C function has done.
#[derive(Clone)]
pub struct CCall {
    pub result: Result<u64, Stop>,
    /// The arrays that it was given, as it left them.
    pub arrays: Vec<(VariableId, Array)>,
}

/// C may do anything, so a call that has been made once must not be made again.
pub trait CRecorder {
    fn is_replaying(&self) -> bool;
    fn replay(&mut self) -> CCall;
    fn record(&mut self, call: CCall);
}

impl<'a> Interpreter<'a> {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            machine: self.machine.snapshot(),
            scalars: self.scalars.clone(),
            ignored: self.ignored.clone(),
            abstentions: self.abstentions.clone(),
            stack: self.stack.clone(),
            current: self.current,
            created_labels: self.created_labels.clone(),
            scheduler: self.scheduler.clone(),
        }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.machine.restore(&snapshot.machine);
        self.scalars.clone_from(&snapshot.scalars);
        self.ignored.clone_from(&snapshot.ignored);
        self.abstentions.clone_from(&snapshot.abstentions);
        self.stack.clone_from(&snapshot.stack);
        self.current = snapshot.current;
        self.created_labels.clone_from(&snapshot.created_labels);
        self.scheduler.clone_from(&snapshot.scheduler);
    }

    /// About how many bytes a snapshot takes.
    pub fn snapshot_bytes(&self) -> u64 {
        let words =
            self.program.statements.len() + 2 * self.program.variables.len() + self.stack.len();
        // The budget charges a thread's variables at less than they take.
        let factor = if self.scheduler.is_some() { 2 } else { 1 };
        factor * self.machine.snapshot_bytes() + 8 * words as u64
    }

    pub fn record_c_calls(&mut self, recorder: impl CRecorder + 'a) {
        self.c_recorder = Some(Box::new(recorder));
    }

    /// Calls an import whose arguments have been added, or replays that.
    pub(crate) fn call_c(
        &mut self,
        import: usize,
        arguments: &[Output],
    ) -> Result<u64, Interruption> {
        let arrays = arguments.iter().filter_map(|argument| match *argument {
            Output::Text(array) => Some(array),
            Output::Number(_) => None,
        });
        for array in arrays.clone() {
            self.record_store(array, None);
        }
        let Some(recorder) = &mut self.c_recorder else {
            return Ok(self.machine.call_c(import)?);
        };
        if !recorder.is_replaying() {
            let result = self.machine.call_c(import);
            let arrays =
                arrays.filter_map(|id| Some((id, self.machine.array(id.index())?.clone())));
            recorder.record(CCall { result: result.clone(), arrays: arrays.collect() });
            return Ok(result?);
        }
        self.machine.lend_streams()?;
        self.machine.drop_pending();
        let CCall { result, arrays } = recorder.replay();
        for (id, changed) in arrays {
            if let Some(array) = self.machine.array_mut(id.index()) {
                *array = changed;
            }
        }
        Ok(result?)
    }

    /// A word that is no variable, but that goes with them into a thread's copy, and back with a
    /// `GO BACK`. A debugger notes in it when a variable was last written.
    pub fn mark(&mut self) -> &mut u64 {
        &mut self.scalars[VariableId::new(self.program.variables.len())]
    }
}
