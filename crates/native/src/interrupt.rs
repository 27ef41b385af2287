//! Ctrl-C, and the other requests to end, without losing anything.
//!
//! Compiled code never looks whether it should stop, so the handler itself writes out what the
//! program has printed. It can run between any two instructions, or on another thread. The two
//! sides therefore share the buffer by these rules:
//!
//! - Appending needs no lock. Bytes are copied in before the length counts them, and the handler
//!   reads only what is counted.
//! - Whoever writes the buffer out holds [`FLUSHING`]. If the program holds it, the handler just
//!   returns, and the program ends the process when its write is done.

use crate::os::{self, EarlierHandlers, OsError, Stream};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicUsize};
use core::{ptr, slice};

const CAPACITY: usize = 16 * 1024;
/// How long an interrupted program waits for a reader that has stopped reading.
const GRACE_SECONDS: u32 = 2;

static mut BYTES: [u8; CAPACITY] = [0; CAPACITY];
static LENGTH: AtomicUsize = AtomicUsize::new(0);
/// Whether there is a [`BufferedOutput`].
static CLAIMED: AtomicBool = AtomicBool::new(false);
static FLUSHING: AtomicBool = AtomicBool::new(false);

/// While this lives, an interrupt waits. When it is dropped, one that has come ends the process.
/// So whatever is created after it gets cleaned up first.
pub struct DeferredInterrupts(EarlierHandlers);

impl DeferredInterrupts {
    pub fn begin() -> Self {
        Self(os::catch_interrupts(on_interrupt))
    }

    pub fn is_pending(&self) -> bool {
        os::was_interrupted()
    }
}

impl Drop for DeferredInterrupts {
    fn drop(&mut self) {
        self.0.restore();
        if self.is_pending() {
            os::die_of_interrupt();
        }
    }
}

/// Standard output, with a buffer that an interrupt writes out before it ends the process.
pub(crate) struct BufferedOutput {
    interrupts: DeferredInterrupts,
}

impl BufferedOutput {
    /// Waits until no other program in this process has the output.
    pub fn claim() -> Self {
        while CLAIMED.swap(true, SeqCst) {
            os::sleep_briefly();
        }
        Self { interrupts: DeferredInterrupts::begin() }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), OsError> {
        for part in bytes.chunks(CAPACITY) {
            if LENGTH.load(Relaxed) + part.len() > CAPACITY {
                self.flush()?;
            }
            let length = LENGTH.load(Relaxed);
            // SAFETY: the part fits. Only `self` writes bytes, and nobody reads past `LENGTH`.
            unsafe {
                let end = (&raw mut BYTES).cast::<u8>().add(length);
                ptr::copy_nonoverlapping(part.as_ptr(), end, part.len());
            }
            LENGTH.store(length + part.len(), Release);
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), OsError> {
        // A handler on another thread holds it until the process ends.
        while FLUSHING.swap(true, SeqCst) {
            os::sleep_briefly();
        }
        let written = write_buffer();
        LENGTH.store(0, Release);
        FLUSHING.store(false, SeqCst);
        if self.interrupts.is_pending() {
            os::die_of_interrupt();
        }
        written
    }
}

impl Drop for BufferedOutput {
    fn drop(&mut self) {
        CLAIMED.store(false, SeqCst);
    }
}

/// The caller holds [`FLUSHING`].
fn write_buffer() -> Result<(), OsError> {
    // SAFETY: the counted bytes change only after a flush, and no other is under way.
    let bytes = unsafe { slice::from_raw_parts((&raw const BYTES).cast(), LENGTH.load(Acquire)) };
    Stream::Output.write_all(bytes)
}

/// The handler. It may not allocate, nor wait for the program.
fn on_interrupt() {
    if !CLAIMED.load(SeqCst) {
        return;
    }
    os::die_of_interrupt_after(GRACE_SECONDS);
    if !FLUSHING.swap(true, SeqCst) {
        // There is no way left to report a failure.
        let _ = write_buffer();
        os::die_of_interrupt();
    }
}
