//! The budget that arrays and stashes draw on.

use crate::{ErrorCode, Stop};
use alloc::format;

pub(crate) struct Budget {
    limit: u64,
    used: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, used: 0 }
    }

    pub fn remaining(&self) -> u64 {
        self.limit - self.used
    }

    pub fn charge(&mut self, bytes: u64) -> Result<(), Stop> {
        if bytes > self.remaining() {
            let cause = format!(
                "arrays and stashes would need more than the limit of {} bytes; \
                 SCHRODIE_MEMORY changes the limit",
                self.limit
            );
            return Err(Stop::new(ErrorCode::OutOfMemory, cause));
        }
        self.used += bytes;
        Ok(())
    }

    pub fn refund(&mut self, bytes: u64) {
        self.used -= bytes;
    }
}

pub(crate) fn exhausted() -> Stop {
    Stop::new(ErrorCode::OutOfMemory, "the system has no more memory for arrays and stashes")
}
