//! The few things that a running program asks of the operating system.

mod unix;

pub use unix::*;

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
