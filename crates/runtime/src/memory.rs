//! The budget that arrays, stashes and threads draw on.
//!
//! The system may run out before the budget does. A large block that it refuses is an error like any
//! other, but a small one aborts the program, and its output is lost. So as the total grows, the budget
//! asks the system every so often whether it still has some headroom, and fails while it has.

use crate::{ErrorCode, Interface, Stop};
use alloc::format;
use alloc::vec::Vec;
use core::hint::black_box;

/// The headroom is an eighth of what is in use, within these bounds.
const MIN_HEADROOM: u64 = 2 << 20;
const MAX_HEADROOM: u64 = 32 << 20;
/// An allocator that is short of room may take a whole page for each block of a few words. So the
/// headroom must be this many times what is charged before the system is asked again.
const WORST_OVERHEAD: u64 = 128;

#[derive(Clone)]
pub(crate) struct Budget {
    limit: u64,
    used: u64,
    interface: Interface,
    /// How far `used` may rise with no more questions. It is at most the limit.
    assured: u64,
    /// More headroom, for tables that are not charged and that grow by doubling.
    pub extra_headroom: u64,
    pub spent_on: &'static str,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        let assured = limit.min(MIN_HEADROOM / WORST_OVERHEAD);
        Self {
            limit,
            used: 0,
            assured,
            extra_headroom: 0,
            spent_on: "arrays and stashes",
            interface: Interface::default(),
        }
    }

    pub fn advising(self, interface: Interface) -> Self {
        Self { interface, ..self }
    }

    pub fn used(&self) -> u64 {
        self.used
    }

    pub fn remaining(&self) -> u64 {
        self.limit - self.used
    }

    #[inline]
    pub fn charge(&mut self, bytes: u64) -> Result<(), Stop> {
        if bytes > self.assured - self.used {
            self.assure(bytes)?;
        }
        self.used += bytes;
        Ok(())
    }

    #[cold]
    fn assure(&mut self, bytes: u64) -> Result<(), Stop> {
        if bytes > self.remaining() {
            let advice = self.interface.if_shell("; SCHRODIE_MEMORY changes the limit");
            let cause = format!(
                "{} would need more than the limit of {} bytes{advice}",
                self.spent_on, self.limit
            );
            return Err(Stop::new(ErrorCode::OutOfMemory, cause));
        }
        let headroom = (self.used / 8).clamp(MIN_HEADROOM, MAX_HEADROOM);
        if !system_has(bytes + headroom + self.extra_headroom) {
            return Err(self.exhausted());
        }
        self.assured = self.limit.min(self.used + bytes + headroom / WORST_OVERHEAD);
        Ok(())
    }

    /// Makes the next charge ask the system.
    pub fn ask_again(&mut self) {
        self.assured = self.used;
    }

    pub fn refund(&mut self, bytes: u64) {
        self.used -= bytes;
    }

    #[cold]
    pub fn exhausted(&self) -> Stop {
        let cause = format!("the system has no more memory for {}", self.spent_on);
        Stop::new(ErrorCode::OutOfMemory, cause)
    }
}

/// Borrows a block and gives it back. It is never touched, so this is cheap at any size.
fn system_has(bytes: u64) -> bool {
    let mut block: Vec<u8> = Vec::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|size| block.try_reserve_exact(size).is_ok());
    // Or else the compiler may leave the allocation out.
    black_box(&mut block);
    // If a large block is freed whole, glibc stops giving arrays of its size fresh pages of zeros.
    block.shrink_to(1);
    is_granted
}
