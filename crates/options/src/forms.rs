//! The forms that an option's value can have, and how each is read.

use schrodie_syntax::Label;
use serde_json::Value;
use std::ffi::OsStr;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// A value as a user has given it.
#[derive(Clone, Copy)]
pub enum Given<'a> {
    Json(&'a Value),
    /// What follows a flag. It need not be text, since it may name a file.
    Argument(&'a OsStr),
}

impl<'a> Given<'a> {
    fn word(self) -> Option<&'a OsStr> {
        match self {
            Self::Json(value) => value.as_str().map(OsStr::new),
            Self::Argument(word) => Some(word),
        }
    }

    fn text(self) -> Option<&'a str> {
        self.word()?.to_str()
    }

    fn number(self) -> Option<u64> {
        match self {
            Self::Json(value) => value.as_u64(),
            Self::Argument(word) => word.to_str()?.parse().ok(),
        }
    }

    fn boolean(self) -> Option<bool> {
        match self {
            Self::Json(value) => value.as_bool(),
            Self::Argument(_) => None,
        }
    }
}

/// What a front end must know of a form, to offer it. A `name` stands for the value in help.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// With the help for the flag that turns it off.
    Switch {
        off: &'static str,
    },
    Number(RangeInclusive<u64>),
    Choice(Vec<&'static str>),
    Text {
        name: &'static str,
    },
    /// Its flag can be repeated.
    List {
        name: &'static str,
    },
    /// A switch that may be given a value, after `=`.
    SwitchOrText {
        name: &'static str,
    },
}

/// The form of an option that has one value. A value from the command line replaces one from
/// `schrodie.json`.
pub trait Single {
    type Value;

    fn shape(&self) -> Shape;

    /// The error says what the value must be.
    fn parse(&self, given: Given) -> Result<Self::Value, String>;

    fn read(&self, given: Given, field: &mut Option<Self::Value>) -> Result<(), String> {
        *field = Some(self.parse(given)?);
        Ok(())
    }

    fn over(&self, own: Option<Self::Value>, base: Option<Self::Value>) -> Option<Self::Value> {
        own.or(base)
    }
}

pub struct Switch {
    pub off: &'static str,
}

impl Single for Switch {
    type Value = bool;

    fn shape(&self) -> Shape {
        Shape::Switch { off: self.off }
    }

    fn parse(&self, given: Given) -> Result<bool, String> {
        given.boolean().ok_or_else(|| "true or false".into())
    }
}

pub struct Number<T>(pub RangeInclusive<T>);

impl<T: Copy + Display + Into<u64> + PartialOrd + TryFrom<u64>> Single for Number<T> {
    type Value = T;

    fn shape(&self) -> Shape {
        Shape::Number((*self.0.start()).into()..=(*self.0.end()).into())
    }

    fn parse(&self, given: Given) -> Result<T, String> {
        match given.number().map(T::try_from) {
            Some(Ok(number)) if self.0.contains(&number) => Ok(number),
            _ => Err(format!("a whole number from {} to {}", self.0.start(), self.0.end())),
        }
    }
}

pub struct Choice<T: 'static>(pub &'static [(&'static str, T)]);

impl<T: Copy> Single for Choice<T> {
    type Value = T;

    fn shape(&self) -> Shape {
        Shape::Choice(self.0.iter().map(|&(name, _)| name).collect())
    }

    fn parse(&self, given: Given) -> Result<T, String> {
        let Some(&(_, choice)) = self.0.iter().find(|(name, _)| given.text() == Some(name)) else {
            let names: Vec<String> = self.0.iter().map(|(name, _)| format!("\"{name}\"")).collect();
            return Err(names.join(" or "));
        };
        Ok(choice)
    }
}

const NOT_EMPTY: &str = "a string that is not empty";

/// With the name that stands for it in help.
pub struct Text(pub &'static str);

impl Single for Text {
    type Value = String;

    fn shape(&self) -> Shape {
        Shape::Text { name: self.0 }
    }

    fn parse(&self, given: Given) -> Result<String, String> {
        Ok(given.text().filter(|text| !text.is_empty()).ok_or(NOT_EMPTY)?.into())
    }
}

pub struct FileName(pub &'static str);

impl Single for FileName {
    type Value = PathBuf;

    fn shape(&self) -> Shape {
        Shape::Text { name: self.0 }
    }

    fn parse(&self, given: Given) -> Result<PathBuf, String> {
        Ok(given.word().filter(|word| !word.is_empty()).ok_or(NOT_EMPTY)?.into())
    }
}

/// The form of an option whose flag can be repeated.
pub(crate) struct List<Field> {
    pub name: &'static str,
    pub expected: &'static str,
    /// Adds one item. The error says what is wrong with it.
    pub add: fn(&mut Field, &OsStr) -> Result<(), String>,
    /// Puts the list from the command line together with that from `schrodie.json`.
    pub over: fn(own: Field, base: Field) -> Field,
}

impl<Field> List<Field> {
    pub(crate) fn over(&self, own: Field, base: Field) -> Field {
        (self.over)(own, base)
    }

    pub(crate) fn shape(&self) -> Shape {
        Shape::List { name: self.name }
    }

    pub(crate) fn read(&self, given: Given, field: &mut Field) -> Result<(), String> {
        let items: Vec<Given> = match given {
            Given::Json(value) => {
                value.as_array().ok_or(self.expected)?.iter().map(Given::Json).collect()
            }
            Given::Argument(_) => vec![given],
        };
        for item in items {
            let word = item.word().filter(|word| !word.is_empty()).ok_or(self.expected)?;
            (self.add)(field, word)
                .map_err(|problem| format!("{}; in {word:?}, {problem}", self.expected))?;
        }
        Ok(())
    }
}

/// Lines of input. Most are numbers, so those need no quotes.
pub struct Lines;

impl Single for Lines {
    type Value = Vec<Vec<u8>>;

    fn shape(&self) -> Shape {
        Shape::List { name: "ARG" }
    }

    fn parse(&self, given: Given) -> Result<Vec<Vec<u8>>, String> {
        const EXPECTED: &str = "a list of strings or whole numbers";
        let Given::Json(Value::Array(items)) = given else {
            return Err(EXPECTED.into());
        };
        let mut lines = Vec::new();
        for item in items {
            match item {
                Value::String(text) => lines.push(text.clone().into_bytes()),
                Value::Number(number) if number.is_u64() => {
                    lines.push(number.to_string().into_bytes())
                }
                _ => return Err(EXPECTED.into()),
            }
        }
        Ok(lines)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracing {
    Off,
    FromStart,
    From(Label),
}

/// A switch, or the label at which the trace starts.
pub struct TraceStart;

impl Single for TraceStart {
    type Value = Tracing;

    fn shape(&self) -> Shape {
        Shape::SwitchOrText { name: "FROM" }
    }

    fn parse(&self, given: Given) -> Result<Tracing, String> {
        let label = given.text().and_then(Label::from_text).or(given.number().map(Label));
        Ok(match (given.boolean(), label) {
            (Some(false), _) => Tracing::Off,
            (Some(true), _) => Tracing::FromStart,
            (None, Some(label)) => Tracing::From(label),
            (None, None) if matches!(given, Given::Json(_)) => {
                return Err("true, false or a label to start at".into());
            }
            (None, None) => {
                return Err("a label: a number, or a name of up to 8 capitals and digits".into());
            }
        })
    }
}
