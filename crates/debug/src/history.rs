//! The snapshots of a run, within a bound on their memory.
//!
//! To go back is to restore the last snapshot before the goal, and to run forward from it. People
//! mostly go back a little way. So when memory runs short, the snapshots thin out with their age.

use crate::console::Position;
use crate::timeline::Moment;
use schrodie_interp::Snapshot;
use std::collections::VecDeque;

/// The longest run between two snapshots that thinning may leave. It takes a few seconds to replay.
const MAX_GAP: u64 = 1 << 28;

pub(crate) struct Checkpoint {
    pub moment: Moment,
    pub state: Snapshot,
    pub console: Position,
    pub bytes: u64,
}

/// Oldest first.
#[derive(Default)]
pub(crate) struct History {
    checkpoints: VecDeque<Checkpoint>,
    bytes: u64,
}

impl History {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn oldest(&self) -> Option<&Checkpoint> {
        self.checkpoints.front()
    }

    fn count_before(&self, clock: u64) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.moment.clock < clock)
    }

    /// The last one before `clock`, or with `skipped`, up to that many earlier.
    pub fn before(&self, clock: u64, skipped: usize) -> Option<&Checkpoint> {
        self.checkpoints.get(self.count_before(clock).checked_sub(1)?.saturating_sub(skipped))
    }

    pub fn add(&mut self, checkpoint: Checkpoint) {
        self.bytes += checkpoint.bytes;
        self.checkpoints.insert(self.count_before(checkpoint.moment.clock), checkpoint);
    }

    fn remove(&mut self, position: usize) -> bool {
        let removed = self.checkpoints.remove(position);
        self.bytes -= removed.as_ref().map_or(0, |checkpoint| checkpoint.bytes);
        removed.is_some()
    }

    pub fn drop_from(&mut self, clock: u64) {
        let kept = self.count_before(clock);
        while self.checkpoints.len() > kept {
            self.remove(self.checkpoints.len() - 1);
        }
    }

    pub fn drop_oldest(&mut self) -> bool {
        self.remove(0)
    }

    /// Removes the snapshot that leaves the smallest gap for its distance from `now`, if any can go.
    pub fn thin(&mut self, now: u64) -> bool {
        let clock =
            |position: usize| self.checkpoints.get(position).map_or(now, |it| it.moment.clock);
        let mut best = None;
        for position in 1..self.checkpoints.len() {
            let gap = clock(position + 1).saturating_sub(clock(position - 1));
            let loss = gap as f64 / (1 + now.abs_diff(clock(position))) as f64;
            if gap <= MAX_GAP && best.is_none_or(|(least, _)| loss < least) {
                best = Some((loss, position));
            }
        }
        best.is_some_and(|(_, position)| self.remove(position))
    }
}
