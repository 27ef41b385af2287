//! What connects a program to the runtime and to the operating system, when it runs as native code.
//!
//! [`abi`] is the contract with compiled code, and [`process`] runs a program on the standard
//! streams. The crate needs nothing but the runtime and the C library, so that its build script can
//! compile both into [`OBJECT`] with `rustc` alone.

#![no_std]
#![allow(unsafe_code)]

extern crate alloc;

pub mod abi;
pub mod image;
pub mod interrupt;
pub mod os;
pub mod process;
pub mod services;
#[cfg(standalone)]
mod standalone;

/// This crate and the runtime as an object file, for linking with a compiled program.
#[cfg(not(standalone))]
pub static OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.o"));
