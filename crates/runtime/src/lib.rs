//! What a running program needs: I/O, arrays, stashes, cat boxes, randomness and fault reports.
//!
//! Every way of running uses this one copy, which is why they agree. [`Machine`] is the core: it
//! does I/O through a trait and returns faults as values. [`native`] connects it to compiled code,
//! and [`process`] to the operating system. The crate depends on nothing but the C library, so
//! that its build script can compile it into [`OBJECT`] with a single `rustc` call.

#![no_std]
#![allow(unsafe_code)]

extern crate alloc;

mod array;
pub mod bits;
mod cats;
mod code;
mod fault;
pub mod image;
pub mod interrupt;
mod machine;
mod memory;
pub mod native;
mod numerals;
pub mod os;
pub mod process;
mod random;
mod report;
#[cfg(standalone)]
mod standalone;
mod stash;
mod streams;
mod variable;

pub use array::{Array, Turn};
pub use cats::Fate;
pub use code::ErrorCode;
pub use fault::{Fault, Stop, Trap, TrapKind};
pub use machine::{Machine, Settings};
pub use numerals::Numerals;
pub use report::{Failure, Location, is_unprintable, printable};
pub use stash::{FREE_STASH_ENTRIES, Stash};
pub use streams::{Buffers, Io};
pub use variable::{Variable, VariableKind};

/// This crate as an object file, for linking with a compiled program.
#[cfg(not(standalone))]
pub static OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.o"));
