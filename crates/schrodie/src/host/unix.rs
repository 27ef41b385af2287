//! Linux and macOS.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{self, Path};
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

pub const C_LIBRARY: &str = if cfg!(target_vendor = "apple") {
    "libSystem.B.dylib"
} else if cfg!(target_env = "musl") {
    "libc.so"
} else {
    "libc.so.6"
};

/// Takes standard output for a protocol. Whatever C code prints from now on goes to standard error.
pub fn take_output() -> impl Write {
    let taken = io::stdout().as_fd().try_clone_to_owned().ok();
    Taken(taken.filter(|_| rustix::stdio::dup2_stdout(io::stderr()).is_ok()).map(File::from))
}

/// `None` if standard output could not be moved, and so is where it was.
struct Taken(Option<File>);

impl Write for Taken {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(file) = &mut self.0 else { return io::stdout().write(bytes) };
        loop {
            match file.write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    schrodie_native::os::sleep_briefly()
                }
                written => return written,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
