//! The bundled library: its SCHRODIE source, and what the linker must know about it.
//!
//! Variables numbered below [`FIRST_PRIVATE_VARIABLE`] are the program's. The library stashes
//! nothing, so that it takes none of the program's memory budget.

pub struct File {
    pub name: &'static str,
    pub text: &'static str,
    /// Whether programs may call its named labels. They may call every numbered one.
    pub offers_names: bool,
    /// Whether its `RESUME`s fail as they do in classic INTERCAL.
    pub resumes_strictly: bool,
}

macro_rules! file {
    ($name:literal, offers_names: $offers:literal, resumes_strictly: $strict:literal) => {
        File {
            name: concat!("syslib/", $name),
            text: include_str!(concat!("../", $name)),
            offers_names: $offers,
            resumes_strictly: $strict,
        }
    };
}

pub const FILES: &[File] = &[
    file!("named.schrodie", offers_names: true, resumes_strictly: false),
    file!("numbered.schrodie", offers_names: true, resumes_strictly: false),
    file!("classic.schrodie", offers_names: false, resumes_strictly: true),
    file!("kernels.schrodie", offers_names: false, resumes_strictly: false),
];

/// The routines that have another entry for callers in classic INTERCAL.
pub const CLASSIC_ENTRIES: &[(u64, &str)] = &[(1000, "C1000"), (1001, "C1001"), (1500, "C1500")];

pub const FIRST_PRIVATE_VARIABLE: u16 = 10;

/// The unparsable statement that stops a routine. Its error reports the fourspot [`RESULT`].
pub const OVERFLOW: &str = "DO STOP, FOR ::12 IS TOO LARGE";
pub const RESULT: u16 = 12;

/// More NEXT entries than any routine has of its own at one time.
pub const MAX_INNER_DEPTH: u32 = 16;
