//! An object of its own, which lets a program that is linked with a recent glibc start on an old one.
//!
//! A program's only recent symbol is `__libc_start_main`, which got a new version in glibc 2.34. This
//! takes its place, and calls the first version. The new one runs a program's constructors itself, but
//! the first expects to be given a function that does.

#![no_std]

use core::ffi::{c_char, c_int, c_void};

type Strings = *mut *mut c_char;
type Constructor = unsafe extern "C" fn(argc: c_int, argv: Strings, environment: Strings);
type Opaque = *mut c_void;

#[cfg(target_arch = "x86_64")]
core::arch::global_asm!(".symver first_version, __libc_start_main@GLIBC_2.2.5");
#[cfg(target_arch = "aarch64")]
core::arch::global_asm!(".symver first_version, __libc_start_main@GLIBC_2.17");
core::arch::global_asm!(".hidden __libc_start_main");

unsafe extern "C" {
    fn first_version(
        main: Opaque,
        argc: c_int,
        argv: Strings,
        construct: Constructor,
        destruct: Opaque,
        unload: Opaque,
        stack_end: Opaque,
    ) -> c_int;

    // The linker defines these round the program's list of constructors.
    static __init_array_start: Constructor;
    static __init_array_end: Constructor;
}

/// The start-up code of an old glibc passes a `construct` of its own, and that of a recent one none.
#[unsafe(no_mangle)]
unsafe extern "C" fn __libc_start_main(
    main: Opaque,
    argc: c_int,
    argv: Strings,
    construct: Option<Constructor>,
    destruct: Opaque,
    unload: Opaque,
    stack_end: Opaque,
) -> c_int {
    let construct = construct.unwrap_or(run_constructors);
    // SAFETY: the other arguments are passed on as the start-up code gave them.
    unsafe { first_version(main, argc, argv, construct, destruct, unload, stack_end) }
}

unsafe extern "C" fn run_constructors(argc: c_int, argv: Strings, environment: Strings) {
    let mut next = &raw const __init_array_start;
    while next < &raw const __init_array_end {
        // SAFETY: each word between the two symbols is such a function.
        unsafe { next.read_volatile()(argc, argv, environment) };
        next = next.wrapping_add(1);
    }
}
