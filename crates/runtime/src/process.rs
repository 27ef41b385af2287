//! A program as a process: standard streams, environment variables and exit status.

use crate::{ErrorCode, Failure, Io, Location, Settings, Stop, printable};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::{CStr, c_char, c_int};

unsafe extern "C" {
    fn read(descriptor: c_int, buffer: *mut u8, count: usize) -> isize;
    fn write(descriptor: c_int, buffer: *const u8, count: usize) -> isize;
    fn getenv(name: *const c_char) -> *const c_char;
    fn getentropy(buffer: *mut u8, count: usize) -> c_int;
    fn strerror(error: c_int) -> *const c_char;
    fn signal(number: c_int, handler: usize) -> usize;
    safe fn isatty(descriptor: c_int) -> c_int;
    #[cfg_attr(target_vendor = "apple", link_name = "__error")]
    safe fn __errno_location() -> *const c_int;
}

const STDIN: c_int = 0;
const STDOUT: c_int = 1;
const STDERR: c_int = 2;
const EINTR: c_int = 4;
const EPIPE: c_int = 32;
const SIGPIPE: c_int = 13;
const SIG_IGN: usize = 1;
const BUFFER_BYTES: usize = 16 * 1024;

/// Runs `program` on the standard streams, reports its failure, and returns the exit status.
/// Each of `arguments` is a line of input that comes before standard input.
pub fn run<'a>(
    arguments: impl Iterator<Item = &'a [u8]>,
    program: impl FnOnce(&mut dyn Io, Settings) -> Option<Failure>,
) -> u8 {
    // SAFETY: ignoring a signal installs no handler.
    unsafe { signal(SIGPIPE, SIG_IGN) };
    let settings = match settings_from_environment() {
        Ok(settings) => settings,
        Err(complaint) => {
            let _ = write_all(STDERR, format!("error: {complaint}\n").as_bytes());
            return 2;
        }
    };
    let mut streams = StandardStreams {
        input: arguments.flat_map(|line| line.iter().chain(b"\n")).copied().collect(),
        consumed: 0,
        input_ended: false,
        output: Vec::new(),
        on_terminal: isatty(STDOUT) == 1,
    };
    let failure = program(&mut streams, settings);
    let unwritten = |stop| Failure::new(stop, None, Vec::new(), |()| Location::default());
    let Some(failure) = failure.or(streams.flush().err().and_then(unwritten)) else {
        return 0;
    };
    let colour = isatty(STDERR) == 1 && environment(c"NO_COLOR").is_none();
    let _ = write_all(STDERR, failure.render(colour).as_bytes());
    1
}

/// Reads `SCHRODIE_SEED` and `SCHRODIE_MEMORY`.
pub fn settings_from_environment() -> Result<Settings, String> {
    let seed = match environment(c"SCHRODIE_SEED") {
        Some(text) => text.trim().parse().map_err(|_| {
            format!("SCHRODIE_SEED is `{}`, but must be a whole number", printable(&text))
        })?,
        None => fresh_seed(),
    };
    let mut settings = Settings::with_seed(seed);
    if let Some(text) = environment(c"SCHRODIE_MEMORY") {
        settings.memory_limit = parse_size(&text).ok_or_else(|| {
            format!(
                "SCHRODIE_MEMORY is `{}`, but must be a size such as 512M or 4G",
                printable(&text)
            )
        })?;
    }
    Ok(settings)
}

fn parse_size(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let shift = match unit.trim_start() {
        "" | "B" => 0,
        "K" | "KB" | "KIB" => 10,
        "M" | "MB" | "MIB" => 20,
        "G" | "GB" | "GIB" => 30,
        _ => return None,
    };
    number.parse::<u64>().ok()?.checked_mul(1 << shift).filter(|&bytes| bytes < 1 << 62)
}

fn fresh_seed() -> u64 {
    let mut bytes = [0; 8];
    // SAFETY: the buffer has the length given. If the call fails, the address still varies.
    unsafe { getentropy(bytes.as_mut_ptr(), bytes.len()) };
    u64::from_ne_bytes(bytes) ^ bytes.as_ptr() as u64
}

/// The value of an environment variable that is set and not empty.
fn environment(name: &CStr) -> Option<String> {
    // SAFETY: the result is null or a C string, and nothing changes the environment.
    let value = unsafe { CStr::from_ptr(getenv(name.as_ptr()).as_ref()?) };
    (!value.is_empty()).then(|| value.to_string_lossy().into())
}

/// Repeats a system call that a signal interrupts. The error is `errno`.
fn retrying(mut call: impl FnMut() -> isize) -> Result<usize, c_int> {
    loop {
        // SAFETY: the C library gives the address of this thread's `errno`.
        match usize::try_from(call()).map_err(|_| unsafe { *__errno_location() }) {
            Err(EINTR) => {}
            result => return result,
        }
    }
}

fn write_all(descriptor: c_int, mut bytes: &[u8]) -> Result<(), c_int> {
    while !bytes.is_empty() {
        // SAFETY: the buffer has the length given.
        bytes = &bytes[retrying(|| unsafe { write(descriptor, bytes.as_ptr(), bytes.len()) })?..];
    }
    Ok(())
}

fn io_error(code: ErrorCode, action: &str, error: c_int) -> Stop {
    // SAFETY: `strerror` always returns a C string.
    let reason = unsafe { CStr::from_ptr(strerror(error)) }.to_string_lossy();
    Stop::new(code, format!("cannot {action}: {reason}"))
}

struct StandardStreams {
    input: Vec<u8>,
    consumed: usize,
    input_ended: bool,
    output: Vec<u8>,
    on_terminal: bool,
}

impl StandardStreams {
    fn flush(&mut self) -> Result<(), Stop> {
        let written = write_all(STDOUT, &self.output);
        self.output.clear();
        written.map_err(|error| match error {
            EPIPE => Stop::ClosedPipe,
            _ => io_error(ErrorCode::NoOutput, "write the output", error),
        })
    }

    fn refill(&mut self) -> Result<(), Stop> {
        self.flush()?;
        self.input.resize(BUFFER_BYTES, 0);
        // SAFETY: the buffer has the length given.
        let count = retrying(|| unsafe { read(STDIN, self.input.as_mut_ptr(), BUFFER_BYTES) })
            .map_err(|error| io_error(ErrorCode::NoInput, "read the input", error))?;
        self.input.truncate(count);
        self.consumed = 0;
        self.input_ended = count == 0;
        Ok(())
    }
}

impl Io for StandardStreams {
    fn read_byte(&mut self) -> Result<Option<u8>, Stop> {
        if self.consumed == self.input.len() && !self.input_ended {
            self.refill()?;
        }
        let byte = self.input.get(self.consumed).copied();
        self.consumed += usize::from(byte.is_some());
        Ok(byte)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.output.extend_from_slice(bytes);
        if self.output.len() >= BUFFER_BYTES || (self.on_terminal && bytes.contains(&b'\n')) {
            self.flush()?;
        }
        Ok(())
    }
}
