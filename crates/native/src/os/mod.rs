//! The few things that a running program asks of the operating system.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

#[cfg_attr(unix, path = "unix_stdio.rs")]
#[cfg_attr(windows, path = "windows_stdio.rs")]
mod stdio;

pub use stdio::*;
pub use system::*;

use core::sync::atomic::{AtomicPtr, Ordering::SeqCst};

/// One of the process's standard streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
    Error,
}

/// The system's number for an error, as `std::io::Error::from_raw_os_error` takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OsError(pub i32);

impl Stream {
    pub fn write_all(self, mut bytes: &[u8]) -> Result<(), OsError> {
        while !bytes.is_empty() {
            bytes = &bytes[self.write(bytes)?..];
        }
        Ok(())
    }
}

/// A function for an interrupt's handler to call, since the system passes it nothing of ours.
struct Callback(AtomicPtr<()>);

impl Callback {
    const fn new() -> Self {
        Self(AtomicPtr::new(core::ptr::null_mut()))
    }

    fn set(&self, function: fn()) {
        self.0.store(function as *mut (), SeqCst);
    }

    fn call(&self) {
        // SAFETY: the pointer is null, which is `None`, or else came from such a function.
        let function: Option<fn()> = unsafe { core::mem::transmute(self.0.load(SeqCst)) };
        if let Some(function) = function {
            function();
        }
    }
}
