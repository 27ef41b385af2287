//! Where C's streams are on Linux and macOS, which have one C library in a process.

use crate::c_streams::{CLibrary, File};
use core::ffi::{c_char, c_int};

unsafe extern "C" {
    #[cfg_attr(not(target_os = "linux"), link_name = "__stdinp")]
    static mut stdin: File;
    #[cfg_attr(not(target_os = "linux"), link_name = "__stdoutp")]
    static mut stdout: File;
    fn getc(file: File) -> c_int;
    fn ungetc(byte: c_int, file: File) -> c_int;
    fn feof(file: File) -> c_int;
    fn clearerr(file: File);
    fn fflush(file: File) -> c_int;
    fn setbuf(file: File, buffer: *mut c_char);
}

#[inline]
pub(crate) fn c_library() -> CLibrary {
    // SAFETY: the C library sets both before any other code runs.
    let (input, output) = unsafe { (stdin, stdout) };
    CLibrary { stdin: input, stdout: output, getc, ungetc, feof, clearerr, fflush, setbuf }
}

pub(crate) fn c_libraries() -> [CLibrary; 1] {
    [c_library()]
}

/// C has no function that tells. But `getc_unlocked` is a macro that reads these same fields, so they
/// can never move.
pub(crate) fn has_buffered_input() -> bool {
    let words = c_library().stdin.cast::<usize>();
    // SAFETY: a `FILE` has more than three words.
    unsafe {
        if cfg!(target_os = "linux") {
            // The next byte and the end, in both glibc and musl.
            words.add(1).read_volatile() < words.add(2).read_volatile()
        } else {
            // The count of bytes.
            words.add(1).cast::<c_int>().read_volatile() > 0
        }
    }
}

/// These libraries make room by themselves.
pub(crate) fn make_room_to_unread(_bytes: usize) {}

/// They translate no line ends, either.
pub fn use_binary_c_streams() {}
