//! What the runtime object needs in place of Rust's standard library.

use crate::abi::{Descriptor, Instance};
use crate::process;
use core::alloc::{GlobalAlloc, Layout};
use core::ffi::{CStr, c_char, c_int};
use core::slice;
use schrodie_runtime::Settings;

unsafe extern "C" {
    fn malloc(size: usize) -> *mut u8;
    fn calloc(count: usize, size: usize) -> *mut u8;
    fn realloc(block: *mut u8, size: usize) -> *mut u8;
    fn free(block: *mut u8);
    safe fn abort() -> !;
}

hide!("schrodie_main", "schrodie_ick_main", "rust_eh_personality");

#[unsafe(no_mangle)]
unsafe extern "C" fn schrodie_main(
    argc: c_int,
    argv: *const *const c_char,
    program: &Descriptor,
) -> c_int {
    // SAFETY: the generated `main` passes on its own arguments, and the compiler's descriptor.
    unsafe { start::<false>(argc, argv, program) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn schrodie_ick_main(
    argc: c_int,
    argv: *const *const c_char,
    program: &Descriptor,
) -> c_int {
    // SAFETY: as for `schrodie_main`.
    unsafe { start::<true>(argc, argv, program) }
}

/// Generic, so that the linker leaves C-INTERCAL's switches out of a program that takes none.
///
/// # Safety
///
/// The arguments must be those of `main`, and the descriptor one that the compiler wrote.
unsafe fn start<const TAKES_SWITCHES: bool>(
    argc: c_int,
    argv: *const *const c_char,
    program: &Descriptor,
) -> c_int {
    // SAFETY: `argv` holds `argc` strings, and the code and the image were compiled together.
    unsafe {
        let argv = slice::from_raw_parts(argv, argc as usize);
        let arguments = argv.iter().skip(1).map(|&argument| CStr::from_ptr(argument).to_bytes());
        let is_switch = |argument: &&[u8]| TAKES_SWITCHES && process::is_switch(argument);
        let numerals = match process::read_switches(arguments.clone().filter(is_switch)) {
            Ok(numerals) => numerals,
            Err(complaint) => return process::wrong_usage(&complaint).into(),
        };
        let (image, imports) = program.parts();
        let lines = arguments.filter(|line| !is_switch(line));
        let status = process::run(lines, imports, |io, settings| {
            let settings = Settings { numerals, ..settings };
            Instance::new(program.entry, image, io, settings).run()
        });
        status.into()
    }
}

struct Malloc;

#[global_allocator]
static ALLOCATOR: Malloc = Malloc;

// SAFETY: these are the C library's allocator, which aligns to 16 bytes; nothing here needs more.
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: any size may be asked for.
        unsafe { malloc(layout.size()) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: any size may be asked for.
        unsafe { calloc(layout.size(), 1) }
    }

    unsafe fn realloc(&self, block: *mut u8, _: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller passes a block from this allocator.
        unsafe { realloc(block, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the caller passes a block from this allocator.
        unsafe { free(block) }
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

/// The precompiled `alloc` refers to these two, although nothing unwinds. The build script renames
/// the first, which a host written in Rust has too.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

extern "C" fn resume_unwinding() -> ! {
    abort()
}

// An alias is local to this object. An exported symbol would clash with the real unwinder's, which
// a static C library brings along. On macOS the name has one more underscore.
core::arch::global_asm!(
    ".set _Unwind_Resume, {0}",
    ".set __Unwind_Resume, {0}",
    sym resume_unwinding,
);
