//! Finds the comments that give names and contracts, and the labels that they belong to.
//!
//! A label's *opening comments* are the one that it is on, and those that follow with no code
//! between. If the label is on code, they are a remark on that line, and the comments straight after
//! it. A contract may also stand just above its label.

use crate::{StatementId, Trees, Units};
use schrodie_syntax::ast::Statement;
use schrodie_syntax::notes::{Clause, Listed, Note};
use schrodie_syntax::{Sources, Span, Variable, is_blank};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Notes {
    /// In the order of the source, with the names in contracts.
    pub namings: Vec<Naming>,
    /// By the labelled statement.
    pub contracts: BTreeMap<StatementId, Contract>,
    /// Where each contract that does not parse goes wrong, and what should be there.
    pub malformed: Vec<(Span, &'static str)>,
    /// Contracts that are near no label.
    pub stray: Vec<Span>,
    /// The text of each comment, and of each remark by the statement before it.
    pub comments: BTreeMap<StatementId, Vec<Span>>,
}

pub struct Naming {
    pub variable: Variable,
    pub name: String,
    pub span: Span,
    /// The labelled statement in whose opening comments it is.
    pub opens: Option<StatementId>,
}

#[derive(Default)]
pub struct Contract {
    pub items: Vec<(Clause, Listed)>,
    /// Whether a part of it is missing, because one of its comments does not parse.
    pub is_partial: bool,
}

impl Contract {
    pub fn listed(&self, clause: Clause) -> impl Iterator<Item = &Listed> {
        self.items.iter().filter(move |(own, _)| *own == clause).map(|(_, listed)| listed)
    }

    pub fn has(&self, clause: Clause, variable: Variable) -> bool {
        self.listed(clause).any(|listed| listed.variable == variable)
    }
}

impl Notes {
    pub(crate) fn collect(units: &Units, trees: &Trees, sources: &Sources) -> Self {
        let mut notes = Self::default();
        for unit in units.values() {
            let mut opening = None;
            // The contracts since the last code, which wait for a label.
            let mut waiting: Vec<(Note, Span)> = Vec::new();
            let mut ids = unit.statements().peekable();
            while let Some(id) = ids.next() {
                let tree = &trees[id];
                if tree.label.is_some() {
                    opening = Some(id);
                    for (note, _) in waiting.drain(..) {
                        notes.add(note, opening);
                    }
                } else if !tree.is_comment() {
                    opening = None;
                    notes.stray.extend(waiting.drain(..).map(|(_, span)| span));
                }
                let next = ids.peek().map(|&next| trees[next].span);
                let next = next.filter(|next| next.file == tree.span.file);
                let texts = texts(tree, next, sources);
                // A comment need not start with `NOTE`, as in `DON'T GIVE UP YET`.
                let is_whole =
                    tree.is_comment() && texts.first().is_none_or(|it| it.start > tree.span.end);
                let whole = tree.identifier.filter(|_| is_whole).map(|word| word.to(tree.span));
                if is_whole || !texts.is_empty() {
                    notes.comments.insert(id, whole.into_iter().chain(texts.clone()).collect());
                }
                for span in texts {
                    // After a label on code, a blank line ends what belongs to it.
                    opening.take_if(|&mut entry| {
                        !trees[entry].is_comment()
                            && has_blank_line(trees[entry].span, span, sources)
                    });
                    match Note::read(sources.text(span), span) {
                        Some(note @ Note::Contract(_)) if opening.is_none() => {
                            waiting.push((note, span))
                        }
                        Some(note) => notes.add(note, opening),
                        None => {}
                    }
                }
                opening.take_if(|_| next.is_none());
            }
            notes.stray.extend(waiting.into_iter().map(|(_, span)| span));
        }
        notes
    }

    fn add(&mut self, note: Note, opens: Option<StatementId>) {
        let mut name = |Listed { variable, name, span }: Listed| {
            self.namings.extend(name.map(|name| Naming { variable, name, span, opens }));
        };
        match note {
            Note::Names(names) => names.into_iter().for_each(name),
            Note::Contract(items) => {
                for (_, listed) in &items {
                    name(listed.clone());
                }
                if let Some(entry) = opens {
                    self.contracts.entry(entry).or_default().items.extend(items);
                }
            }
            Note::Malformed(span, expected) => {
                self.malformed.push((span, expected));
                if let Some(entry) = opens {
                    self.contracts.entry(entry).or_default().is_partial = true;
                }
            }
        }
    }
}

/// Looks no further than a few lines.
fn has_blank_line(from: Span, to: Span, sources: &Sources) -> bool {
    const MAX_LINES: usize = 8;
    let file = &sources[from.file];
    let between = file.line_index(from.end)..file.line_index(to.start);
    let is_blank_line = |line| file.text()[file.line_range(line)].chars().all(is_blank);
    between.len() > MAX_LINES || between.skip(1).any(is_blank_line)
}

/// What follows each `NOTE` of a statement: its own, and the remarks before the `next` statement.
fn texts(tree: &Statement, next: Option<Span>, sources: &Sources) -> Vec<Span> {
    let after_note = |span: Span| {
        let text = sources.text(span);
        let rest = text.trim_start_matches(is_blank).strip_prefix("NOTE")?;
        Some(span.part(text.len() - rest.len()..text.len()))
    };
    let own = tree.identifier.filter(|_| tree.is_comment());
    let mut texts = Vec::from_iter(own.and_then(|word| after_note(word.at_end().to(tree.span))));

    let file_end = sources[tree.span.file].text().len() as u32;
    let gap = Span { end: next.map_or(file_end, |next| next.start), ..tree.span.at_end() };
    // The right body of a `WHILE` lies within the statement before it.
    if gap.start < gap.end {
        let mut start = 0;
        for line in sources.text(gap).split_inclusive(['\r', '\n']) {
            texts.extend(after_note(gap.part(start..start + line.len())));
            start += line.len();
        }
    }
    texts
}
