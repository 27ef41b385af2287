//! The routines that programs may call. Every other label in the library is private.

use crate::{fourspot, spot, twospot};
use Formula::{Difference, Flag, FloatFlag, Other, Sum, Truth};
use schrodie_runtime::Variable;
use std::ops::RangeInclusive;

pub struct BundledRoutine {
    /// As it is written between the parentheses.
    pub label: &'static str,
    /// The private label at which callers in classic INTERCAL enter instead.
    pub classic_entry: Option<&'static str>,
    /// The program's variables that it reads, and those that it assigns.
    pub operands: &'static [Variable],
    pub results: &'static [Variable],
    /// What is known of each result. Those past the end of this list are [`Formula::Other`].
    pub formulas: &'static [Formula],
    pub ending: Ending,
}

/// What a result is, as far as that can decide where a caller's control goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    /// Of the two operands, if that fits.
    Sum,
    Difference,
    /// 0 or 1.
    Truth,
    /// 1, or 2 after an overflow or at the end of the input.
    Flag,
    /// From 1 to 3.
    FloatFlag,
    Other,
}

impl Formula {
    /// All that it can be, if that is little.
    pub fn outcomes(self) -> Option<RangeInclusive<u64>> {
        match self {
            Self::Truth => Some(0..=1),
            Self::Flag => Some(1..=2),
            Self::FloatFlag => Some(1..=3),
            Self::Sum | Self::Difference | Self::Other => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Returns,
    /// By a `RESUME` that may return past its caller.
    ReachesOut,
    /// With an error.
    Stops,
}

pub(crate) const fn routine(
    label: &'static str,
    operands: &'static [Variable],
    results: &'static [Variable],
) -> BundledRoutine {
    let ending = Ending::Returns;
    BundledRoutine { label, classic_entry: None, operands, results, formulas: &[], ending }
}

impl BundledRoutine {
    const fn with_classic_entry(self, label: &'static str) -> Self {
        Self { classic_entry: Some(label), ..self }
    }

    const fn giving(self, formulas: &'static [Formula]) -> Self {
        Self { formulas, ..self }
    }

    const fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }
}

pub const ROUTINES: &[BundledRoutine] = &[
    routine("ADD16", &[spot(1), spot(2)], &[spot(3)]).giving(&[Sum]),
    routine("ADD32", &[twospot(1), twospot(2)], &[twospot(3)]).giving(&[Sum]),
    routine("ADD64", &[fourspot(1), fourspot(2)], &[fourspot(3)]).giving(&[Sum]),
    routine("MINUS16", &[spot(1), spot(2)], &[spot(3)]).giving(&[Difference]),
    routine("MINUS32", &[twospot(1), twospot(2)], &[twospot(3)]).giving(&[Difference]),
    routine("MINUS64", &[fourspot(1), fourspot(2)], &[fourspot(3)]).giving(&[Difference]),
    routine("TIMES16", &[spot(1), spot(2)], &[twospot(3)]),
    routine("TIMES32", &[twospot(1), twospot(2)], &[fourspot(3)]),
    routine("TIMES64", &[fourspot(1), fourspot(2)], &[fourspot(3)]),
    routine("2030", &[spot(1), spot(2)], &[spot(3), spot(4)]),
    routine("DIVIDE16", &[spot(1), spot(2)], &[spot(3), spot(4)]),
    routine("DIVIDE32", &[twospot(1), twospot(2)], &[twospot(3), twospot(4)]),
    routine("DIVIDE64", &[fourspot(1), fourspot(2)], &[fourspot(3), fourspot(4)]),
    routine("MODULO16", &[spot(1), spot(2)], &[spot(3)]),
    routine("MODULO32", &[twospot(1), twospot(2)], &[twospot(3)]),
    routine("MODULO64", &[fourspot(1), fourspot(2)], &[fourspot(3)]),
    routine("RANDOM16", &[], &[spot(1)]),
    routine("RANDOM32", &[], &[twospot(1)]),
    routine("RANDOM64", &[], &[fourspot(1)]),
    routine("AND64", &[fourspot(1), fourspot(2)], &[fourspot(3)]),
    routine("OR64", &[fourspot(1), fourspot(2)], &[fourspot(3)]),
    routine("XOR64", &[fourspot(1), fourspot(2)], &[fourspot(3)]),
    routine("NOT64", &[fourspot(1)], &[fourspot(3)]),
    routine("POPCOUNT", &[fourspot(1)], &[fourspot(3)]),
    routine("LOWBIT64", &[fourspot(1)], &[fourspot(3)]),
    routine("BITINDEX", &[fourspot(1)], &[fourspot(3)]),
    routine("LSHIFT64", &[fourspot(1), fourspot(2)], &[fourspot(3)]),
    routine("RSHIFT64", &[fourspot(1), fourspot(2)], &[fourspot(3)]),
    routine("LESS16", &[spot(1), spot(2)], &[spot(3)]).giving(&[Truth]),
    routine("LESS32", &[twospot(1), twospot(2)], &[twospot(3)]).giving(&[Truth]),
    routine("LESS64", &[fourspot(1), fourspot(2)], &[fourspot(3)]).giving(&[Truth]),
    routine("EQUAL16", &[spot(1), spot(2)], &[spot(3)]).giving(&[Truth]),
    routine("EQUAL32", &[twospot(1), twospot(2)], &[twospot(3)]).giving(&[Truth]),
    routine("EQUAL64", &[fourspot(1), fourspot(2)], &[fourspot(3)]).giving(&[Truth]),
    routine("LESSINT", &[fourspot(1), fourspot(2)], &[fourspot(3)]).giving(&[Truth]),
    routine("DIVINT", &[fourspot(1), fourspot(2)], &[fourspot(3), fourspot(4)]),
    routine("4920558940556964667", &[twospot(1), twospot(2)], &[fourspot(1)]),
    routine("PACK32", &[twospot(1), twospot(2)], &[fourspot(1)]),
    routine("PUTBYTE", &[spot(1)], &[]),
    routine("PUTTEXT", &[fourspot(1)], &[]),
    routine("PUTNUM", &[fourspot(1), spot(1)], &[]),
    routine("PUTINT", &[fourspot(1), spot(1)], &[]),
    routine("NEWLINE", &[], &[]),
    routine("GETBYTE", &[], &[spot(3)]),
    routine("PEEKBYTE", &[], &[spot(3)]),
    routine("GETNUM", &[], &[fourspot(3), spot(4)]).giving(&[Other, Flag]),
    routine("GETINT", &[], &[fourspot(3), spot(4)]).giving(&[Other, Flag]),
    routine("1000", &[spot(1), spot(2)], &[spot(3)]).with_classic_entry("C1000").giving(&[Sum]),
    routine("1001", &[spot(5)], &[]).with_classic_entry("C1001").ending(Ending::ReachesOut),
    routine("1009", &[spot(1), spot(2)], &[spot(3), spot(4)]).giving(&[Sum, Flag]),
    routine("1010", &[spot(1), spot(2)], &[spot(3)]).giving(&[Difference]),
    routine("1020", &[spot(1)], &[spot(1)]),
    routine("1021", &[spot(1), spot(2)], &[spot(1)]).ending(Ending::ReachesOut),
    routine("1030", &[spot(1), spot(2)], &[spot(3)]),
    routine("1039", &[spot(1), spot(2)], &[spot(3), spot(4)]).giving(&[Other, Flag]),
    routine("1040", &[spot(1), spot(2)], &[spot(3)]),
    routine("1050", &[twospot(1), spot(1)], &[spot(2)]),
    routine("1500", &[twospot(1), twospot(2)], &[twospot(3)])
        .with_classic_entry("C1500")
        .giving(&[Sum]),
    routine("1509", &[twospot(1), twospot(2)], &[twospot(3), twospot(4)]).giving(&[Sum, Flag]),
    routine("1510", &[twospot(1), twospot(2)], &[twospot(3)]).giving(&[Difference]),
    routine("1520", &[spot(1), spot(2)], &[twospot(1)]),
    routine("1525", &[spot(3)], &[spot(3)]),
    routine("1530", &[spot(1), spot(2)], &[twospot(1)]),
    routine("1540", &[twospot(1), twospot(2)], &[twospot(3)]),
    routine("1549", &[twospot(1), twospot(2)], &[twospot(3), twospot(4)]).giving(&[Other, Flag]),
    routine("1550", &[twospot(1), twospot(2)], &[twospot(3)]),
    routine("1900", &[], &[spot(1)]),
    routine("1910", &[spot(1)], &[spot(2)]),
    routine("1999", &[], &[]).ending(Ending::Stops),
    routine("5000", &[twospot(1), twospot(2)], &[twospot(3), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5010", &[twospot(1), twospot(2)], &[twospot(3), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5020", &[twospot(1)], &[twospot(2), twospot(3)]),
    routine("5030", &[twospot(1), twospot(2)], &[twospot(3), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5040", &[twospot(1), twospot(2)], &[twospot(3), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5050", &[twospot(1), twospot(2)], &[twospot(3), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5060", &[twospot(1)], &[twospot(2)]),
    routine("5070", &[twospot(1)], &[twospot(2), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5080", &[twospot(1)], &[twospot(2)]),
    routine("5090", &[twospot(1)], &[twospot(2), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5100", &[twospot(1)], &[twospot(2), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5110", &[twospot(1)], &[twospot(2), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5120", &[twospot(1)], &[twospot(2), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5130", &[twospot(1), twospot(2)], &[twospot(3), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5200", &[twospot(1)], &[twospot(2), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5210", &[twospot(1)], &[twospot(2), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5220", &[twospot(1)], &[twospot(2), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5400", &[], &[twospot(1)]),
    routine("5410", &[twospot(1)], &[twospot(2), spot(5)]).giving(&[Other, FloatFlag]),
    routine("5419", &[twospot(1)], &[twospot(2), spot(5)]).giving(&[Other, FloatFlag]),
];
