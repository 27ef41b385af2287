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
//!
//! The interpreter does look, so that it can say where it was. Its handler only sets a deadline.

use crate::c_streams;
use crate::os::{self, EarlierHandlers, OsError, Stream};
use core::slice;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::SeqCst;
use schrodie_runtime::OutputBuffer;

/// How long an interrupted program waits for a reader that has stopped reading.
const GRACE_SECONDS: u32 = 2;

static BUFFER: OutputBuffer = OutputBuffer::empty();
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

    /// For code that polls. If it takes too long to wind up, the interrupt waits no longer.
    pub fn with_deadline() -> Self {
        Self(os::catch_interrupts(|| os::die_of_interrupt_after(GRACE_SECONDS)))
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
    /// `None` if the program polls for interrupts itself.
    interrupts: Option<DeferredInterrupts>,
}

impl BufferedOutput {
    /// Waits until no other program in this process has the output.
    pub fn claim() -> Self {
        let mut output = Self::claim_without_handler();
        output.interrupts = Some(DeferredInterrupts::begin());
        output
    }

    pub fn claim_without_handler() -> Self {
        while CLAIMED.swap(true, SeqCst) {
            os::sleep_briefly();
        }
        Self { interrupts: None }
    }

    /// For appending to, while `self` lives.
    pub fn buffer(&self) -> &'static OutputBuffer {
        &BUFFER
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), OsError> {
        for part in bytes.chunks(OutputBuffer::CAPACITY) {
            while !BUFFER.append(part.iter().copied()) {
                self.flush()?;
            }
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), OsError> {
        if !BUFFER.contents().is_empty() {
            c_streams::flush_output();
        }
        // A handler on another thread holds it until the process ends.
        while FLUSHING.swap(true, SeqCst) {
            os::sleep_briefly();
        }
        let written = write_buffer();
        BUFFER.clear();
        FLUSHING.store(false, SeqCst);
        if self.interrupts.as_ref().is_some_and(DeferredInterrupts::is_pending) {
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
    let contents = BUFFER.contents();
    // SAFETY: an `AtomicU8` is laid out as a byte. The counted ones change only after a flush, and
    // no other is under way.
    let bytes = unsafe { slice::from_raw_parts(contents.as_ptr().cast(), contents.len()) };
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
