//! The options of a program, each declared once.
//!
//! `table.rs` has the declarations. From them come the fields of [`Options`], the keys of
//! `schrodie.json` and of a launch configuration, and the flags of the command line with their help.

mod c_names;
mod declaration;
pub mod forms;
mod routine_call;
mod signature;
mod table;
mod warning_levels;

pub use c_names::{CNames, GENERATED_LINE, is_c_identifier};
pub use declaration::{Declaration, Group};
pub use routine_call::{Contents, RoutineCall};
pub use signature::Signature;
pub use table::*;
