//! The bundled library: its SCHRODIE source, and all that the compiler must know about it.
//!
//! Variables numbered below [`FIRST_PRIVATE_VARIABLE`] are the program's. The library stashes
//! nothing, and each of its arrays is a buffer of one element, so it takes none of the program's memory budget.

pub mod bases;
pub mod floats;
mod kernels;
mod routines;

pub use routines::{BundledRoutine, Ending, Formula, ROUTINES};

use schrodie_runtime::{TrapKind, Variable, VariableKind};
use std::ops::RangeInclusive;

pub struct File {
    pub name: &'static str,
    pub text: &'static str,
    /// Whether its `RESUME`s fail as they do in classic INTERCAL.
    pub resumes_strictly: bool,
}

macro_rules! file {
    ($name:literal, resumes_strictly: $strict:literal) => {
        File {
            name: concat!("syslib/", $name),
            text: include_str!(concat!("../", $name)),
            resumes_strictly: $strict,
        }
    };
}

pub const FILES: &[File] = &[
    file!("named.schrodie", resumes_strictly: false),
    file!("numbered.schrodie", resumes_strictly: false),
    file!("classic.schrodie", resumes_strictly: true),
    file!("text.schrodie", resumes_strictly: false),
    file!("kernels.schrodie", resumes_strictly: false),
];

/// The floating-point routines. No other file refers to anything in these, so a program that does
/// not call them is compiled without them.
pub const FLOAT_FILES: &[File] = &[
    file!("float.schrodie", resumes_strictly: false),
    file!("float-wide.schrodie", resumes_strictly: false),
    file!("float-conversions.schrodie", resumes_strictly: false),
    file!("float-functions.schrodie", resumes_strictly: false),
    file!("float-angles.schrodie", resumes_strictly: false),
    file!("float-kernels.schrodie", resumes_strictly: false),
];

/// The labels that belong to the floating-point routines.
pub const FLOAT_LABELS: RangeInclusive<u64> = 5000..=5699;

pub const FIRST_PRIVATE_VARIABLE: u16 = 10;

/// More NEXT entries than any routine has of its own at one time. A test walks the library for it.
pub const MAX_INNER_DEPTH: u32 = 16;

/// The labels of the statements that stop a routine with an error. Its message may show the first of
/// the [`Kernel::RESULTS`].
pub const ERROR_EXITS: [(&str, TrapKind); 5] = [
    ("OVERFLOW", TrapKind::LibraryOverflow),
    ("NOWRAP", TrapKind::ClassicOverflow),
    ("TOOLONG", TrapKind::NumberTooLong),
    ("BELOW0", TrapKind::NegativeNumber),
    (MISSING_LABEL_EXIT, TrapKind::MissingLabel),
];

/// Where a `NEXT` goes if its label does not exist, and the checker has let that pass.
pub const MISSING_LABEL_EXIT: &str = "NOWHERE";

/// A `WRITE IN` of this array leaves its byte unread.
pub const LOOKAHEAD: Variable = Variable { kind: VariableKind::Tail, number: 11 };

/// A private routine that the optimizer may replace with the processor's arithmetic, or the runtime's I/O.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    Sum,
    Difference,
    Product,
    Quotient,
    Ones,
    ShiftLeft,
    ShiftRight,
    Emit,
    Take,
    Peek,
    HighProduct,
    LeadingZeros,
    FloatSum,
    FloatDifference,
    FloatProduct,
    FloatQuotient,
    FloatRoot,
    FloatOfInteger,
}

impl Kernel {
    pub const ALL: [Self; 18] = [
        Self::Sum,
        Self::Difference,
        Self::Product,
        Self::Quotient,
        Self::Ones,
        Self::ShiftLeft,
        Self::ShiftRight,
        Self::Emit,
        Self::Take,
        Self::Peek,
        Self::HighProduct,
        Self::LeadingZeros,
        Self::FloatSum,
        Self::FloatDifference,
        Self::FloatProduct,
        Self::FloatQuotient,
        Self::FloatRoot,
        Self::FloatOfInteger,
    ];
    pub const OPERANDS: [Variable; 2] = [fourspot(10), fourspot(11)];
    /// The result, and then a carry, a borrow, a remainder or a flag if there is one.
    pub const RESULTS: [Variable; 2] = [fourspot(12), fourspot(13)];

    pub fn label(self) -> &'static str {
        match self {
            Self::Sum => "SUM",
            Self::Difference => "DIFF",
            Self::Product => "PRODUCT",
            Self::Quotient => "QUOTIENT",
            Self::Ones => "ONES",
            Self::ShiftLeft => "LEFT",
            Self::ShiftRight => "RIGHT",
            Self::Emit => "EMIT",
            Self::Take => "TAKE",
            Self::Peek => "PEEK",
            Self::HighProduct => "HIGH",
            Self::LeadingZeros => "ZEROS",
            Self::FloatSum => "FSUM",
            Self::FloatDifference => "FDIFF",
            Self::FloatProduct => "FPRODUCT",
            Self::FloatQuotient => "FRATIO",
            Self::FloatRoot => "FRADIX",
            Self::FloatOfInteger => "FOFINT",
        }
    }
}

const fn spot(number: u16) -> Variable {
    Variable { kind: VariableKind::Spot, number }
}

const fn twospot(number: u16) -> Variable {
    Variable { kind: VariableKind::TwoSpot, number }
}

const fn fourspot(number: u16) -> Variable {
    Variable { kind: VariableKind::FourSpot, number }
}
