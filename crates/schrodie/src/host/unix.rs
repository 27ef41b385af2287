//! Linux and macOS.

#![allow(unsafe_code)]

use libloading::Library;
use libloading::os::unix::{self, RTLD_GLOBAL, RTLD_NOW};
use rustix::process::{Pid, Signal, kill_process};
use rustix::stdio::{dup2_stdin, dup2_stdout};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{self, Path, PathBuf};
use std::process::Child;
use xattr::FileExt;

/// Whether the path is a pipe or a device.
pub fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// The open file descriptor that a name like `/dev/stdout` stands for. The system presents these as
/// links, which lead on to a regular file if the shell has redirected the stream to one.
pub fn descriptor(path: &Path) -> Option<u32> {
    const MAX_LINKS: usize = 40;
    let descriptors = fs::canonicalize("/dev/fd").ok()?;
    let mut path = path::absolute(path).ok()?;
    for _ in 0..MAX_LINKS {
        let folder = fs::canonicalize(path.parent()?).ok()?;
        if folder == descriptors {
            return path.file_name()?.to_str()?.parse().ok();
        }
        path = folder.join(fs::read_link(&path).ok()?);
    }
    None
}

/// Asks for every permission that a new file could want. The user's umask takes some away.
pub fn allow_access(builder: &mut tempfile::Builder, is_executable: bool) {
    builder.permissions(Permissions::from_mode(if is_executable { 0o777 } else { 0o666 }));
}

/// Gives `new` the owner, mode and extended attributes of `old`, and says whether it can now take that
/// file's place with nothing lost.
pub fn make_look_alike(new: &File, old: &Path) -> bool {
    let attempt = || -> io::Result<bool> {
        let old = File::open(old)?;
        let metadata = old.metadata()?;
        fchown(new, Some(metadata.uid()), Some(metadata.gid()))?;
        new.set_permissions(metadata.permissions())?;
        let attributes = extended_attributes(&old)?;
        for (name, value) in &attributes {
            new.set_xattr(name, value)?;
        }
        // A new file may also have been given some, such as its folder's access list.
        Ok(metadata.nlink() == 1 && extended_attributes(new)? == attributes)
    };
    attempt().unwrap_or(false)
}

fn extended_attributes(file: &File) -> io::Result<BTreeMap<OsString, Vec<u8>>> {
    let mut attributes = BTreeMap::new();
    for name in file.list_xattr()? {
        let value = file.get_xattr(&name)?.unwrap_or_default();
        attributes.insert(name, value);
    }
    Ok(attributes)
}

/// Splits a command as a shell would. `None` if a quotation is never closed.
pub fn split_words(text: &str) -> Option<Vec<String>> {
    shlex::split(text)
}

/// Makes one word of any text, for a shell.
pub fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Loads a library so that its symbols come before the C library's, as they would in an executable.
///
/// # Safety
///
/// This runs the library's constructors.
pub unsafe fn open_library(path: &Path) -> Result<Library, libloading::Error> {
    /// The library's own references look in it, and in what it needs, before this process.
    const GLIBC_DEEPBIND: i32 = 8;
    /// A search of the library does not go on to what it needs.
    const APPLE_FIRST: i32 = 0x100;
    let scope =
        if cfg!(target_vendor = "apple") { APPLE_FIRST | RTLD_GLOBAL } else { GLIBC_DEEPBIND };
    // SAFETY: the caller's promise.
    unsafe { unix::Library::open(Some(path), RTLD_NOW | scope) }.map(Library::from)
}

/// The C library that these libraries use. A process has only one.
pub fn c_library(_users: &[PathBuf]) -> Result<Library, libloading::Error> {
    let name = if cfg!(target_vendor = "apple") {
        "libSystem.B.dylib"
    } else if cfg!(target_env = "musl") {
        "libc.so"
    } else {
        "libc.so.6"
    };
    // SAFETY: it is loaded already.
    unsafe { Library::new(name) }
}

fn standard_streams() -> io::Result<[File; 2]> {
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    Ok([input.into(), io::stdout().as_fd().try_clone_to_owned()?.into()])
}

pub const EMPTY_FILE: &str = "/dev/null";

/// Makes a file the standard input, for good.
pub fn replace_input(file: File) -> io::Result<()> {
    Ok(dup2_stdin(file)?)
}

/// Takes standard input and output for a protocol. Other code finds the first empty from now on, and what
/// it prints goes to standard error.
pub fn take_streams() -> io::Result<[File; 2]> {
    let taken = standard_streams()?;
    replace_input(File::open(EMPTY_FILE)?)?;
    dup2_stdout(io::stderr())?;
    Ok(taken)
}

/// Gives C two files in place of standard input and output, from each `begin` to the next `end`.
pub struct Redirection {
    files: [File; 2],
    originals: [File; 2],
}

impl Redirection {
    pub fn new(input: &File, output: &File) -> io::Result<Self> {
        Ok(Self {
            files: [input.try_clone()?, output.try_clone()?],
            originals: standard_streams()?,
        })
    }

    pub fn begin(&self) -> io::Result<()> {
        Ok(dup2_stdin(&self.files[0]).and(dup2_stdout(&self.files[1]))?)
    }

    pub fn end(&self) -> io::Result<()> {
        Ok(dup2_stdin(&self.originals[0]).and(dup2_stdout(&self.originals[1]))?)
    }
}

/// Passes an interrupt on. A terminal sends it to the child too, but `kill` does not.
pub fn interrupt(child: &Child) {
    // A child that has just ended needs none.
    let _ = kill_process(Pid::from_child(child), Signal::TERM);
}
