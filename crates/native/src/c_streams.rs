//! C's `stdin` and `stdout`, for a program that shares its process with C code.
//!
//! Each side has buffers of its own. Output stays in order because each side's is flushed before the
//! other's. Input cannot be flushed, so ours comes through C's buffer, one byte at a time.

use crate::os::{self, OsError};
use core::ffi::{c_char, c_int, c_void};
use core::ptr::null_mut;

/// A `FILE *`.
pub(crate) type File = *mut c_void;

const EOF: c_int = -1;

/// One C library's streams, and its functions for them.
#[derive(Clone, Copy)]
pub(crate) struct CLibrary {
    pub stdin: File,
    pub stdout: File,
    pub getc: unsafe extern "C" fn(File) -> c_int,
    pub ungetc: unsafe extern "C" fn(c_int, File) -> c_int,
    pub feof: unsafe extern "C" fn(File) -> c_int,
    pub clearerr: unsafe extern "C" fn(File),
    pub fflush: unsafe extern "C" fn(File) -> c_int,
    pub setbuf: unsafe extern "C" fn(File, *mut c_char),
}

/// Writes out what C code has printed. To flush every stream would wait for any thread that is reading
/// `stdin`.
pub fn flush_output() {
    for library in os::c_libraries() {
        // SAFETY: the stream is that library's own.
        unsafe { (library.fflush)(library.stdout) };
    }
}

/// Whether [`read_byte`] need not wait.
pub fn has_input() -> bool {
    os::has_buffered_input()
}

/// `None` at the end of the input.
pub fn read_byte() -> Result<Option<u8>, OsError> {
    let library = os::c_library();
    let mut byte = None;
    // SAFETY: the stream is the library's own.
    os::await_input(|| unsafe {
        byte = u8::try_from((library.getc)(library.stdin)).ok();
        let has_failed = byte.is_none() && (library.feof)(library.stdin) == 0;
        if has_failed {
            (library.clearerr)(library.stdin);
        }
        !has_failed
    })?;
    Ok(byte)
}

/// Puts bytes in front of the input. Gives how many of them, from the end, there was room for.
pub fn unread(bytes: &[u8]) -> usize {
    let library = os::c_library();
    os::make_room_to_unread(bytes.len());
    // SAFETY: the stream is the library's own.
    let put_back = |&&byte: &&u8| unsafe { (library.ungetc)(byte.into(), library.stdin) } != EOF;
    bytes.iter().rev().take_while(put_back).count()
}

/// Keeps C from reading ahead. It must come before the first read.
pub fn stop_buffering_input() {
    let library = os::c_library();
    // SAFETY: the stream is the library's own, and null means no buffer.
    unsafe { (library.setbuf)(library.stdin, null_mut()) };
}

/// Whether C has come to the end of the input since this was last asked.
pub fn take_end_of_input() -> bool {
    let library = os::c_library();
    // SAFETY: the stream is the library's own.
    unsafe {
        let has_ended = (library.feof)(library.stdin) != 0;
        (library.clearerr)(library.stdin);
        has_ended
    }
}
