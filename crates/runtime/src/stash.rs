//! The stash of a scalar.

use crate::Stop;
use crate::memory::{Budget, exhausted};
use alloc::vec::Vec;
use core::mem::{ManuallyDrop, offset_of};

/// Every stash starts with room for this many entries, which are not charged to the budget.
pub const FREE_STASH_ENTRIES: usize = 8;

/// A `Vec<u64>` with a fixed layout, so that compiled code can push and pop without a call.
///
/// Only growth is charged, and a stash never shrinks. So compiled code that keeps an entry in a
/// register runs out of memory at the same statement as the interpreter, if it makes room anyway.
#[repr(C)]
pub struct Stash {
    entries: *mut u64,
    length: usize,
    capacity: usize,
}

impl Stash {
    pub const ENTRIES_OFFSET: usize = offset_of!(Self, entries);
    pub const LENGTH_OFFSET: usize = offset_of!(Self, length);
    pub const CAPACITY_OFFSET: usize = offset_of!(Self, capacity);

    pub(crate) fn new() -> Self {
        Self::from_vec(Vec::with_capacity(FREE_STASH_ENTRIES))
    }

    fn from_vec(vec: Vec<u64>) -> Self {
        let mut vec = ManuallyDrop::new(vec);
        Self { entries: vec.as_mut_ptr(), length: vec.len(), capacity: vec.capacity() }
    }

    fn edit<T>(&mut self, change: impl FnOnce(&mut Vec<u64>) -> T) -> T {
        // SAFETY: the fields are the parts of a `Vec`, and are replaced before they are used again.
        let vec = unsafe { Vec::from_raw_parts(self.entries, self.length, self.capacity) };
        let mut vec = ManuallyDrop::new(vec);
        let result = change(&mut vec);
        self.entries = vec.as_mut_ptr();
        self.length = vec.len();
        self.capacity = vec.capacity();
        result
    }

    /// The entries, oldest first.
    pub fn entries(&self) -> &[u64] {
        // SAFETY: the first `length` entries are initialized, and live as long as `self`.
        unsafe { core::slice::from_raw_parts(self.entries, self.length) }
    }

    /// Makes room for at least one more entry than fits now.
    pub(crate) fn grow(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let extra = self.capacity.min((budget.remaining() / 8) as usize).max(1);
        budget.charge(extra as u64 * 8)?;
        let spare = self.capacity - self.length + extra;
        self.edit(|vec| vec.try_reserve_exact(spare)).map_err(|_| exhausted())
    }

    pub(crate) fn push(&mut self, value: u64, budget: &mut Budget) -> Result<(), Stop> {
        if self.length == self.capacity {
            self.grow(budget)?;
        }
        self.edit(|vec| vec.push(value));
        Ok(())
    }

    pub(crate) fn pop(&mut self) -> Option<u64> {
        self.edit(Vec::pop)
    }
}

impl Clone for Stash {
    /// The copy has as much room, since compiled code may count on room that it has made.
    fn clone(&self) -> Self {
        let mut entries = Vec::with_capacity(self.capacity);
        entries.extend_from_slice(self.entries());
        Self::from_vec(entries)
    }
}

impl Drop for Stash {
    fn drop(&mut self) {
        self.edit(|vec| *vec = Vec::new());
    }
}

// SAFETY: a stash owns its entries, as the `Vec` that it stands for would.
unsafe impl Send for Stash {}
