//! Why a program stops early.

use crate::ErrorCode;
use alloc::boxed::Box;
use alloc::string::String;

/// A run-time error, not yet tied to a statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub code: ErrorCode,
    /// The traditional message.
    pub message: String,
    /// What happened in plain words, with the values involved.
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Fault(Box<Fault>),
    /// Nobody reads the output any more, so the program ends quietly.
    ClosedPipe,
}

impl Stop {
    #[cold]
    pub fn new(code: ErrorCode, cause: impl Into<String>) -> Self {
        Self::with_message(code, code.message().into(), cause.into())
    }

    #[cold]
    pub(crate) fn with_message(code: ErrorCode, message: String, cause: String) -> Self {
        Self::Fault(Box::new(Fault { code, message, cause }))
    }
}

macro_rules! trap_kinds {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// A check that the interpreter or compiled code makes itself.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TrapKind { $($(#[$doc])* $variant,)* }

        impl TrapKind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

trap_kinds! {
    /// A call into the runtime failed, and the runtime knows why.
    RuntimeCall = "runtime_call",
    Unparsable = "unparsable",
    /// The value is the result that a library routine has no room for.
    LibraryOverflow = "library_overflow",
    /// The same in an entry for classic INTERCAL, where SCHRODIE's would wrap.
    ClassicOverflow = "classic_overflow",
    /// `GETNUM` or `GETINT` has read more digits than 64 bits hold.
    NumberTooLong = "number_too_long",
    /// `GETNUM` has come to a number with a minus sign.
    NegativeNumber = "negative_number",
    /// A `NEXT` that seemed dead has run, and its label does not exist.
    MissingLabel = "missing_label",
    StackFull = "stack_full",
    /// The value is what was stored.
    TooWide = "too_wide",
    /// What was stored has more than 64 bits.
    FarTooWide = "far_too_wide",
    /// The value is the subscript.
    Subscript = "subscript",
    EmptyStash = "empty_stash",
    /// The value is the operand.
    MingleOperand = "mingle_operand",
    SelectTooWide = "select_too_wide",
    ComeFromClash = "come_from_clash",
    ResumeZero = "resume_zero",
    /// The value is the count.
    ResumeTooDeep = "resume_too_deep",
    /// `GO BACK` or `GO AHEAD`, in a program that can make no choice.
    NoChoice = "no_choice",
    FellOff = "fell_off",
    /// A created statement has no meaning, or its label is missing. The value is the label.
    NoMeaning = "no_meaning",
    NoLabel = "no_label",
    /// The value is the limit.
    OverloadedTooDeep = "overloaded_too_deep",
}

/// What is known about a failed check before the program runs. One value is added when it fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Trap {
    pub kind: TrapKind,
    /// The index of the variable concerned.
    pub variable: u32,
    /// How many subscripts the element has, and which of them is checked, counting from 0.
    pub rank: u32,
    pub axis: u32,
}

impl Trap {
    pub fn new(kind: TrapKind) -> Self {
        Self::on(kind, 0)
    }

    pub fn on(kind: TrapKind, variable: u32) -> Self {
        Self { kind, variable, rank: 0, axis: 0 }
    }

    pub fn subscript(variable: u32, rank: usize, axis: usize) -> Self {
        let rank = rank as u32;
        let axis = axis as u32;
        Self { kind: TrapKind::Subscript, variable, rank, axis }
    }
}
