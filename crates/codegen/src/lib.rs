//! From IR to machine code, through Cranelift: into an object file, or into memory.
//!
//! A large program is cut into chunks, which are
//! compiled side by side and jump to each other with tail calls. The same input always gives the
//! same bytes.

mod cells;
mod chunks;
mod compile;
mod dwarf;
mod exports;
mod jit;
mod layout;
mod object;
mod oversize;
mod platform;
mod positions;
mod promotion;
mod reciprocal;
mod shuffles;
mod store_tables;
mod symbols;
mod translate;
mod trap_sites;
mod vector_plan;

pub use jit::Executable;
pub use object::{listing, object};
pub use platform::Platform;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub optimize: bool,
    /// Whether an object file gets DWARF line tables, and symbols for its routines.
    pub debug_info: bool,
    /// Whether `main` looks for C-INTERCAL's switches among its arguments.
    pub ick_switches: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Clif,
    Assembly,
}

/// Cranelift cannot compile for this machine, or has rejected our code.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
