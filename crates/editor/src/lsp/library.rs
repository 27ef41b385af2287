//! Copies of the bundled library's files, kept in the user's cache for an editor to open.

use schrodie_syntax::SourceFile;
use std::fs;
use std::path::{Path, PathBuf};

/// Holds a folder for each version.
#[cfg(not(target_family = "wasm"))]
fn cache_folder() -> Option<PathBuf> {
    use etcetera::BaseStrategy;
    let folder = etcetera::choose_base_strategy().ok()?.cache_dir().join("schrodie");
    // A relative home folder would put the cache among the user's files.
    folder.is_absolute().then_some(folder)
}

#[cfg(target_family = "wasm")]
fn cache_folder() -> Option<PathBuf> {
    None
}

pub fn copy_of(file: &SourceFile) -> Option<PathBuf> {
    let path = cache_folder()?.join(env!("CARGO_PKG_VERSION")).join(file.name());
    if fs::read_to_string(&path).ok().as_deref() != Some(file.text()) {
        fs::create_dir_all(path.parent()?).ok()?;
        fs::write(&path, file.text()).ok()?;
    }
    Some(path)
}

pub fn is_copy(path: &Path) -> bool {
    let Some(folder) = cache_folder() else {
        return false;
    };
    // Some editors resolve links before they open a file.
    path.starts_with(&folder)
        || dunce::canonicalize(folder).is_ok_and(|real| path.starts_with(real))
}
