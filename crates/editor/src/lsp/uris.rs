//! The files that URIs stand for, on a system that has files.

use super::spellings::strict;
use lsp_types::Uri;
use schrodie_driver::normalize;
use std::path::{Path, PathBuf};
use url::Url;

/// A document that is not on disk gets a relative path, which has no neighbours.
pub fn path_of(uri: &Uri) -> PathBuf {
    match Url::parse(uri.as_str()) {
        Ok(url)
            if url.scheme() == "file"
                && let Ok(path) = url.to_file_path() =>
        {
            normalize(&path)
        }
        _ => uri.as_str().into(),
    }
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    strict(Url::from_file_path(path).ok()?.as_str())
}

/// Whether the document is a view of a file as it once was, such as one side of a diff. The other
/// files of that time cannot be had, so it cannot be checked.
pub fn is_old_version(uri: &Uri) -> bool {
    let Ok(url) = Url::parse(uri.as_str()) else {
        return false;
    };
    match url.scheme() {
        "file" | "untitled" => false,
        scheme if scheme.starts_with("git") => true,
        // Other tools have schemes of their own, and likewise keep the file's path.
        _ => Url::parse(&format!("file://{}", url.path()))
            .is_ok_and(|as_file| as_file.to_file_path().is_ok_and(|path| path.is_file())),
    }
}
