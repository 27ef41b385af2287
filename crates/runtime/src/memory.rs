//! The budget that arrays and stashes draw on.

use crate::{ErrorCode, Stop};
use alloc::format;

pub(crate) struct Budget {
    limit: u64,
    used: u64,
    pub spent_on: &'static str,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, used: 0, spent_on: "arrays and stashes" }
    }

    pub fn remaining(&self) -> u64 {
        self.limit - self.used
    }

    #[inline]
    pub fn charge(&mut self, bytes: u64) -> Result<(), Stop> {
        if bytes > self.remaining() {
            return Err(self.over_limit());
        }
        self.used += bytes;
        Ok(())
    }

    #[cold]
    fn over_limit(&self) -> Stop {
        let what = self.spent_on;
        let cause = format!(
            "{what} would need more than the limit of {} bytes; \
             SCHRODIE_MEMORY changes the limit",
            self.limit
        );
        Stop::new(ErrorCode::OutOfMemory, cause)
    }

    pub fn refund(&mut self, bytes: u64) {
        self.used -= bytes;
    }
}

pub(crate) fn exhausted() -> Stop {
    Stop::new(ErrorCode::OutOfMemory, "the system has no more memory for arrays and stashes")
}
