//! The language server and the debug adapter, on the compiler's own front end and interpreter.
//!
//! Neither stops for a bad message or a broken program: each gets an error, and the next is served.

#![allow(clippy::disallowed_methods, reason = "files are read and written here")]

mod dap;
mod lsp;
mod transport;

pub use dap::serve_debugger;
pub use lsp::serve_language;

use schrodie_runtime::Location;
use schrodie_syntax::{Dialect, Encoding, SourceFile};
use serde::Deserialize;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A dialect as settings name it.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum DialectName {
    Classic,
    Schrodie,
}

impl From<DialectName> for Dialect {
    fn from(name: DialectName) -> Self {
        match name {
            DialectName::Classic => Self::Classic,
            DialectName::Schrodie => Self::Schrodie,
        }
    }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(schrodie_check::MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > schrodie_check::MAX_SOURCE_BYTES {
        return Err(io::Error::other("it is over the limit of 64 MiB"));
    }
    Ok(bytes)
}

fn read_source(path: &Path) -> io::Result<String> {
    Ok(Encoding::decode(&read_bytes(path)?).0)
}

/// Line and column from 0. Both protocols count columns in UTF-16 code units.
fn utf16_position(file: &SourceFile, offset: u32) -> (usize, u32) {
    let line = file.line_index(offset);
    let before = &file.text()[file.line_range(line).start..offset as usize];
    (line, before.encode_utf16().count() as u32)
}

fn file_and_line(at: &Location) -> String {
    format!("{}:{}", file_name(&at.file), at.line)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
