//! The outcome of a request: the body of its response, or why it is refused.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

/// A body is held as text, because a tree of a million frames or elements would take gigabytes.
pub type Reply = Result<Box<RawValue>, Refusal>;

pub fn body(body: impl Serialize) -> Reply {
    to_raw_value(&body).map_err(|error| Refusal::Unavailable(error.to_string()))
}

/// Success, with nothing to tell.
pub fn done() -> Reply {
    body(json!({}))
}

/// Each kind holds the words for the user.
pub enum Refusal {
    BadArguments(String),
    Unsupported(String),
    /// The request would be fine at another time.
    OutOfTurn(String),
    CannotLaunch(String),
    /// A value cannot be read or set.
    Unavailable(String),
}

impl From<schrodie_debug::Error> for Refusal {
    fn from(error: schrodie_debug::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl Refusal {
    fn id_and_text(&self) -> (u32, &str) {
        match self {
            Self::BadArguments(text) => (1, text),
            Self::Unsupported(text) => (2, text),
            Self::OutOfTurn(text) => (3, text),
            Self::CannotLaunch(text) => (4, text),
            Self::Unavailable(text) => (5, text),
        }
    }

    pub fn text(&self) -> &str {
        self.id_and_text().1
    }

    /// The protocol's `Message`, which is what an editor shows.
    pub fn to_message(&self) -> Value {
        let (id, text) = self.id_and_text();
        // Editors show the others in place. A pop-up for each hover without a value would annoy.
        let show_user = matches!(self, Self::CannotLaunch(_));
        let mut message = json!({ "id": id, "format": text, "showUser": show_user });
        // In a format, `{name}` is a placeholder, and there is no way to escape a brace.
        if text.contains(['{', '}']) {
            message["format"] = "{text}".into();
            message["variables"] = json!({ "text": text });
        }
        message
    }
}
