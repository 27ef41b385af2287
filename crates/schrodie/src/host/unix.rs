//! Linux and macOS.

use std::fs::{self, File, Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{self, Path};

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

/// Gives `new` the owner and mode of `old`, and says whether it can now take that file's place with
/// nothing lost.
pub fn make_look_alike(new: &File, old: &Metadata) -> bool {
    old.nlink() == 1
        && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
        && new.set_permissions(old.permissions()).is_ok()
}

/// Splits a command as a shell would. `None` if a quotation is never closed.
pub fn split_words(text: &str) -> Option<Vec<String>> {
    shlex::split(text)
}

/// Makes one word of any text, for a shell.
pub fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
