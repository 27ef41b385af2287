//! A program as a library for C: the state that its exported functions take.
//!
//! To C, the address of a state is that of its block, so that an exported function can store its
//! arguments and enter the code with no call into the runtime. Nothing here exits, handles a signal
//! or touches a global.

use crate::abi::{Descriptor, Instance, state, task};
use crate::c_streams;
use crate::os::{self, Stream};
use crate::process::{read_shared_input, without_place, write_failed};
use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::format;
use alloc::vec::Vec;
use core::ffi::{c_char, c_int};
use core::ptr;
use schrodie_runtime::{Failure, Io, OutputBuffer, Settings, Stop};

pub const NEW_SYMBOL: &str = "schrodie_new";
pub const FREE_SYMBOL: &str = "schrodie_free";
pub const ERROR_SYMBOL: &str = "schrodie_error";
/// Called after the code has faulted, or may have used the streams. It gives the call's status.
pub const FINISH_SYMBOL: &str = "schrodie_finish";
/// Called with the index of each array that the caller wants as a result. It too gives a status.
pub const CHECK_RESULT_SYMBOL: &str = "schrodie_check_result";

hide!(
    "schrodie_new",
    "schrodie_free",
    "schrodie_error",
    "schrodie_finish",
    "schrodie_check_result"
);

pub(crate) struct Library {
    pub instance: Instance<'static>,
    last_error: CString,
    /// Only the library of a decompiled program has this. It is called in place of returning an error.
    pub end_process: Option<fn(Option<Failure>) -> !>,
    #[cfg_attr(not(standalone), expect(dead_code))]
    pub calls_c: bool,
}

impl Library {
    fn status(&mut self, failure: Option<Failure>) -> c_int {
        let Some(failure) = failure else {
            return 0;
        };
        // A report escapes control characters, so it has no NUL.
        self.last_error = CString::new(failure.render(false)).unwrap_or_default();
        1
    }
}

/// # Safety
///
/// `block` must be from [`new`], not yet freed, and in use on no other thread.
pub(crate) unsafe fn owner(block: *mut u64) -> *mut Library {
    // SAFETY: the caller's promise.
    unsafe { *block.add(state::OWNER) as *mut Library }
}

/// # Safety
///
/// `program` must be a library's, as the compiler wrote it.
#[cfg_attr(standalone, unsafe(export_name = "schrodie_new"))]
pub unsafe extern "C" fn new(program: &Descriptor) -> *mut u64 {
    let settings = match Settings::from_variables(os::environment, os::fresh_seed()) {
        Ok(settings) => settings,
        Err(complaint) => {
            let _ = Stream::Error.write_all(format!("error: {complaint}\n").as_bytes());
            return ptr::null_mut();
        }
    };
    // SAFETY: the caller's promise, and the block has a word for its owner.
    unsafe {
        let (image, imports) = program.parts();
        let settings = Settings { imports, ..settings };
        let mut instance = Instance::new(program.entry, image, HostStreams::default(), settings);
        instance.perform(task::INITIALIZE);
        let block = instance.block_address();
        let calls_c = !imports.is_empty();
        let library = Box::new(Library {
            instance,
            last_error: CString::default(),
            end_process: None,
            calls_c,
        });
        *block.add(state::OWNER) = Box::into_raw(library) as u64;
        block
    }
}

/// # Safety
///
/// `block` must be null, or from [`new`] and never used again.
#[cfg_attr(standalone, unsafe(export_name = "schrodie_free"))]
pub unsafe extern "C" fn free(block: *mut u64) {
    if !block.is_null() {
        // SAFETY: the caller's promise.
        drop(unsafe { Box::from_raw(owner(block)) });
    }
}

/// # Safety
///
/// `block` must be from [`new`], and not yet freed.
#[cfg_attr(standalone, unsafe(export_name = "schrodie_error"))]
pub unsafe extern "C" fn error(block: *mut u64) -> *const c_char {
    // SAFETY: the caller's promise.
    unsafe { (*owner(block)).last_error.as_ptr() }
}

/// # Safety
///
/// As for [`error`].
#[cfg_attr(standalone, unsafe(export_name = "schrodie_finish"))]
pub unsafe extern "C" fn finish(block: *mut u64) -> c_int {
    // SAFETY: the caller's promise.
    let library = unsafe { &mut *owner(block) };
    let has_faulted = library.instance.parts().0[state::TRAP_SITE] != 0;
    let failure = library.instance.recover();
    match library.end_process {
        Some(end_process) if has_faulted => end_process(failure),
        // The streams stay the machine's.
        Some(_) => return 0,
        None => {}
    }
    let lent = library.instance.machine().lend_streams();
    library.status(failure.or(lent.err().and_then(without_place)))
}

/// # Safety
///
/// As for [`error`].
#[cfg_attr(standalone, unsafe(export_name = "schrodie_check_result"))]
pub unsafe extern "C" fn check_result(block: *mut u64, array: usize) -> c_int {
    // SAFETY: the caller's promise.
    let library = unsafe { &mut *owner(block) };
    let checked = library.instance.machine().check_result(array);
    library.status(checked.err().and_then(without_place))
}

/// The host's standard streams, with a buffer of output for each state.
#[derive(Default)]
struct HostStreams {
    output: Vec<u8>,
}

impl Io for HostStreams {
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        if !c_streams::has_input() {
            // Whatever has been printed may be the question that the input is to answer.
            c_streams::flush_output();
            self.flush()?;
        }
        read_shared_input(buffer)
    }

    fn lend(&mut self, unread: &[u8]) -> Result<usize, Stop> {
        self.flush()?;
        Ok(c_streams::unread(unread))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.output.extend_from_slice(bytes);
        if self.output.len() >= OutputBuffer::CAPACITY { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Stop> {
        if self.output.is_empty() {
            return Ok(());
        }
        c_streams::flush_output();
        let written = Stream::Output.write_all(&self.output);
        self.output.clear();
        written.map_err(write_failed)
    }
}
