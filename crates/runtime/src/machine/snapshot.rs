//! A copy of a machine's state, to which a debugger can put it back.

use super::Machine;
use crate::Input;
use crate::memory::Budget;
use crate::random::Random;
use crate::store::Store;

/// It has nothing of the machine's [`crate::Io`], whose position its owner must keep.
pub struct MachineSnapshot {
    store: Store,
    random: Random,
    budget: Budget,
    input: Input,
    tape_position_out: u8,
}

impl Machine<'_> {
    /// It must be between two statements.
    pub fn snapshot(&self) -> MachineSnapshot {
        MachineSnapshot {
            store: (*self.store).clone(),
            random: self.world.random.clone(),
            budget: self.world.budget.clone(),
            input: self.world.streams.input.clone(),
            tape_position_out: self.world.streams.tape_position_out,
        }
    }

    pub fn restore(&mut self, snapshot: &MachineSnapshot) {
        // A statement that has failed may have left something half done.
        self.drop_pending();
        // The old arrays go first, so that there are never two sets of them.
        self.store.arrays.clear();
        *self.store = snapshot.store.clone();
        self.world.random = snapshot.random.clone();
        self.world.budget = snapshot.budget.clone();
        self.world.streams.input = snapshot.input.clone();
        self.world.streams.tape_position_out = snapshot.tape_position_out;
    }

    /// About how many bytes a snapshot takes, with the copies that any threads hold.
    pub fn snapshot_bytes(&self) -> u64 {
        const BYTES_PER_VARIABLE: usize = 192;
        let stashes: usize = self.store.stashes.iter().map(|stash| stash.uncharged_bytes()).sum();
        self.world.budget.used() + (stashes + BYTES_PER_VARIABLE * self.store.names.len()) as u64
    }
}
