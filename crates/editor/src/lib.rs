//! The language server and the debug adapter, on the compiler's own front end and interpreter.
//!
//! Neither stops for a bad message or a broken program: each gets an error, and the next is served.

#![allow(clippy::disallowed_methods, reason = "files are read and written here")]

#[cfg(not(target_family = "wasm"))]
mod dap;
mod lsp;
mod transport;

#[cfg(not(target_family = "wasm"))]
pub use dap::{CHost, serve_debugger};
pub use lsp::{LanguageServer, serve_language};

use schrodie_syntax::SourceFile;

/// Line and column from 0. Both protocols count columns in UTF-16 code units.
fn utf16_position(file: &SourceFile, offset: u32) -> (usize, u32) {
    let line = file.line_index(offset);
    let before = &file.text()[file.line_range(line).start..offset as usize];
    (line, before.encode_utf16().count() as u32)
}
