//! What every front end shares, from the names of files to a program that runs.
//!
//! 1. A [`ProgramSpec`] names a program's files, its libraries and its [`Options`]. It comes from
//!    a command line, from a [`Project`] (a `schrodie.json`), or from [`find`].
//! 2. [`check`] reads the files within the limit on their size, and finds their errors and warnings.
//! 3. [`desugar`] expands the extensions of a program that has no errors, which can then be interpreted.
//! 4. [`optimized_ir`] lowers and optimizes the result. With the `codegen` feature, `object` and
//!    `Runnable` go on to machine code.
//! 5. [`render`] turns diagnostics into text.
//!
//! The crate reads only through [`Files`], and writes nothing. Without its two features it asks
//! nothing of an operating system, so it can be compiled for a browser.

#[cfg(feature = "codegen")]
mod codegen;
#[cfg(feature = "disk")]
mod disk;
pub mod expectations;
mod files;
pub mod find;
mod formula;
pub mod header;
mod outline;
mod pipeline;
mod project;
mod recognise;
pub mod render;
mod spec;
pub mod table;
pub mod text;

#[cfg(feature = "codegen")]
pub use codegen::{Listing, Runnable, in_memory, library_object, listing, object};
#[cfg(feature = "disk")]
pub use disk::Disk;
pub use files::{Files, Reader, decode, normalize, reason, unwritable};
pub use formula::Formula;
pub use pipeline::{check, check_program_or_library, check_sources, optimized_ir};
pub use project::{PROJECT_FILE, Project};
pub use recognise::is_plainly_a_program;
pub use schrodie_desugar::{Desugared, desugar};
pub use schrodie_options::{Cpu, Emit, MAX_NEXT_LIMIT, Options, is_c_identifier, library_name};
pub use spec::{ProgramSpec, Test};

/// The result of a step that stops at its first error, such as reading a file.
pub type Outcome<T = ()> = Result<T, Box<schrodie_syntax::Diagnostic>>;
