//! Where C's streams are on Windows.
//!
//! A process may have several C libraries, each with buffers of its own: the old `msvcrt.dll`, the
//! Universal one in `ucrtbase.dll`, and a static copy of that. All are flushed, but input can be shared
//! with only one. That is the one that this code is linked with, unless another has been chosen.

use crate::c_streams::{CLibrary, File};
use alloc::boxed::Box;
use core::ffi::{CStr, c_char, c_int, c_void};
use core::mem::transmute_copy;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::SeqCst};

pub const OLD_C_LIBRARY: &CStr = c"msvcrt.dll";
pub const UNIVERSAL_C_LIBRARY: &CStr = c"ucrtbase.dll";

/// The size of a `FILE` in the old library, whose standard streams are an array.
const OLD_FILE_BYTES: usize = 48;
const BINARY_MODE: c_int = 0x8000;
const FULLY_BUFFERED: c_int = 0;
const USUAL_BUFFER_BYTES: usize = 4096;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleHandleA(name: *const c_char) -> *mut c_void;
    fn GetProcAddress(module: *mut c_void, name: *const c_char) -> *mut c_void;
}

#[derive(Clone, Copy)]
struct Runtime {
    streams: CLibrary,
    /// The word of a `FILE` that counts the bytes in its buffer. The first points to the next of them.
    count_word: usize,
    setvbuf: unsafe extern "C" fn(File, *mut c_char, c_int, usize) -> c_int,
    setmode: unsafe extern "C" fn(c_int, c_int) -> c_int,
    /// Null for the static copy.
    module: *mut c_void,
}

static CHOSEN: AtomicPtr<Runtime> = AtomicPtr::new(null_mut());

/// # Safety
///
/// `F` must be the type of the module's function with this name.
unsafe fn function<F>(module: *mut c_void, name: &CStr) -> Option<F> {
    // SAFETY: the module is loaded, and the caller vouches for the type.
    unsafe {
        let address = GetProcAddress(module, name.as_ptr());
        (!address.is_null()).then(|| transmute_copy(&address))
    }
}

impl Runtime {
    /// `None` unless the process has loaded this library.
    fn loaded(name: &CStr) -> Option<Self> {
        // SAFETY: each function has the type that the C library documents.
        unsafe {
            let module = GetModuleHandleA(name.as_ptr());
            if module.is_null() {
                return None;
            }
            let (stdin, stdout, count_word) = if name == OLD_C_LIBRARY {
                let stdin = function::<extern "C" fn() -> File>(module, c"__iob_func")?();
                (stdin, stdin.byte_add(OLD_FILE_BYTES), 1)
            } else {
                let stream = function::<extern "C" fn(u32) -> File>(module, c"__acrt_iob_func")?;
                (stream(0), stream(1), 2)
            };
            let streams = CLibrary {
                stdin,
                stdout,
                getc: function(module, c"getc")?,
                ungetc: function(module, c"ungetc")?,
                feof: function(module, c"feof")?,
                clearerr: function(module, c"clearerr")?,
                fflush: function(module, c"fflush")?,
                setbuf: function(module, c"setbuf")?,
            };
            let setvbuf = function(module, c"setvbuf")?;
            Some(Self {
                streams,
                count_word,
                setvbuf,
                setmode: function(module, c"_setmode")?,
                module,
            })
        }
    }

    fn all_loaded() -> impl Iterator<Item = Self> {
        [OLD_C_LIBRARY, UNIVERSAL_C_LIBRARY].into_iter().filter_map(Self::loaded)
    }

    /// MinGW links with either DLL. The right one has the same `errno`.
    #[cfg(not(target_env = "msvc"))]
    fn linked() -> Self {
        unsafe extern "C" {
            safe fn _errno() -> *mut c_int;
        }
        let is_ours = |runtime: &Self| {
            // SAFETY: that is the function's type.
            let errno =
                unsafe { function::<extern "C" fn() -> *mut c_int>(runtime.module, c"_errno") };
            errno.is_some_and(|errno| errno() == _errno())
        };
        Self::all_loaded().find(is_ours).expect("MinGW has no other C library")
    }

