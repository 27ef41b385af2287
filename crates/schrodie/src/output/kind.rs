//! The kinds of file that the compiler writes, and how to know one by its contents.

use object::read::ReadCache;
use object::{BinaryFormat, Object, ObjectKind};
use schrodie_driver::{Disk, Files};
use schrodie_options::GENERATED_LINE;
use std::fs::File;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Executable,
    SharedLibrary,
    Archive,
    Object,
    C,
    Listing,
    Source,
}

impl Kind {
    /// The kind of a regular file, if `build` writes any of that kind.
    pub fn of(path: &Path) -> Option<Self> {
        let start = Disk.read(path, 2 * GENERATED_LINE.len() as u64).ok()?;
        let text = String::from_utf8_lossy(&start);
        if start.starts_with(&object::archive::MAGIC) {
            Some(Self::Archive)
        } else if text.starts_with(GENERATED_LINE) {
            Some(Self::C)
        } else if text.lines().next().is_some_and(starts_listing) {
            Some(Self::Listing)
        } else {
            Self::of_machine_code(path)
        }
    }

    fn of_machine_code(path: &Path) -> Option<Self> {
        let cache = ReadCache::new(File::open(path).ok()?);
        let file = object::File::parse(&cache).ok()?;
        // ELF gives a position-independent executable the type of a library. But it names a loader, or
        // else is static, and exports nothing.
        let is_elf_program = || {
            file.format() == BinaryFormat::Elf
                && (file.section_by_name(".interp").is_some()
                    || file.exports().is_ok_and(|exports| exports.is_empty()))
        };
        match file.kind() {
            ObjectKind::Relocatable => Some(Self::Object),
            ObjectKind::Executable => Some(Self::Executable),
            ObjectKind::Dynamic if is_elf_program() => Some(Self::Executable),
            ObjectKind::Dynamic => Some(Self::SharedLibrary),
            _ => None,
        }
    }

    pub fn is_runnable(self) -> bool {
        matches!(self, Self::Executable | Self::SharedLibrary)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Executable => "an executable",
            Self::SharedLibrary => "a shared library",
            Self::Archive => "an archive",
            Self::Object => "an object file",
            Self::C => "C that schrodie wrote",
            Self::Listing => "a listing that schrodie wrote",
            Self::Source => "a source file",
        }
    }
}

/// Whether this is the first line of our IR, of Cranelift's, or of the assembly.
fn starts_listing(line: &str) -> bool {
    line.strip_prefix("limit ").is_some_and(|limit| limit.parse::<u32>().is_ok())
        || line.starts_with("function u0:")
        || line == "program_0:"
}
