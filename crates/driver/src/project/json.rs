//! JSON values that know their place in the text.
//!
//! A `RawValue` is a slice of the text that it was parsed from, so its address gives its span.

use schrodie_syntax::{FileId, SourceFile, Span};
use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use std::fmt;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    text: &'a str,
    pub span: Span,
}

impl<'a> Node<'a> {
    /// The whole file's value, or else where and why it is not JSON.
    pub fn root(file: FileId, source: &'a SourceFile) -> Result<Self, (Span, String)> {
        let text = source.text();
        let whole = Self { text, span: Span::new(file, 0..text.len()) };
        // Parsing to a `Value` first gives the better messages, and limits the depth.
        match serde_json::from_str::<Value>(text).and_then(|_| serde_json::from_str(text)) {
            Ok(raw) => Ok(whole.child(raw)),
            Err(error) => {
                let message = error.to_string();
                let problem = message.split(" at line ").next().unwrap_or_default();
                Err((place_of(&error, file, text), problem.into()))
            }
        }
    }

    pub fn value(self) -> Value {
        serde_json::from_str(self.text).unwrap_or_default()
    }

    pub fn is_null(self) -> bool {
        self.text == "null"
    }

    /// `None` unless it is a list.
    pub fn items(self) -> Option<Vec<Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.text).ok()?;
        Some(items.into_iter().map(|item| self.child(item)).collect())
    }

    /// The keys and values as written, repeated ones too. `None` unless it is an object.
    pub fn members(self) -> Option<Vec<(Self, Self)>> {
        let members =
            serde_json::Deserializer::from_str(self.text).deserialize_map(Members).ok()?;
        Some(members.into_iter().map(|(key, value)| (self.child(key), self.child(value))).collect())
    }

    fn child(self, raw: &'a RawValue) -> Self {
        let text = raw.get();
        let start = text.as_ptr().addr() - self.text.as_ptr().addr();
        Self { text, span: self.span.part(start..start + text.len()) }
    }
}

/// The character that an error blames. Its line and column count from 1, the column in bytes.
fn place_of(error: &serde_json::Error, file: FileId, text: &str) -> Span {
    let earlier_lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let line_start: usize = earlier_lines.map(str::len).sum();
    let start = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    Span::new(file, start..text.ceil_char_boundary((start + 1).min(text.len())))
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = map.next_entry()? {
            members.push(member);
        }
        Ok(members)
    }
}
