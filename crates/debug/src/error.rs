//! Why a value cannot be read or set, or a motion made.

use schrodie_runtime::Variable;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    NotAnExpression(String),
    /// The checker or the interpreter rejected the expression, in these words.
    Rejected(String),
    UnknownVariable(Variable),
    UnknownName(String),
    Unobserved(Variable),
    Undimensioned(Variable),
    NoSuchElement,
    NotAssignable,
    NotAPlace,
    TooWide(u128, Variable),
    Busy,
    NoPast {
        is_cut: bool,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAnExpression(text) => write!(f, "`{text}` is not an expression"),
            Self::Rejected(cause) => f.write_str(cause),
            Self::UnknownVariable(name) => write!(f, "the program has no {name}"),
            Self::UnknownName(name) => write!(f, "no variable is called `{name}`"),
            Self::Unobserved(name) => {
                write!(f, "{name} has no value until the program observes it")
            }
            Self::Undimensioned(name) => write!(f, "{name} has no size yet"),
            Self::NoSuchElement => f.write_str("there is no such element"),
            Self::NotAssignable => f.write_str("only a scalar or an element can be set"),
            Self::NotAPlace => f.write_str("`why` takes a variable, a name or an element"),
            Self::Busy => f.write_str("the program is running; pause it first"),
            Self::NoPast { is_cut: false } => f.write_str("no statement has run before this"),
            Self::NoPast { is_cut: true } => {
                f.write_str("the history that is kept goes back no further")
            }
            Self::TooWide(value, name) => write!(f, "{value} does not fit in {name}"),
        }
    }
}

impl std::error::Error for Error {}
