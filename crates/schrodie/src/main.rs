//! An optimizing compiler for SCHRODIE and classic INTERCAL.
//!
//! The supported interface is this command line. The `schrodie-*` crates are its
//! parts, and change with it.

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
mod link;
mod new;
mod output;
mod report;
mod run;
mod select;
mod settings;
mod stdio;
mod table;
mod target;
mod test;
mod text;

use std::process::ExitCode;
use std::thread;

/// Enough for the passes that recurse over an expression as deep as the limit allows.
const STACK_BYTES: usize = 32 << 20;

fn main() -> ExitCode {
    // The shells of Windows leave `*.schrodie` for the program to expand.
    let arguments: Vec<_> = wild::args_os().collect();
    let run = || commands::run(&arguments);
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run) {
            Ok(worker) => worker.join().unwrap_or(ExitCode::FAILURE),
            Err(_) => run(),
        }
    })
}
