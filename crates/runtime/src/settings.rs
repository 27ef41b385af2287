//! What the environment decides about a run.

use crate::{CFunction, Interface, Numerals, printable};
use alloc::format;
use alloc::string::String;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub seed: u64,
    /// The bytes that arrays and stashes may take.
    pub memory_limit: u64,
    /// The function for each of the program's imports.
    pub imports: &'static [CFunction],
    /// How numbers are printed, if not as the program was compiled to.
    pub numerals: Option<Numerals>,
    pub interface: Interface,
    /// Whether an interpreter computes the library's kernels itself, and does not run their source.
    pub intrinsics: bool,
}

impl Settings {
    pub fn with_seed(seed: u64) -> Self {
        Self {
            seed,
            memory_limit: 2 << 30,
            imports: &[],
            numerals: None,
            interface: Interface::CommandLine,
            intrinsics: false,
        }
    }

    /// Reads `SCHRODIE_SEED` and `SCHRODIE_MEMORY` through `lookup`. An empty one counts as unset.
    pub fn from_variables(
        lookup: impl Fn(&str) -> Option<String>,
        fresh_seed: u64,
    ) -> Result<Self, String> {
        let variable = |name| lookup(name).filter(|value| !value.is_empty());
        let mut settings = Self::with_seed(fresh_seed);
        if let Some(text) = variable("SCHRODIE_SEED") {
            settings.seed = text.trim().parse().map_err(|_| {
                format!("SCHRODIE_SEED is `{}`, but must be a whole number", printable(&text))
            })?;
        }
        if let Some(text) = variable("SCHRODIE_MEMORY") {
            settings.memory_limit = parse_size(&text).ok_or_else(|| {
                let text = printable(&text);
                format!("SCHRODIE_MEMORY is `{text}`, but must be a size such as 512M or 4G")
            })?;
        }
        Ok(settings)
    }
}

fn parse_size(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let shift = match unit.trim_start() {
        "" | "B" => 0,
        "K" | "KB" | "KIB" => 10,
        "M" | "MB" | "MIB" => 20,
        "G" | "GB" | "GIB" => 30,
        _ => return None,
    };
    number.parse::<u64>().ok()?.checked_mul(1 << shift).filter(|&bytes| bytes < 1 << 62)
}
