//! Linux and macOS, through the C library.

use super::{OsError, Stream};
use alloc::ffi::CString;
use alloc::string::String;
use core::ffi::{CStr, c_char, c_int, c_short, c_uint, c_ulong};
use core::sync::atomic::{AtomicI32, Ordering::SeqCst};

mod c {
    use super::*;

    #[repr(C)]
    pub struct PollRequest {
        pub descriptor: c_int,
        pub wanted: c_short,
        pub happened: c_short,
    }

    unsafe extern "C" {
        pub fn read(descriptor: c_int, buffer: *mut u8, count: usize) -> isize;
        pub fn write(descriptor: c_int, buffer: *const u8, count: usize) -> isize;
        pub fn poll(requests: *mut PollRequest, count: c_ulong, milliseconds: c_int) -> c_int;
        pub fn getenv(name: *const c_char) -> *const c_char;
        pub fn open(path: *const c_char, flags: c_int, ...) -> c_int;
        pub fn close(descriptor: c_int) -> c_int;
        pub fn strerror(error: c_int) -> *const c_char;
        pub fn signal(number: c_int, handler: usize) -> usize;
        pub fn sigprocmask(how: c_int, new: *const [u64; 16], old: *mut [u64; 16]) -> c_int;
        pub safe fn _exit(status: c_int) -> !;
        pub safe fn raise(number: c_int) -> c_int;
        pub safe fn alarm(seconds: c_uint) -> c_uint;
        pub safe fn usleep(microseconds: c_uint) -> c_int;
        pub safe fn isatty(descriptor: c_int) -> c_int;
        #[cfg_attr(target_vendor = "apple", link_name = "__error")]
        pub safe fn __errno_location() -> *const c_int;
    }
}

const EINTR: c_int = 4;
const EPIPE: c_int = 32;
const EAGAIN: c_int = if cfg!(target_vendor = "apple") { 35 } else { 11 };
const POLLIN: c_short = 1;
const POLLOUT: c_short = 4;
const SIGHUP: c_int = 1;
const SIGINT: c_int = 2;
const SIGPIPE: c_int = 13;
const SIGALRM: c_int = 14;
const SIGTERM: c_int = 15;
const SIGXFSZ: c_int = 25;
const SIG_SETMASK: c_int = if cfg!(target_vendor = "apple") { 3 } else { 2 };
const SIG_DFL: usize = 0;
const SIG_IGN: usize = 1;

impl Stream {
    /// Waits for some bytes, and gives their number: 0 at the end of the input.
    pub fn read(self, buffer: &mut [u8]) -> Result<usize, OsError> {
        // SAFETY: the buffer has the length given.
        self.blocking(POLLIN, || unsafe {
            c::read(self as c_int, buffer.as_mut_ptr(), buffer.len())
        })
    }

    /// Waits for room for some of the bytes, and gives their number.
    pub fn write(self, bytes: &[u8]) -> Result<usize, OsError> {
        // SAFETY: the buffer has the length given.
        self.blocking(POLLOUT, || unsafe { c::write(self as c_int, bytes.as_ptr(), bytes.len()) })
    }

    /// Repeats a call that a signal interrupts, or that a non-blocking stream is not ready for.
    /// Whoever shares a pipe or a terminal with us may have made it non-blocking.
    fn blocking(self, wanted: c_short, mut call: impl FnMut() -> isize) -> Result<usize, OsError> {
        loop {
            if let Ok(count) = usize::try_from(call()) {
                return Ok(count);
            }
            // SAFETY: the C library gives the address of this thread's `errno`.
            match unsafe { *c::__errno_location() } {
                EINTR => {}
                EAGAIN => {
                    let mut request =
                        c::PollRequest { descriptor: self as c_int, wanted, happened: 0 };
                    // SAFETY: there is one request. If the wait fails, so will the next call.
                    unsafe { c::poll(&mut request, 1, -1) };
                }
                error => return Err(OsError(error)),
            }
        }
    }

    pub fn is_terminal(self) -> bool {
        c::isatty(self as c_int) == 1
    }
}

/// Repeats a read of standard input, which says whether it worked, for as long as that is worth it.
pub(crate) fn await_input(mut read: impl FnMut() -> bool) -> Result<(), OsError> {
    Stream::Input.blocking(POLLIN, || if read() { 0 } else { -1 }).map(drop)
}

