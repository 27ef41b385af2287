//! In a browser no URI is a file's, and each document is known by its URI alone.

use lsp_types::Uri;
use std::path::{Path, PathBuf};

pub fn path_of(uri: &Uri) -> PathBuf {
    uri.as_str().into()
}

pub fn uri_of(_: &Path) -> Option<Uri> {
    None
}

pub fn is_old_version(_: &Uri) -> bool {
    false
}
