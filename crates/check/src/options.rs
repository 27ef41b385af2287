use crate::Signature;
use schrodie_runtime::{Interface, Numerals};
use schrodie_syntax::Dialect;

pub const DEFAULT_NEXT_LIMIT: u32 = 80;
pub const MAX_NEXT_LIMIT: u32 = 1_000_000;

#[derive(Clone, Debug)]
pub struct Options {
    /// The program's dialect; `None` chooses it from the files.
    pub dialect: Option<Dialect>,
    /// Whether classic INTERCAL has threads, `WHILE` and backtracking.
    pub threads: bool,
    /// `None` leaves it to the dialect.
    pub numerals: Option<Numerals>,
    pub politeness: bool,
    pub next_limit: u32,
    pub imports: Vec<Signature>,
    pub exports: Vec<Signature>,
    pub interface: Interface,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            dialect: None,
            threads: false,
            numerals: None,
            politeness: true,
            next_limit: DEFAULT_NEXT_LIMIT,
            imports: Vec::new(),
            exports: Vec::new(),
            interface: Interface::default(),
        }
    }
}