impl OsError {
    pub fn is_closed_pipe(self) -> bool {
        self.0 == EPIPE
    }

    pub fn in_words(self) -> String {
        // SAFETY: `strerror` always returns a C string.
        unsafe { CStr::from_ptr(c::strerror(self.0)) }.to_string_lossy().into()
    }
}

/// Makes errors, and not signals, of a closed pipe and of a file that has reached its limit.
pub fn prepare_streams() {
    for signal in [SIGPIPE, SIGXFSZ] {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { c::signal(signal, SIG_IGN) };
    }
}

/// Whether `TERM` promises colours.
pub fn terminal_has_colour() -> bool {
    environment("TERM").is_some_and(|name| name != "dumb")
}

pub fn environment(name: &str) -> Option<String> {
    let name = CString::new(name).ok()?;
    // SAFETY: the result is null or a C string, and nothing changes the environment.
    let value = unsafe { CStr::from_ptr(c::getenv(name.as_ptr()).as_ref()?) };
    Some(value.to_string_lossy().into())
}

/// `getentropy` would be simpler, but needs glibc 2.25.
pub fn fresh_seed() -> u64 {
    const READ_ONLY: c_int = 0;
    let mut bytes = [0; 8];
    // SAFETY: the buffer has the length given. If a call fails, the address still varies.
    unsafe {
        let device = c::open(c"/dev/urandom".as_ptr(), READ_ONLY);
        c::read(device, bytes.as_mut_ptr(), bytes.len());
        c::close(device);
    }
    u64::from_ne_bytes(bytes) ^ bytes.as_ptr() as u64
}

pub fn sleep_briefly() {
    c::usleep(1000);
}

/// The signals that ask a process to end.
const INTERRUPTS: [c_int; 3] = [SIGHUP, SIGINT, SIGTERM];

/// The one of them that was caught, or 0.
static CAUGHT: AtomicI32 = AtomicI32::new(0);
static ON_INTERRUPT: super::Callback = super::Callback::new();

/// What the process did with each interrupt before [`catch_interrupts`].
pub struct EarlierHandlers([usize; INTERRUPTS.len()]);

/// Has the first interrupt call `callback`, in a signal handler.
pub fn catch_interrupts(callback: fn()) -> EarlierHandlers {
    extern "C" fn handle(signal: c_int) {
        // A second one must not cut the first short: `timeout` always sends two.
        if CAUGHT.compare_exchange(0, signal, SeqCst, SeqCst).is_ok() {
            ON_INTERRUPT.call();
        }
    }
    ON_INTERRUPT.set(callback);
    EarlierHandlers(INTERRUPTS.map(|signal| {
        // SAFETY: the handler uses only atomics, and calls that POSIX allows in one.
        unsafe {
            let earlier = c::signal(signal, handle as *const () as usize);
            // As under `nohup`, or in the background of a script.
            if earlier == SIG_IGN {
                c::signal(signal, SIG_IGN);
            }
            earlier
        }
    }))
}

impl EarlierHandlers {
    pub fn restore(&self) {
        for (signal, handler) in INTERRUPTS.into_iter().zip(self.0) {
            // SAFETY: the process had this very handler before.
            unsafe { c::signal(signal, handler) };
        }
    }
}

pub fn was_interrupted() -> bool {
    CAUGHT.load(SeqCst) != 0
}

/// Ends the process by the interrupt that was caught, so that its parent sees the real cause.
pub fn die_of_interrupt() -> ! {
    let signal = CAUGHT.load(SeqCst);
    // Large enough for any system's `sigset_t`.
    let nothing_blocked = [0; 16];
    // SAFETY: the default action installs no handler, and all zeros is the empty set of signals.
    unsafe {
        c::signal(signal, SIG_DFL);
        // A signal is blocked while its handler runs, and this may be that handler.
        c::sigprocmask(SIG_SETMASK, &nothing_blocked, core::ptr::null_mut());
    }
    c::raise(signal);
    // The first process of a container survives even that. This is the status that a shell gives.
    c::_exit(128 + signal)
}

/// Calls [`die_of_interrupt`] after some time, whatever the process is waiting for.
pub fn die_of_interrupt_after(seconds: u32) {
    extern "C" fn handle(_: c_int) {
        die_of_interrupt();
    }
    // SAFETY: the handler makes only calls that POSIX allows in one.
    unsafe { c::signal(SIGALRM, handle as *const () as usize) };
    c::alarm(seconds);
}
