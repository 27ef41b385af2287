//! Labels, and the names that stand for some of them.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub u64);

impl Label {
    /// The number whose big-endian bytes are `name`, padded with zeros.
    pub fn from_name(name: &str) -> Option<Self> {
        let mut bytes = [0; 8];
        bytes.get_mut(..name.len())?.copy_from_slice(name.as_bytes());
        is_name(name.as_bytes()).then(|| Self(u64::from_be_bytes(bytes)))
    }

    /// Reads a name or a number, with or without its parentheses.
    pub fn from_text(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('(').trim_end_matches(')').trim();
        text.parse().ok().map(Self).or_else(|| Self::from_name(text))
    }

    pub fn name(self) -> Option<String> {
        let bytes = self.0.to_be_bytes();
        let name = &bytes[..8 - self.0.trailing_zeros() as usize / 8];
        is_name(name).then(|| name.iter().copied().map(char::from).collect())
    }
}

fn is_name(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(u8::is_ascii_uppercase)
        && bytes.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.name() {
            Some(name) => write!(f, "({name})"),
            None => write!(f, "({})", self.0),
        }
    }
}
