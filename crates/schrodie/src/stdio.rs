//! The standard streams, as a program's runtime has them: they wait when they are not ready.

use schrodie_driver::{Outcome, unwritable};
use schrodie_native::os::{self, OsError, Stream};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

/// A standard stream for whatever wants [`Read`] or [`Write`]. It has no buffer.
pub struct Standard(Stream);

pub const INPUT: Standard = Standard(Stream::Input);
pub const OUTPUT: Standard = Standard(Stream::Output);

fn io_error(error: OsError) -> io::Error {
    io::Error::from_raw_os_error(error.0)
}

impl Read for Standard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(io_error)
    }
}

impl Write for Standard {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(io_error)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A copy of a standard stream, which waits in the same way.
pub struct Taken(pub File);

fn patiently(mut attempt: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match attempt() {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => os::sleep_briefly(),
            result => return result,
        }
    }
}

impl Read for Taken {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        patiently(|| self.0.read(buffer))
    }
}

impl Write for Taken {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        patiently(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(bytes: &[u8]) -> Outcome {
    match Stream::Output.write_all(bytes) {
        Err(error) if !error.is_closed_pipe() => {
            Err(unwritable(Path::new("the output"), &io_error(error)).into())
        }
        _ => Ok(()),
    }
}

/// Writes to standard error. There is nowhere left to report a failure to report.
pub fn complain(bytes: &[u8]) {
    let _ = Stream::Error.write_all(bytes);
}

/// Whether `NO_COLOR`, `CLICOLOR`, `TERM` and the like ask for colour on this stream.
pub fn wants_colour(stream: &impl anstream::stream::RawStream) -> bool {
    anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never
}
