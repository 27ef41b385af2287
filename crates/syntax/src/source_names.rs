//! What the end of a file's name says about the file. Capitals make no difference.

use std::path::Path;

/// A kind of source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    Schrodie,
    /// Classic INTERCAL in this base, unless the file's text or an option makes it SCHRODIE.
    Intercal {
        base: u8,
    },
}

/// Each extension of a source file, the commonest first.
pub const SOURCE_EXTENSIONS: [(&str, SourceKind); 9] = [
    ("schrodie", SourceKind::Schrodie),
    ("i", SourceKind::Intercal { base: 2 }),
    ("ic64", SourceKind::Schrodie),
    ("2i", SourceKind::Intercal { base: 2 }),
    ("3i", SourceKind::Intercal { base: 3 }),
    ("4i", SourceKind::Intercal { base: 4 }),
    ("5i", SourceKind::Intercal { base: 5 }),
    ("6i", SourceKind::Intercal { base: 6 }),
    ("7i", SourceKind::Intercal { base: 7 }),
];

impl SourceKind {
    /// `None` if the name does not end as that of a source file does.
    pub fn of(name: impl AsRef<Path>) -> Option<Self> {
        let name = name.as_ref().to_string_lossy();
        let (_, extension) = name.rsplit_once('.')?;
        let mut known = SOURCE_EXTENSIONS.into_iter();
        known.find(|(other, _)| extension.eq_ignore_ascii_case(other)).map(|(_, kind)| kind)
    }
}
