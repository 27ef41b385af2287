//! The text form of the IR.
//!
//! ```text
//! limit 80
//! variable $0 .1
//! slot .1 16
//! b0:
//!     v0 = get .1
//!     v1 = lt 9, v0
//!     fail_if v1, too_wide($0), v0 @4<2
//!     halt
//! ```
//!
//! Constants stand where they are used. `@4<2` blames statement 4, below a NEXT at statement 2.
//!
//! A `lookup_table` has its number, its shift and its results. Each `element` of a `store_table` has
//! an array, a value and subscripts.

mod print;
mod read;

pub use read::parse;
