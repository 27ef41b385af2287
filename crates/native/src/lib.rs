//! What connects a program to the runtime and to the operating system, when it runs as native code.
//!
//! [`abi`] is the contract with compiled code, and [`process`] runs a program on the standard
//! streams. The crate needs nothing but the runtime and the C library, so that its build script can
//! compile both into a [`Runtime`] with `rustc` alone.

#![no_std]
#![allow(unsafe_code)]

extern crate alloc;

pub mod abi;
pub mod image;
pub mod interrupt;
pub mod library;
pub mod os;
pub mod process;
pub mod services;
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
