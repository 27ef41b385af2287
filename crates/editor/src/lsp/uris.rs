//! Documents' URIs: the paths that they stand for, and the ways that clients spell them.

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use schrodie_driver::normalize;
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use url::Url;

/// What RFC 3986 does not allow in a path, besides everything that is not ASCII.
#[rustfmt::skip]
const FORBIDDEN: &AsciiSet = &CONTROLS
    .add(b' ').add(b'"').add(b'<').add(b'>').add(b'[').add(b']').add(b'\\').add(b'^').add(b'`')
    .add(b'{').add(b'|').add(b'}');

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

/// The URI, with whatever should have been escaped in it escaped.
fn strict(text: &str) -> Option<Uri> {
    if let Ok(uri) = text.parse() {
        return Some(uri);
    }
    let escape = |text: &str| utf8_percent_encode(text, FORBIDDEN).to_string().parse().ok();
    // If that is not enough, the client has escaped nothing, and a `%` is part of a name.
    escape(text).or_else(|| escape(&text.replace('%', "%25")))
}

/// Some clients leave `[` or `é` unescaped, which the protocol's types refuse. Such a URI is
/// escaped on the way in. It is put back on the way out, since a client may compare URIs as text.
#[derive(Default)]
pub struct Spellings {
    by_escaped: HashMap<String, String>,
}

impl Spellings {
    pub fn escape(&mut self, message: &mut Value) {
        for_each_uri(message, &mut |text| {
            if let Some(uri) = strict(text)
                && uri.as_str() != text
            {
                let original = std::mem::replace(text, uri.as_str().into());
                self.by_escaped.insert(text.clone(), original);
            }
        });
    }

    pub fn restore(&self, message: &mut Value) {
        for_each_uri(message, &mut |text| {
            if let Some(original) = self.by_escaped.get(text) {
                text.clone_from(original);
            }
        });
    }
}

/// A URI is the value of a `uri`, or a key of the `changes` in an edit.
fn for_each_uri(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::Array(items) => {
            for item in items {
                for_each_uri(item, visit);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                match (key.as_str(), member) {
                    ("uri", Value::String(text)) => visit(text),
                    ("changes", Value::Object(changes)) => {
                        for (mut uri, edits) in std::mem::take(changes) {
                            visit(&mut uri);
                            changes.insert(uri, edits);
                        }
                    }
                    (_, other) => for_each_uri(other, visit),
                }
            }
        }
        _ => {}
    }
}
