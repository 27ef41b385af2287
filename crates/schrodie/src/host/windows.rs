//! Windows.

use std::fs::File;
use std::path::{self, Component, Path, Prefix};

/// Whether the path is a pipe or a device. A name such as `NUL` means the device in any folder.
pub fn is_special(path: &Path) -> bool {
    path::absolute(path).is_ok_and(|path| match path.components().next() {
        Some(Component::Prefix(prefix)) => matches!(prefix.kind(), Prefix::DeviceNS(_)),
        _ => false,
    })
}

/// No name stands for an open handle.
pub fn descriptor(_: &Path) -> Option<u32> {
    None
}

/// A new file gets its folder's permissions, and is executable by its name.
pub fn allow_access(_: &mut tempfile::Builder, _is_executable: bool) {}

/// A new file would lack the old one's access list and hard links, so it never can take its place.
pub fn make_look_alike(_new: &File, _old: &Path) -> bool {
    false
}

/// Splits a command as Windows programs do, for which a backslash is part of a path.
pub fn split_words(text: &str) -> Option<Vec<String>> {
    // People rarely quote a path like `C:\Program Files\LLVM\bin\clang.exe` in a variable.
    Some(if Path::new(text).is_file() { vec![text.into()] } else { winsplit::split(text) })
}

/// Makes one word of a file's name, which cannot hold a quotation mark.
pub fn quote(text: &str) -> String {
    format!("\"{text}\"")
}

pub const C_LIBRARY: &str = if cfg!(target_env = "msvc") { "ucrtbase.dll" } else { "msvcrt.dll" };

/// Standard output for a protocol. Each C library keeps a handle of its own, so C code shares it.
pub fn take_output() -> impl std::io::Write {
    crate::stdio::OUTPUT
}
