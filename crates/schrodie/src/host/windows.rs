//! Windows.

#![allow(unsafe_code)]

use libloading::Library;
use libloading::os::windows::{self, LOAD_WITH_ALTERED_SEARCH_PATH};
use object::Object;
use schrodie_native::os::{self, OLD_C_LIBRARY, UNIVERSAL_C_LIBRARY};
use std::ffi::CStr;
use std::fs::{self, File};
use std::io;
use std::os::windows::io::{AsHandle, IntoRawHandle, RawHandle};
use std::path::{self, Component, Path, PathBuf, Prefix};
use std::process::Child;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
}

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

/// Loads a DLL, which may need others from its own folder.
///
/// # Safety
///
/// This runs the library's constructors.
pub unsafe fn open_library(path: &Path) -> Result<Library, libloading::Error> {
    // SAFETY: the caller's promise.
    unsafe { windows::Library::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH) }
        .map(Library::from)
}

/// The C library that these DLLs use, with which input is shared from now on.
pub fn c_library(users: &[PathBuf]) -> Result<Library, libloading::Error> {
    let usual = if cfg!(target_env = "msvc") { UNIVERSAL_C_LIBRARY } else { OLD_C_LIBRARY };
    let name = users.iter().find_map(|dll| c_library_of(dll)).unwrap_or(usual);
    // SAFETY: it is a part of the system.
    let library = unsafe { Library::new(&*name.to_string_lossy()) }?;
    os::choose_c_library(name);
    Ok(library)
}

fn c_library_of(dll: &Path) -> Option<&'static CStr> {
    let bytes = fs::read(dll).ok()?;
    let imports = object::File::parse(&bytes[..]).ok()?.imports().ok()?;
    imports.iter().find_map(|import| match &import.library().to_ascii_lowercase()[..] {
        name if name == OLD_C_LIBRARY.to_bytes() => Some(OLD_C_LIBRARY),
        name if name == UNIVERSAL_C_LIBRARY.to_bytes() => Some(UNIVERSAL_C_LIBRARY),
        name => name.starts_with(b"api-ms-win-crt-").then_some(UNIVERSAL_C_LIBRARY),
    })
}

fn standard_streams() -> io::Result<[File; 2]> {
    let input = io::stdin().as_handle().try_clone_to_owned()?;
    Ok([input.into(), io::stdout().as_handle().try_clone_to_owned()?.into()])
}

fn set_standard_streams(files: [File; 2]) {
    const STANDARD_INPUT: i32 = -10;
    const STANDARD_OUTPUT: i32 = -11;
    for (which, file) in [STANDARD_INPUT, STANDARD_OUTPUT].into_iter().zip(files) {
        // SAFETY: the handle is open, and is never closed here.
        unsafe { SetStdHandle(which, file.into_raw_handle()) };
    }
}

pub const EMPTY_FILE: &str = "NUL";

/// Makes a file the standard input, for good.
pub fn replace_input(file: File) -> io::Result<()> {
    let [_, output] = standard_streams()?;
    // A C library that is loaded already has kept the handle that it found.
    let _ = Redirection::new(&file, &output);
    set_standard_streams([file, output]);
    Ok(())
}

/// Takes standard input and output for a protocol. Other code finds the first empty from now on, and what
/// it prints goes to standard error.
pub fn take_streams() -> io::Result<[File; 2]> {
    let taken = standard_streams()?;
    let others = [File::open(EMPTY_FILE)?, io::stderr().as_handle().try_clone_to_owned()?.into()];
    // A C library that is loaded already has kept the handles that it found. If it is a static one, no
    // import uses it.
    let _ = Redirection::new(&others[0], &others[1]);
    set_standard_streams(others);
    Ok(taken)
}

/// Gives C two files in place of standard input and output. The C library keeps handles of its own, so
/// they can stay for good.
pub struct Redirection;

impl Redirection {
    pub fn new(input: &File, output: &File) -> io::Result<Self> {
        // The C library closes the handles that it had, which may be the process's.
        let originals = standard_streams()?;
        for (descriptor, file) in [(0, input), (1, output)] {
            let handle = file.try_clone()?.into_raw_handle();
            // SAFETY: the handle is a new one, and the old ones are replaced below.
            unsafe { os::redirect_c_stream(descriptor, handle) }
                .ok_or(io::ErrorKind::Unsupported)?;
        }
        set_standard_streams(originals);
        Ok(Self)
    }

    pub fn begin(&self) -> io::Result<()> {
        Ok(())
    }

    pub fn end(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Ctrl-C reaches every process of a console by itself.
pub fn interrupt(_: &Child) {}
