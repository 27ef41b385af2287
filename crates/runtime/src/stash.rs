//! The stash of a scalar.

use crate::Stop;
use crate::memory::Budget;
use alloc::vec::Vec;
use core::mem::offset_of;

/// Every stash starts with room for this many entries.
pub const INITIAL_STASH_ENTRIES: usize = 8;
/// A stash is charged to the budget only for its growth past this many. So compiled code may keep a
/// stash that never gets larger somewhere else, and no program can tell.
pub const UNCHARGED_STASH_ENTRIES: usize = 512;

/// A stack of words, which compiled code can push and pop through a [`StashWindow`].
///
/// Only growth is charged, and a stash never shrinks. So compiled code that keeps an entry in a
/// register runs out of memory at the same statement as the interpreter, if it makes room anyway.
pub struct Stash(Vec<u64>);

/// The addresses that compiled code needs. It moves only `top`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct StashWindow {
    /// The first free entry.
    top: *mut u64,
    bottom: *mut u64,
    /// Just past the last entry that there is room for.
    end: *mut u64,
}

impl StashWindow {
    pub const TOP_OFFSET: usize = offset_of!(Self, top);
    pub const BOTTOM_OFFSET: usize = offset_of!(Self, bottom);
    pub const END_OFFSET: usize = offset_of!(Self, end);
}

impl Stash {
    pub(crate) fn new() -> Self {
        Self(Vec::with_capacity(INITIAL_STASH_ENTRIES))
    }

    /// Valid until the stash is next changed through `self`.
    pub fn window(&mut self) -> StashWindow {
        let bottom = self.0.as_mut_ptr();
        let top = bottom.wrapping_add(self.0.len());
        StashWindow { top, bottom, end: bottom.wrapping_add(self.0.capacity()) }
    }

    /// Takes over the pushes and pops that were made through a window.
    ///
    /// # Safety
    ///
    /// `window` must be this stash's, still valid, and every entry below its top must be written.
    pub unsafe fn catch_up(&mut self, window: StashWindow) {
        // SAFETY: the caller promises that the top is within the buffer, above written entries.
        unsafe { self.0.set_len(window.top.offset_from_unsigned(window.bottom)) }
    }

    /// The bytes of its room that are not charged to the budget.
    pub(crate) fn uncharged_bytes(&self) -> usize {
        self.0.capacity().min(UNCHARGED_STASH_ENTRIES) * 8
    }

    /// The entries, oldest first.
    pub fn entries(&self) -> &[u64] {
        &self.0
    }

    /// Makes room for at least one more entry than fits now.
    pub(crate) fn grow(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let mut extra = self.0.capacity();
        if extra >= UNCHARGED_STASH_ENTRIES {
            extra = (budget.remaining() / 8).clamp(1, extra as u64) as usize;
            budget.charge(extra as u64 * 8)?;
        }
        let spare = self.0.capacity() - self.0.len() + extra;
        self.0.try_reserve_exact(spare).map_err(|_| budget.exhausted())
    }

    pub(crate) fn push(&mut self, value: u64, budget: &mut Budget) -> Result<(), Stop> {
        if self.0.len() == self.0.capacity() {
            self.grow(budget)?;
        }
        self.0.push(value);
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn pop(&mut self) -> Option<u64> {
        self.0.pop()
    }
}

impl Clone for Stash {
    /// The copy has as much room, since compiled code may count on room that it has made.
    fn clone(&self) -> Self {
        let mut entries = Vec::with_capacity(self.0.capacity());
        entries.extend_from_slice(self.entries());
        Self(entries)
    }
}
