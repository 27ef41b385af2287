//! The temporary folder in which the C compiler works.

use schrodie_driver::{Outcome, unwritable};
use schrodie_syntax::Diagnostic;
use std::{env, io};
use tempfile::TempDir;

pub fn scratch_folder() -> Outcome<TempDir> {
    tempfile::Builder::new().prefix("schrodie").tempdir().map_err(scratch_failed)
}

pub fn scratch_failed(error: io::Error) -> Box<Diagnostic> {
    unwritable(&env::temp_dir(), &error).into()
}
