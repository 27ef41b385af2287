//! Which routines a random program calls. They come from the library's own table.

use schrodie_syslib::{Ending, FLOAT_LABELS, ROUTINES};

/// These often stop the program with an overflow, so they are called more rarely.
const FALLIBLE: [u64; 6] = [1000, 1030, 1050, 1500, 1540, 1910];
/// Only base 2 has this one.
const BINARY_ONLY: u64 = 1525;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    /// The routines with a small number, which every base has.
    Wrapping,
    Fallible,
    Float,
    /// SCHRODIE's own.
    Named,
}

pub(super) fn labels(family: Family) -> Vec<&'static str> {
    let returning = ROUTINES.iter().filter(|routine| routine.ending == Ending::Returns);
    returning
        .map(|routine| routine.label)
        .filter(|label| family_of(label) == Some(family))
        .collect()
}

fn family_of(label: &str) -> Option<Family> {
    match label.parse::<u16>().map(u64::from) {
        // 2030 is another label for `DIVIDE16`.
        Err(_) | Ok(2030) => Some(Family::Named),
        Ok(BINARY_ONLY) => None,
        Ok(number) if FALLIBLE.contains(&number) => Some(Family::Fallible),
        Ok(number) if FLOAT_LABELS.contains(&number) => Some(Family::Float),
        Ok(_) => Some(Family::Wrapping),
    }
}
