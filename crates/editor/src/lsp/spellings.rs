//! Documents' URIs: the ways that clients spell them.

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;
use std::collections::HashMap;

/// What RFC 3986 does not allow in a path, besides everything that is not ASCII.
#[rustfmt::skip]
const FORBIDDEN: &AsciiSet = &CONTROLS
    .add(b' ').add(b'"').add(b'<').add(b'>').add(b'[').add(b']').add(b'\\').add(b'^').add(b'`')
    .add(b'{').add(b'|').add(b'}');

/// The URI, with whatever should have been escaped in it escaped.
pub fn strict(text: &str) -> Option<Uri> {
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
