//! Where a program's bytes come from and go to.

use crate::Stop;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU8, AtomicUsize};

pub trait Io {
    /// Puts the next bytes of input into the empty `buffer`: at least one, or none at the end.
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop>;

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop>;

    /// Passes on whatever [`Self::write`] has held back.
    fn flush(&mut self) -> Result<(), Stop> {
        Ok(())
    }

    /// C code is about to run, and may use the same streams. `unread` is input that the program has
    /// taken and not read. Gives how many bytes from its end have been put back.
    fn lend(&mut self, _unread: &[u8]) -> Result<usize, Stop> {
        self.flush().map(|()| 0)
    }

    /// The C function that the streams were lent to has returned.
    fn reclaim(&mut self) -> Result<(), Stop> {
        Ok(())
    }

    /// The buffer, if all that [`Self::write`] does with bytes that fit is to append them to one.
    /// The machine then appends them itself.
    fn output_buffer(&self) -> Option<&'static OutputBuffer> {
        None
    }
}

impl<T: Io + ?Sized> Io for &mut T {
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        (**self).read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        (**self).write(bytes)
    }

    fn flush(&mut self) -> Result<(), Stop> {
        (**self).flush()
    }

    fn lend(&mut self, unread: &[u8]) -> Result<usize, Stop> {
        (**self).lend(unread)
    }

    fn reclaim(&mut self) -> Result<(), Stop> {
        (**self).reclaim()
    }

    fn output_buffer(&self) -> Option<&'static OutputBuffer> {
        (**self).output_buffer()
    }
}

/// Input and output in memory.
#[derive(Default)]
pub struct Buffers {
    pub input: VecDeque<u8>,
    pub output: Vec<u8>,
}

impl Buffers {
    pub fn with_input(input: &[u8]) -> Self {
        Self { input: input.iter().copied().collect(), output: Vec::new() }
    }
}

impl Io for Buffers {
    /// Gives one byte at a time, so that the machine holds no more than it has looked at.
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        buffer.extend(self.input.pop_front());
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.output.extend(bytes);
        Ok(())
    }
}

/// Output that has yet to be written. One thread appends, and a signal handler or another thread
/// may read at any moment: bytes are stored before the length counts them.
pub struct OutputBuffer {
    length: AtomicUsize,
    bytes: [AtomicU8; Self::CAPACITY],
}

impl OutputBuffer {
    pub const CAPACITY: usize = 16 * 1024;

    pub const fn empty() -> Self {
        Self { length: AtomicUsize::new(0), bytes: [const { AtomicU8::new(0) }; Self::CAPACITY] }
    }

    pub fn contents(&self) -> &[AtomicU8] {
        &self.bytes[..self.length.load(Acquire)]
    }

    pub fn clear(&self) {
        self.length.store(0, Release);
    }

    /// Appends all of the bytes if they fit, and otherwise takes none. Says whether they fit.
    #[inline]
    #[must_use]
    pub fn append(&self, bytes: impl ExactSizeIterator<Item = u8>) -> bool {
        let start = self.length.load(Relaxed);
        let end = start.wrapping_add(bytes.len());
        let Some(room) = self.bytes.get(start..end) else {
            return false;
        };
        for (place, byte) in room.iter().zip(bytes) {
            place.store(byte, Relaxed);
        }
        self.length.store(end, Release);
        true
    }
}
