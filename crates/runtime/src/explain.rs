//! Puts run-time errors into words.

use crate::store::Store;
use crate::{Array, ErrorCode, Interface, Location, Stop, Switch, Trap, TrapKind, Variable};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

impl Store {
    pub fn too_wide(&self, variable: usize, value: u64) -> Stop {
        let name = self.names[variable];
        let width = name.kind.width();
        let max = name.kind.max_value();
        if self.has_boxes && value == u64::MAX {
            let cause = format!(
                "the value is all ones, which is VOID in a program with a box; it needs 64 bits, \
                 but {name} holds {width}"
            );
            return Stop::new(ErrorCode::VoidTooFat, cause);
        }
        let cause =
            format!("{value} does not fit in {name}, which holds {width} bits (up to {max})");
        Stop::new(ErrorCode::TooWide, cause)
    }

    pub fn explain(
        &self,
        trap: Trap,
        value: u64,
        at: Option<&Location>,
        depth: usize,
        interface: Interface,
    ) -> Stop {
        let schrodie = interface.words_for(Switch::Schrodie);
        let threads = interface.words_for(Switch::Threads);
        let variable = trap.variable as usize;
        let (code, cause) = match trap.kind {
            TrapKind::TooWide => return self.too_wide(variable, value),
            TrapKind::NoChoice => return no_choice(),
            TrapKind::EmptyStash => return empty_stash(self.names[variable]),
            TrapKind::Subscript => {
                return bad_subscript(
                    self.names[variable],
                    self.arrays[variable].current.as_ref(),
                    trap,
                    value,
                );
            }
            TrapKind::Unparsable | TrapKind::RuntimeCall => match at {
                Some(at) => {
                    let cause = format!("this statement is not valid: {}", at.defect);
                    return Stop::with_message(ErrorCode::Unparsable, at.text.clone(), cause);
                }
                None => (ErrorCode::Unparsable, "this calls the library's overflow exit".into()),
            },
            TrapKind::LibraryOverflow => (ErrorCode::Unparsable, overflow(value)),
            TrapKind::ClassicOverflow => (
                ErrorCode::Unparsable,
                format!("{}; with {schrodie} it would wrap", overflow(value)),
            ),
            TrapKind::NumberTooLong => (
                ErrorCode::Overflow,
                "the input has a number that does not fit in 64 bits; GETNUM reads up to \
                 18446744073709551615, and GETINT from -9223372036854775808 to 9223372036854775807"
                    .into(),
            ),
            TrapKind::NegativeNumber => {
                let message = format!("{} -?", ErrorCode::BadDigit.message());
                let cause = "the next number in the input is negative, and GETNUM takes no sign; \
                             read it with GETINT";
                return Stop::with_message(ErrorCode::BadDigit, message, cause.into());
            }
            TrapKind::MissingLabel => (
                ErrorCode::NextToNowhere,
                "no statement and no library routine has the label that this calls".into(),
            ),
            TrapKind::StackFull if at.is_some_and(|at| at.has_plain_recursion) => (
                ErrorCode::StackFull,
                format!(
                    "the NEXT stack is full, at {depth} entries; a recursion can go deeper with {}",
                    interface.words_for(Switch::NextLimit)
                ),
            ),
            TrapKind::StackFull => (
                ErrorCode::StackFull,
                format!(
                    "the NEXT stack is full, at {depth} entries; is a FORGET or RESUME missing?"
                ),
            ),
            TrapKind::FarTooWide => (
                ErrorCode::TooWide,
                format!("a value of more than 64 bits does not fit in {}", self.names[variable]),
            ),
            TrapKind::MingleOperand => (
                ErrorCode::Overflow,
                format!(
                    "{value} cannot be mingled: in classic INTERCAL an operand ends at 65535; \
                     with {schrodie} it may have 64 bits"
                ),
            ),
            TrapKind::SelectTooWide => {
                (ErrorCode::Overflow, "a select picked a value of more than 64 bits".into())
            }
            TrapKind::ComeFromClash => (
                ErrorCode::ComeFromClash,
                format!(
                    "two COME FROMs or NEXT FROMs fired together after this statement \
                     (in classic INTERCAL, {threads} makes that start a thread)"
                ),
            ),
            TrapKind::ResumeZero => (
                ErrorCode::ResumeZero,
                format!(
                    "the count of a RESUME is 0, but must be at least 1; \
                     with {schrodie} it would do nothing"
                ),
            ),
            TrapKind::ResumeTooDeep => (ErrorCode::ResumeTooDeep, too_deep(value, depth, schrodie)),
            TrapKind::NoMeaning => {
                let text = at.map(|at| at.text.clone()).unwrap_or_default();
                let cause =
                    "no CREATE has given this statement a meaning, or one has taken it away";
                return Stop::with_message(ErrorCode::Unparsable, text, cause.into());
            }
            TrapKind::NoLabel => (
                ErrorCode::NextToNowhere,
                format!("a CREATE sends this statement to ({value}), but nothing has that label"),
            ),
            TrapKind::OverloadedTooDeep => (
                ErrorCode::TooDeep,
                format!("overloaded variables stand for one another more than {value} deep"),
            ),
            TrapKind::FellOff => (
                ErrorCode::FellOff,
                "control ran past this last statement; a program ends with GIVE UP".into(),
            ),
        };
        Stop::new(code, cause)
    }
}

fn too_deep(count: u64, depth: usize, schrodie: &str) -> String {
    let cause = format!("the count of a RESUME is {count}, but the NEXT stack holds {depth}");
    if depth == 0 {
        cause
    } else {
        format!("{cause}; with {schrodie} a program's own RESUME takes them all")
    }
}

fn overflow(result: u64) -> String {
    format!("the routine's result would be {result}, which does not fit in its variable")
}

pub(crate) fn undimensioned(name: Variable) -> Stop {
    let cause = format!("{name} has no size yet; give it one first, as in `DO {name} <- #10`");
    Stop::new(ErrorCode::BadSubscript, cause)
}

pub(crate) fn empty_stash(name: Variable) -> Stop {
    Stop::new(ErrorCode::EmptyStash, format!("the stash of {name} is empty"))
}

fn bad_subscript(name: Variable, array: Option<&Array>, trap: Trap, value: u64) -> Stop {
    let Some(array) = array else {
        return undimensioned(name);
    };
    let rank = array.extents().len();
    let shape = shape(array.extents());
    let cause = if rank != trap.rank as usize {
        let subscripts = if rank == 1 { "subscript" } else { "subscripts" };
        format!("{name} has size {shape}, so it takes {rank} {subscripts}, not {}", trap.rank)
    } else {
        let place = trap.axis + 1;
        let extent = array.extents()[trap.axis as usize];
        let range = format!("must be from 1 to {extent}");
        format!("subscript {place} is {value}, but {range}: {name} has size {shape}")
    };
    Stop::new(ErrorCode::BadSubscript, cause)
}

pub(crate) fn shape(extents: &[u64]) -> String {
    const SHOWN: usize = 8;
    let mut parts: Vec<_> = extents.iter().take(SHOWN).map(u64::to_string).collect();
    if extents.len() > SHOWN {
        parts.push("…".into());
    }
    parts.join(" BY ")
}

pub(crate) fn no_choice() -> Stop {
    Stop::new(ErrorCode::NoChoice, "this thread has no choice left; each MAYBE makes one")
}