    #[cfg(target_env = "msvc")]
    fn linked() -> Self {
        unsafe extern "C" {
            safe fn __acrt_iob_func(number: u32) -> File;
            fn getc(file: File) -> c_int;
            fn ungetc(byte: c_int, file: File) -> c_int;
            fn feof(file: File) -> c_int;
            fn clearerr(file: File);
            fn fflush(file: File) -> c_int;
            fn setbuf(file: File, buffer: *mut c_char);
            fn setvbuf(file: File, buffer: *mut c_char, mode: c_int, size: usize) -> c_int;
            fn _setmode(descriptor: c_int, mode: c_int) -> c_int;
        }
        let (stdin, stdout) = (__acrt_iob_func(0), __acrt_iob_func(1));
        let streams = CLibrary { stdin, stdout, getc, ungetc, feof, clearerr, fflush, setbuf };
        Self { streams, count_word: 2, setvbuf, setmode: _setmode, module: null_mut() }
    }

    fn chosen() -> &'static Self {
        if CHOSEN.load(SeqCst).is_null() {
            Self::linked().choose();
        }
        // SAFETY: the pointer is from a box that is never freed.
        unsafe { &*CHOSEN.load(SeqCst) }
    }

    fn choose(self) {
        CHOSEN.store(Box::into_raw(Box::new(self)), SeqCst);
    }
}

/// Shares input with this library from now on, if the process has loaded it.
pub fn choose_c_library(name: &CStr) {
    if let Some(runtime) = Runtime::loaded(name) {
        runtime.choose();
    }
}

/// Makes the chosen library's `stdin` or `stdout`, by its number, stand for a handle. The library takes
/// that over, and closes the one that it had.
///
/// # Safety
///
/// Nothing else may use either handle again.
pub unsafe fn redirect_c_stream(descriptor: c_int, handle: *mut c_void) -> Option<()> {
    let module = Runtime::chosen().module;
    // SAFETY: each function has the type that the C library documents, and the caller gives up the handle.
    unsafe {
        let open: extern "C" fn(*mut c_void, c_int) -> c_int =
            function(module, c"_open_osfhandle")?;
        let duplicate: extern "C" fn(c_int, c_int) -> c_int = function(module, c"_dup2")?;
        let opened = open(handle, BINARY_MODE);
        (opened >= 0 && duplicate(opened, descriptor) >= 0).then_some(())
    }
}

pub(crate) fn c_library() -> CLibrary {
    Runtime::chosen().streams
}

pub(crate) fn c_libraries() -> impl Iterator<Item = CLibrary> {
    Runtime::all_loaded().map(|runtime| runtime.streams).chain([c_library()])
}

pub(crate) fn has_buffered_input() -> bool {
    let Runtime { streams, count_word, .. } = *Runtime::chosen();
    // SAFETY: a `FILE` has that word.
    unsafe { streams.stdin.cast::<usize>().add(count_word).cast::<c_int>().read_volatile() > 0 }
}

/// `ungetc` only steps back through the buffer, so for several bytes this starts at the end of a new one.
pub(crate) fn make_room_to_unread(bytes: usize) {
    let Runtime { streams, setvbuf, .. } = *Runtime::chosen();
    let size = bytes.next_multiple_of(USUAL_BUFFER_BYTES);
    // SAFETY: the old buffer is empty, and the pointer stays within the new one.
    unsafe {
        if bytes > 1
            && !has_buffered_input()
            && setvbuf(streams.stdin, null_mut(), FULLY_BUFFERED, size) == 0
        {
            *streams.stdin.cast::<usize>() += bytes;
        }
    }
}

/// Keeps C from translating line ends, so that a program reads and prints the same bytes everywhere.
pub fn use_binary_c_streams() {
    for runtime in Runtime::all_loaded().chain([*Runtime::chosen()]) {
        for descriptor in [0, 1] {
            // SAFETY: these are the numbers of standard input and output.
            unsafe { (runtime.setmode)(descriptor, BINARY_MODE) };
        }
    }
}
