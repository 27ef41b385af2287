//! The input that a machine has taken from its [`Io`], and how far the program has read in it.

use crate::{Io, Stop};
use alloc::vec::Vec;
use core::mem::{self, offset_of};

/// Compiled code reads the bytes from `consumed` up to `ready` by itself. It changes only `consumed`
/// and `last_byte`, and calls the runtime for anything else.
#[repr(C)]
pub struct Input {
    consumed: usize,
    /// The length of `bytes`, or 0 while the next of them may belong to a line end.
    ready: usize,
    /// The address of `bytes`.
    address: usize,
    /// The last byte that was read as text, from which the next element is counted.
    pub(crate) last_byte: u8,
    /// The last number ended at a CR, so an LF that comes next belongs to it.
    after_return: bool,
    bytes: Vec<u8>,
}

impl Input {
    pub const CONSUMED_OFFSET: usize = offset_of!(Self, consumed);
    pub const READY_OFFSET: usize = offset_of!(Self, ready);
    pub const ADDRESS_OFFSET: usize = offset_of!(Self, address);
    pub const LAST_BYTE_OFFSET: usize = offset_of!(Self, last_byte);

    pub(crate) fn new() -> Self {
        Self {
            consumed: 0,
            ready: 0,
            address: 0,
            last_byte: 0,
            after_return: false,
            bytes: Vec::new(),
        }
    }

    /// Brings `ready` and `address` up to date.
    fn publish(&mut self) {
        self.ready = if self.after_return { 0 } else { self.bytes.len() };
        self.address = self.bytes.as_ptr() as usize;
    }

    /// What has been taken from the `Io`, but not yet read.
    pub(crate) fn unread(&self) -> &[u8] {
        &self.bytes[self.consumed..]
    }

    /// The same, unless it may start with the rest of a line end.
    pub(crate) fn at_hand(&self) -> &[u8] {
        self.bytes.get(self.consumed..self.ready).unwrap_or_default()
    }

    pub(crate) fn skip(&mut self, count: usize) {
        self.consumed += count;
    }

    pub(crate) fn note_return(&mut self) {
        self.after_return = true;
        self.publish();
    }

    /// Lets C code go on from where the program is.
    pub(crate) fn lend(&mut self, io: &mut dyn Io) -> Result<(), Stop> {
        if self.after_return {
            // The rest of the line end is the program's.
            self.peek(io)?;
        }
        let put_back = io.lend(self.unread())?;
        self.bytes.truncate(self.bytes.len() - put_back);
        self.publish();
        Ok(())
    }

    #[inline]
    pub(crate) fn read(&mut self, io: &mut dyn Io) -> Result<Option<u8>, Stop> {
        let Some(&byte) = self.at_hand().first() else { return self.await_byte(io) };
        self.consumed += 1;
        Ok(Some(byte))
    }

    pub(crate) fn peek(&mut self, io: &mut dyn Io) -> Result<Option<u8>, Stop> {
        let byte = self.read(io)?;
        self.consumed -= usize::from(byte.is_some());
        Ok(byte)
    }

    #[cold]
    fn await_byte(&mut self, io: &mut dyn Io) -> Result<Option<u8>, Stop> {
        let after_return = mem::take(&mut self.after_return);
        self.publish();
        let mut byte = self.raw_byte(io)?;
        if after_return {
            for line_end_byte in [0, b'\n'] {
                if byte == Some(line_end_byte) {
                    byte = self.raw_byte(io)?;
                }
            }
        }
        Ok(byte)
    }

    fn raw_byte(&mut self, io: &mut dyn Io) -> Result<Option<u8>, Stop> {
        if self.consumed == self.bytes.len() {
            self.bytes.clear();
            self.consumed = 0;
            let outcome = io.read(&mut self.bytes);
            self.publish();
            outcome?;
        }
        let byte = self.unread().first().copied();
        self.consumed += usize::from(byte.is_some());
        Ok(byte)
    }
}

impl Clone for Input {
    fn clone(&self) -> Self {
        let mut copy = Self { bytes: self.bytes.clone(), ..*self };
        copy.publish();
        copy
    }
}
