//! Windows, through `kernel32`. The C library's streams would translate line ends.

use super::{OsError, Stream};
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ffi::c_void;
use core::ptr::{null, null_mut};
use core::sync::atomic::{AtomicBool, Ordering::SeqCst};

type Handle = *mut c_void;

#[allow(non_snake_case)]
mod win32 {
    use super::{Handle, c_void};

    #[link(name = "kernel32")]
    unsafe extern "system" {
        pub fn ReadFile(
            file: Handle,
            buffer: *mut u8,
            length: u32,
            done: *mut u32,
            overlapped: *mut c_void,
        ) -> i32;
        pub fn WriteFile(
            file: Handle,
            buffer: *const u8,
            length: u32,
            done: *mut u32,
            overlapped: *mut c_void,
        ) -> i32;
        pub fn ReadConsoleW(
            console: Handle,
            buffer: *mut u16,
            length: u32,
            done: *mut u32,
            control: *mut c_void,
        ) -> i32;
        pub fn WriteConsoleW(
            console: Handle,
            buffer: *const u16,
            length: u32,
            done: *mut u32,
            reserved: *mut c_void,
        ) -> i32;
        pub fn GetConsoleMode(console: Handle, mode: *mut u32) -> i32;
        pub fn SetConsoleMode(console: Handle, mode: u32) -> i32;
        pub fn GetEnvironmentVariableW(name: *const u16, buffer: *mut u16, length: u32) -> u32;
        pub fn FormatMessageW(
            flags: u32,
            source: *const c_void,
            message: u32,
            language: u32,
            buffer: *mut u16,
            length: u32,
            arguments: *const c_void,
        ) -> u32;
        pub fn QueryPerformanceCounter(count: *mut u64) -> i32;
        pub fn CreateThread(
            attributes: *const c_void,
            stack: usize,
            start: extern "system" fn(usize) -> u32,
            argument: usize,
            flags: u32,
            id: *mut u32,
        ) -> Handle;
        pub safe fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32)
        -> i32;
        pub safe fn GetStdHandle(which: i32) -> Handle;
        pub safe fn GetLastError() -> u32;
        pub safe fn GetCurrentProcessId() -> u32;
        pub safe fn Sleep(milliseconds: u32);
        pub safe fn ExitProcess(status: u32) -> !;
    }
}

const ERROR_BROKEN_PIPE: i32 = 109;
const ERROR_NO_DATA: i32 = 232;
const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
const ENABLE_VIRTUAL_TERMINAL_PROCESSING: u32 = 4;
const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
/// How many UTF-16 units go to or from a console at once.
const CONSOLE_UNITS: usize = 1024;

/// The count that a call has stored, if the call succeeded.
fn counted(call: impl FnOnce(*mut u32) -> i32) -> Result<usize, OsError> {
    let mut count = 0;
    match call(&mut count) {
        0 => Err(OsError(win32::GetLastError() as i32)),
        _ => Ok(count as usize),
    }
}

fn length_of<T>(buffer: &[T]) -> u32 {
    buffer.len().try_into().unwrap_or(u32::MAX)
}

impl Stream {
    fn handle(self) -> Handle {
        win32::GetStdHandle(-10 - self as i32)
    }

    fn console_mode(self) -> Option<u32> {
        // SAFETY: the mode is stored in a local.
        let mode = counted(|mode| unsafe { win32::GetConsoleMode(self.handle(), mode) });
        mode.ok().map(|mode| mode as u32)
    }

    pub fn is_terminal(self) -> bool {
        self.console_mode().is_some()
    }

    /// Waits for some bytes, and gives their number: 0 at the end of the input.
    pub fn read(self, buffer: &mut [u8]) -> Result<usize, OsError> {
        if self.is_terminal() && buffer.len() >= 3 {
            return self.read_console(buffer);
        }
        loop {
            // SAFETY: the buffer has the length given.
            let read = counted(|done| unsafe {
                win32::ReadFile(
                    self.handle(),
                    buffer.as_mut_ptr(),
                    length_of(buffer),
                    done,
                    null_mut(),
                )
            });
            match read {
                // That is how a pipe ends.
                Err(OsError(ERROR_BROKEN_PIPE)) => return Ok(0),
                // The pipe is non-blocking, and empty for now.
                Err(OsError(ERROR_NO_DATA)) => sleep_briefly(),
                _ => return read,
            }
        }
    }

    /// What is typed reaches the program as UTF-8, whatever the console's code page.
    fn read_console(self, buffer: &mut [u8]) -> Result<usize, OsError> {
        const CONTROL_Z: u16 = 0x1A;
        let mut units = [0; CONSOLE_UNITS];
        // A unit takes at most three bytes.
        let wanted = CONSOLE_UNITS.min(buffer.len() / 3) as u32;
        let mut count = 0;
        // Ctrl-C cuts a read short with nothing, which is not the end of the input.
        while count == 0 {
            // SAFETY: the buffer has at least the length given.
            count = counted(|done| unsafe {
                win32::ReadConsoleW(self.handle(), units.as_mut_ptr(), wanted, done, null_mut())
            })?;
        }
        if units[0] == CONTROL_Z {
            return Ok(0);
        }
        let text = String::from_utf16_lossy(&units[..count]);
        buffer[..text.len()].copy_from_slice(text.as_bytes());
        Ok(text.len())
    }

