//! What a running program needs: I/O, arrays, stashes, cat boxes, randomness and fault reports.
//!
//! Every way of running uses this one copy, which is why they agree. [`Machine`] is the core: it
//! does I/O through a trait and returns faults as values. The crate knows no operating system and
//! has no dependencies, so it runs wherever Rust does.

#![no_std]
#![allow(unsafe_code)]

extern crate alloc;

mod array;
pub mod bits;
mod cats;
mod code;
mod digit_words;
mod digits;
mod explain;
mod fault;
mod foreign;
mod input;
mod interface;
mod io;
mod machine;
mod memory;
mod numerals;
mod operator;
mod random;
mod report;
mod runtime_call;
mod settings;
mod stash;
mod store;
mod streams;
mod variable;

pub use array::{Array, Turn};
pub use cats::Fate;
pub use code::ErrorCode;
pub use digits::Digits;
pub use fault::{Fault, Stop, Trap, TrapKind};
pub use foreign::{CFunction, MAX_C_ARGUMENTS};
pub use input::Input;
pub use interface::{Interface, Switch};
pub use io::{Buffers, Io, OutputBuffer};
pub use machine::{Backtrack, Machine, MachineSnapshot, Thread, Threads};
pub use numerals::Numerals;
pub use operator::{Operation, Operator};
pub use report::{Failure, Location, is_unprintable, printable};
pub use runtime_call::{Request, RuntimeCall};
pub use settings::Settings;
pub use stash::{INITIAL_STASH_ENTRIES, Stash, StashWindow, UNCHARGED_STASH_ENTRIES};
pub use streams::Tape;
pub use variable::{Variable, VariableKind};
