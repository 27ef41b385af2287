//! What connects a program to the runtime and to the operating system, when it runs as native code.
//!
//! [`abi`] is the contract with compiled code, and [`process`] runs a program on the standard
//! streams. The crate needs nothing but the runtime and the C library, so that its build script can
//! compile both into a [`Runtime`] with `rustc` alone.

#![no_std]
#![allow(unsafe_code)]

extern crate alloc;

/// Lets a program link with these symbols of the runtime object, but keeps a shared library from showing
/// them. So several libraries can be in one process, each with its own runtime. A DLL shows only what it
/// is told to.
macro_rules! hide {
    ($($symbol:expr),*) => {$(
        #[cfg(all(standalone, target_vendor = "apple"))]
        core::arch::global_asm!(concat!(".private_extern _", $symbol));
        #[cfg(all(standalone, unix, not(target_vendor = "apple")))]
        core::arch::global_asm!(concat!(".hidden ", $symbol));
    )*};
}

pub mod abi;
pub mod c_streams;
#[cfg(standalone)]
mod decompiled;
pub mod image;
pub mod interrupt;
pub mod library;
pub mod os;
pub mod process;
pub mod runtime_calls;
#[cfg(standalone)]
mod standalone;
pub mod store_table;
mod threads;

/// This crate and the runtime, compiled for one target.
pub struct Runtime {
    pub triple: &'static str,
    /// The object file to link with a compiled program.
    pub object: &'static [u8],
    /// One more, with which a program that links glibc dynamically also starts on old systems.
    pub old_glibc: Option<&'static [u8]>,
}

/// The runtimes on board. The first is for the machine that the compiler itself runs on.
#[cfg(not(standalone))]
pub static RUNTIMES: &[Runtime] = include!(concat!(env!("OUT_DIR"), "/runtimes.rs"));
