//! What inspection finds, as data, and how each kind reads as one line of text.

use schrodie_runtime::{Array, Location, Variable};
use std::fmt;

/// How many elements of an array, or partners of a cat, fit on a line.
pub(crate) const PREVIEW_LENGTH: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(u128),
    /// `None` until the array is dimensioned.
    Array(Option<ArrayPreview>),
    Cat(Cat),
    Stash {
        depth: usize,
    },
    /// A statement, and how many `REINSTATE`s it would take to bring it back.
    Abstained {
        text: String,
        count: u64,
    },
    /// Where a thread goes on.
    Thread {
        at: Location,
        has_turn: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ArrayPreview {
    pub extents: Vec<u64>,
    pub first_elements: Vec<u64>,
    pub has_more: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cat {
    Empty,
    Remains(u64),
    Void,
    Unobserved {
        value: u64,
        /// The first few of the boxes that it is entangled with.
        partners: Vec<Variable>,
        has_more: bool,
    },
}

/// A number in decimal, hex and binary.
pub fn in_three_bases(value: u128) -> String {
    format!("{value} ({value:#x}, {value:#b})")
}

impl Value {
    pub(crate) fn of_array(array: Option<&Array>) -> Self {
        let Some(array) = array else {
            return Self::Array(None);
        };
        let shown = array.length().min(PREVIEW_LENGTH);
        Self::Array(Some(ArrayPreview {
            extents: array.extents().to_vec(),
            first_elements: (0..shown).map(|index| array.get(index)).collect(),
            has_more: shown < array.length(),
        }))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Array(None) => f.write_str("no size yet"),
            Self::Array(Some(ArrayPreview { extents: lengths, first_elements, has_more })) => {
                let extents: Vec<String> = lengths.iter().map(u64::to_string).collect();
                write!(f, "{}:", extents.join(" BY "))?;
                let row_length = lengths.last().copied().unwrap_or(1) as usize;
                for (position, row) in first_elements.chunks(row_length).enumerate() {
                    f.write_str(if position == 0 { "" } else { " |" })?;
                    write_list(f, row, false)?;
                }
                f.write_str(if *has_more { " …" } else { "" })
            }
            Self::Cat(cat) => cat.fmt(f),
            Self::Thread { at, has_turn } => {
                let state = if *has_turn { "runs" } else { "waits" };
                write!(f, "{state} at {}: {}", at.file_and_line(), at.text)
            }
            Self::Stash { depth } => write!(f, "{depth} deep"),
            Self::Abstained { text, count: 1 } => f.write_str(text),
            Self::Abstained { text, count } => write!(f, "{text} ({count} times)"),
        }
    }
}

impl fmt::Display for Cat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("empty"),
            Self::Remains(value) => write!(f, "{value}, observed"),
            Self::Void => f.write_str("VOID, observed"),
            Self::Unobserved { value, partners, has_more } => {
                write!(f, "{value}, unobserved")?;
                if !partners.is_empty() {
                    f.write_str(", entangled with")?;
                }
                write_list(f, partners, *has_more)
            }
        }
    }
}

fn write_list(f: &mut fmt::Formatter, items: &[impl fmt::Display], has_more: bool) -> fmt::Result {
    for item in items {
        write!(f, " {item}")?;
    }
    if has_more {
        f.write_str(" …")?;
    }
    Ok(())
}
