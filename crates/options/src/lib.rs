//! The options of a program, each declared once.
//!
//! `table.rs` has the declarations. From them come the fields of [`Options`], the keys of
//! `schrodie.json` and of a launch configuration, and the flags of the command line with their help.

mod declaration;
pub mod forms;
mod signature;
mod table;
mod warning_levels;

pub use declaration::{Declaration, Group};
pub use signature::{Signature, is_c_identifier};
pub use table::*;
