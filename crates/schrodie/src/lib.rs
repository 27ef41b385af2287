//! An optimizing compiler for SCHRODIE and classic INTERCAL.
//!
//! The supported interface is the command line, which [`main`] runs. The `schrodie-*` crates are
//! its parts, and change with it.

#![allow(clippy::disallowed_methods, reason = "files are read and written here")]

mod build;
mod check;
mod cli;
mod commands;
mod debug;
mod eval;
mod explain;
mod files;
mod fmt;
mod host;
mod ick;
mod imports;
mod interpret;
mod legacy;
mod link;
mod output;
mod report;
mod run;
mod select;
mod stdio;
mod target;
mod test;
mod text;

use std::ffi::OsString;
use std::process::ExitCode;
use std::thread;

/// Enough for the passes that recurse over an expression as deep as the limit allows.
const STACK_BYTES: usize = 32 << 20;

/// Runs the command line, given with the program's name first, and returns the exit status.
pub fn main(arguments: Vec<OsString>) -> ExitCode {
    let run = || commands::run(&arguments);
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run) {
            Ok(worker) => worker.join().unwrap_or(ExitCode::FAILURE),
            Err(_) => run(),
        }
    })
}
