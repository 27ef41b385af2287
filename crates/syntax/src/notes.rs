//! The two kinds of comment that tools read: names, and contracts.
//!
//! ```text
//! DO NOTE .10 is row, ,1 is grid
//! DO NOTE takes ::1 a, ::2 b; gives ::3 divisor; changes ::4
//! ```

use crate::{Span, Variable, VariableKind, is_blank};

pub enum Note {
    Names(Vec<Listed>),
    Contract(Vec<(Clause, Listed)>),
    /// It starts as a contract does. This is where it goes wrong, and what should be there.
    Malformed(Span, &'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clause {
    Takes,
    Gives,
    Changes,
}

/// A variable in a note.
#[derive(Clone, Debug)]
pub struct Listed {
    pub variable: Variable,
    pub name: Option<String>,
    /// Of the variable and its name.
    pub span: Span,
}

impl Clause {
    const ALL: [Self; 3] = [Self::Takes, Self::Gives, Self::Changes];

    pub fn word(self) -> &'static str {
        ["takes", "gives", "changes"][self as usize]
    }
}

impl Note {
    /// `text` is what follows `NOTE`, and is at `span`. `None` if it is only prose.
    pub fn read(text: &str, span: Span) -> Option<Self> {
        // A note may end as a sentence does, or with the mark that leads on to the next note.
        let text = text.trim_end_matches(is_blank).trim_end_matches(['.', ',', ';']);
        let mut reader = Reader { text, span, position: 0 };
        match reader.clause() {
            Some(clause) => reader.contract(clause),
            None => reader.names().map(Self::Names),
        }
    }
}

/// The variable that `text` starts with, and its length in bytes.
pub fn leading_variable(text: &str) -> Option<(Variable, usize)> {
    let digits = text.trim_start_matches(['.', ',', ':', ';', '[', ']']);
    let sigil = &text[..text.len() - digits.len()];
    let kind = VariableKind::ALL.into_iter().find(|kind| kind.sigil() == sigil)?;
    let length = digits.bytes().take_while(u8::is_ascii_digit).count();
    let number = digits[..length].parse().ok().filter(|&number| number > 0)?;
    Some((Variable { kind, number }, sigil.len() + length))
}

/// The name that `text` starts with.
pub fn leading_name(text: &str) -> Option<&str> {
    let is_in_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    let rest = text.trim_start_matches(is_in_name);
    let is_whole_word = !rest.starts_with(char::is_alphanumeric);
    let is_name = text.starts_with(|c: char| c.is_ascii_lowercase()) && is_whole_word;
    is_name.then(|| &text[..text.len() - rest.len()])
}

struct Reader<'a> {
    text: &'a str,
    span: Span,
    position: usize,
}

impl<'a> Reader<'a> {
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.position..].trim_start_matches(is_blank);
        self.position = self.text.len() - rest.len();
        rest
    }

    fn take(&mut self, mark: char) -> bool {
        let is_there = self.rest().starts_with(mark);
        self.position += usize::from(is_there);
        is_there
    }

    fn name(&mut self) -> Option<&'a str> {
        let name = leading_name(self.rest())?;
        self.position += name.len();
        Some(name)
    }

    fn clause(&mut self) -> Option<Clause> {
        let word = leading_name(self.rest())?;
        let clause = Clause::ALL.into_iter().find(|clause| clause.word() == word)?;
        self.position += word.len();
        Some(clause)
    }

    /// A variable, and then whatever `name` reads.
    fn listed(&mut self, name: impl FnOnce(&mut Self) -> Option<&'a str>) -> Option<Listed> {
        let (variable, length) = leading_variable(self.rest())?;
        let start = self.position;
        self.position += length;
        let name = name(self).map(String::from);
        let end = if name.is_some() { self.position } else { start + length };
        Some(Listed { variable, name, span: self.span.part(start..end) })
    }

    fn names(&mut self) -> Option<Vec<Listed>> {
        let mut names = Vec::new();
        loop {
            let name =
                |reader: &mut Self| reader.name().filter(|&is| is == "is").and(reader.name());
            names.push(self.listed(name).filter(|listed| listed.name.is_some())?);
            if !self.take(',') {
                return self.rest().is_empty().then_some(names);
            }
        }
    }

    fn contract(&mut self, mut clause: Clause) -> Option<Note> {
        let mut items = vec![(clause, self.listed(Self::name)?)];
        while !self.rest().is_empty() {
            if self.take(';') {
                let Some(next) = self.clause() else {
                    return Some(self.malformed("`takes`, `gives` or `changes` should be here"));
                };
                clause = next;
            } else if !self.take(',') {
                return Some(self.malformed(
                    "a variable has at most one name, in lower case, and then a `,` or a `;`",
                ));
            }
            let Some(listed) = self.listed(Self::name) else {
                return Some(self.malformed("a variable should be here"));
            };
            items.push((clause, listed));
        }
        Some(Note::Contract(items))
    }

    fn malformed(&mut self, expected: &'static str) -> Note {
        let word = self.rest().split(is_blank).next().unwrap_or_default();
        Note::Malformed(self.span.part(self.position..self.position + word.len()), expected)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let show = |listed: &Listed| {
            format!("{}={}", listed.variable, listed.name.as_deref().unwrap_or_default())
        };
        match Note::read(text, Span::new(Default::default(), 0..text.len())) {
            None => "prose".into(),
            Some(Note::Names(names)) => Vec::from_iter(names.iter().map(show)).join(" "),
            Some(Note::Contract(items)) => {
                let item = |(clause, listed): &(Clause, _)| format!("{clause:?}{}", show(listed));
                Vec::from_iter(items.iter().map(item)).join(" ")
            }
            Some(Note::Malformed(span, _)) => format!("malformed at {}", &text[span.range()]),
        }
    }

    #[test]
    fn names_and_contracts_are_told_from_prose() {
        for (text, expected) in [
            (" .10 is row, ,1 is grid_2,;;3 is b.", ".10=row ,1=grid_2 ;;3=b"),
            (" .1 is row,\n  .2 is column", ".1=row .2=column"),
            (" .1 is the sum", "prose"),
            (" .1 is Row", "prose"),
            (" .1 is rowA", "prose"),
            (" .1 is 2", "prose"),
            (" .0 is none", "prose"),
            (
                " takes ::1 a,,2; gives ;3 out; changes .4;",
                "Takes::1=a Takes,2= Gives;3=out Changes.4=",
            ),
            (" takes a number", "prose"),
            (" Takes .1", "prose"),
            (" takes .1 and adds one", "malformed at adds"),
            (" takes .1 gives .3", "malformed at .3"),
            (" gives .3; returns .4", "malformed at returns"),
            (" changes .1, é", "malformed at é"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }
}