    /// Writes some of the bytes, and gives their number.
    pub fn write(self, mut bytes: &[u8]) -> Result<usize, OsError> {
        if self.is_terminal()
            && let Some(start) = bytes.utf8_chunks().next()
        {
            if !start.valid().is_empty() {
                return self.write_console(start.valid());
            }
            // What is not UTF-8 is left to the console's code page.
            bytes = start.invalid();
        }
        // SAFETY: the buffer has the length given.
        let count = counted(|done| unsafe {
            win32::WriteFile(self.handle(), bytes.as_ptr(), length_of(bytes), done, null_mut())
        })?;
        // The pipe is non-blocking, and full for now.
        if count == 0 {
            sleep_briefly();
        }
        Ok(count)
    }

    /// Shows the start of a text, whatever the console's code page, and gives its length in bytes.
    fn write_console(self, text: &str) -> Result<usize, OsError> {
        let text = &text[..text.floor_char_boundary(CONSOLE_UNITS)];
        let mut units = [0; CONSOLE_UNITS];
        let mut length = 0;
        for unit in text.encode_utf16() {
            units[length] = unit;
            length += 1;
        }
        let mut rest = &units[..length];
        while !rest.is_empty() {
            // SAFETY: the buffer has the length given.
            let count = counted(|done| unsafe {
                win32::WriteConsoleW(
                    self.handle(),
                    rest.as_ptr(),
                    length_of(rest),
                    done,
                    null_mut(),
                )
            })?;
            rest = &rest[count..];
        }
        Ok(text.len())
    }
}

/// Makes a read of standard input, which says whether it worked.
pub(crate) fn await_input(mut read: impl FnMut() -> bool) -> Result<(), OsError> {
    counted(|_| read().into()).map(drop)
}

impl OsError {
    pub fn is_closed_pipe(self) -> bool {
        matches!(self.0, ERROR_BROKEN_PIPE | ERROR_NO_DATA | ERROR_PIPE_NOT_CONNECTED)
    }

    pub fn in_words(self) -> String {
        const FROM_SYSTEM_WITHOUT_INSERTS: u32 = 0x1200;
        let mut units = [0; 512];
        // SAFETY: the buffer has the length given, and the message takes no arguments.
        let length = unsafe {
            win32::FormatMessageW(
                FROM_SYSTEM_WITHOUT_INSERTS,
                null(),
                self.0 as u32,
                0,
                units.as_mut_ptr(),
                length_of(&units),
                null(),
            )
        };
        String::from_utf16_lossy(&units[..length as usize]).trim_end().into()
    }
}

/// Has a console act on colour codes, where it would otherwise show them.
pub fn prepare_streams() {
    for stream in [Stream::Output, Stream::Error] {
        if let Some(mode) = stream.console_mode() {
            // SAFETY: the handle is a console's.
            unsafe {
                win32::SetConsoleMode(stream.handle(), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING)
            };
        }
    }
}

/// A console has colours although it does not set `TERM`.
pub fn terminal_has_colour() -> bool {
    environment("TERM").is_none_or(|name| name != "dumb")
}

pub fn environment(name: &str) -> Option<String> {
    let name: Vec<u16> = name.encode_utf16().chain([0]).collect();
    // SAFETY: the name ends in a 0, and each buffer has the length given.
    let get = |buffer: &mut [u16]| unsafe {
        win32::GetEnvironmentVariableW(name.as_ptr(), buffer.as_mut_ptr(), length_of(buffer))
            as usize
    };
    // With no room, it gives the room that it needs, or 0 if there is no such variable.
    let mut value = vec![0; get(&mut [])];
    let length = get(&mut value);
    (length < value.len()).then(|| String::from_utf16_lossy(&value[..length]))
}

pub fn fresh_seed() -> u64 {
    let mut ticks = 0;
    // SAFETY: the count is stored in a local.
    unsafe { win32::QueryPerformanceCounter(&mut ticks) };
    ticks ^ u64::from(win32::GetCurrentProcessId()) << 40
}

pub fn sleep_briefly() {
    win32::Sleep(1);
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static ON_INTERRUPT: super::Callback = super::Callback::new();

/// Windows keeps a list of handlers, so there is only ours to take off it.
pub struct EarlierHandlers;

/// Has the first Ctrl-C, Ctrl-Break or closing of the console call `callback`, on a new thread.
pub fn catch_interrupts(callback: fn()) -> EarlierHandlers {
    ON_INTERRUPT.set(callback);
    win32::SetConsoleCtrlHandler(handle_interrupt, 1);
    EarlierHandlers
}

extern "system" fn handle_interrupt(_: u32) -> i32 {
    if !INTERRUPTED.swap(true, SeqCst) {
        ON_INTERRUPT.call();
    }
    // When the console closes, the process ends as soon as this returns. So it waits for whoever
    // calls `die_of_interrupt`.
    loop {
        win32::Sleep(u32::MAX);
    }
}

impl EarlierHandlers {
    pub fn restore(&self) {
        // Taking a handler off the list waits for one that is running.
        if !was_interrupted() {
            win32::SetConsoleCtrlHandler(handle_interrupt, 0);
        }
    }
}

pub fn was_interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// Ends the process as Ctrl-C would have, so that its parent sees the real cause.
pub fn die_of_interrupt() -> ! {
    win32::ExitProcess(STATUS_CONTROL_C_EXIT)
}

/// Calls [`die_of_interrupt`] after some time, whatever the process is waiting for.
pub fn die_of_interrupt_after(seconds: u32) {
    extern "system" fn wait_and_die(seconds: usize) -> u32 {
        win32::Sleep(1000 * seconds as u32);
        die_of_interrupt()
    }
    // SAFETY: the thread uses nothing but its argument.
    unsafe { win32::CreateThread(null(), 0, wait_and_die, seconds as usize, 0, null_mut()) };
}
