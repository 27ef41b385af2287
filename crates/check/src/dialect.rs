//! Chooses the dialect of a program from its files: by their names, or else by their text.

use crate::MAX_STATEMENTS;
use rustc_hash::FxHashMap;
use schrodie_syntax::ast::{Body, Marker, Statement, WrittenTarget};
use schrodie_syntax::{
    Dialect, FileId, Gerund, Label, SourceFile, SourceKind, Span, Syntax, lex, parse,
};
use schrodie_syslib::{BundledRoutine, ROUTINES};

pub fn choose_dialect(files: &[SourceFile]) -> Dialect {
    dialect_of(files.iter())
}

/// `dialect` is the one that the user has asked for, if any.
pub fn choose_syntax(files: &[SourceFile], dialect: Option<Dialect>, threads: bool) -> Syntax {
    let dialect = dialect.unwrap_or_else(|| choose_dialect(files));
    let base = files.first().filter(|_| dialect == Dialect::Classic).map_or(2, base_of);
    Syntax { dialect, threads, base }
}

pub(crate) fn dialect_of<'a>(files: impl Iterator<Item = &'a SourceFile> + Clone) -> Dialect {
    if files.clone().any(is_named_as_schrodie) || deciding_token(files).is_some() {
        Dialect::Schrodie
    } else {
        Dialect::Classic
    }
}

/// The token that makes these files SCHRODIE, if their names do not. They must be a compilation's first.
pub(crate) fn implied_by_text(files: &[SourceFile]) -> Option<Span> {
    if files.iter().any(is_named_as_schrodie) { None } else { deciding_token(files.iter()) }
}

fn is_named_as_schrodie(file: &SourceFile) -> bool {
    SourceKind::of(file.name()) == Some(SourceKind::Schrodie)
}

pub(crate) fn base_of(file: &SourceFile) -> u8 {
    match SourceKind::of(file.name()) {
        Some(SourceKind::Intercal { base }) => base,
        _ => 2,
    }
}

/// What a `REINSTATE` can call a statement.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Handle {
    Label(Label),
    Gerund(Gerund),
}

/// What it means for the dialect if a statement can run.
#[derive(Clone)]
enum Effect {
    Decides(Span),
    TurnsOn(Handle),
}

/// A token that only SCHRODIE has, in a statement that can run. One that says `NOT`, and that
/// nothing can turn on, is a comment. The files are numbered from 0.
fn deciding_token<'a>(files: impl Iterator<Item = &'a SourceFile> + Clone) -> Option<Span> {
    let is_binary = files.clone().all(|file| base_of(file) == 2);
    if !is_binary || !files.clone().any(|file| may_use_schrodie(file.text())) {
        return None;
    }
    let mut possible = Vec::new();
    let mut dormant: FxHashMap<Handle, Vec<Effect>> = FxHashMap::default();
    for (id, file) in (0..).map(FileId).zip(files) {
        for statement in parse(id, file.text(), Dialect::Schrodie).take(MAX_STATEMENTS) {
            let is_on = !statement.negated || statement.marker == Some(Marker::Once);
            for effect in effects(&statement, file.text()) {
                match effect {
                    Effect::Decides(span) if is_on => return Some(span),
                    _ if is_on => possible.push(effect),
                    _ => {
                        for handle in handles(&statement) {
                            dormant.entry(handle).or_default().push(effect.clone());
                        }
                    }
                }
            }
        }
    }
    while let Some(effect) = possible.pop() {
        match effect {
            Effect::Decides(span) => return Some(span),
            Effect::TurnsOn(handle) => possible.extend(dormant.remove(&handle).unwrap_or_default()),
        }
    }
    None
}

fn handles(statement: &Statement) -> Vec<Handle> {
    // Only `GIVE UP` has no gerund, and no `REINSTATE` affects it.
    let Some(gerund) = statement.body.gerund() else {
        return Vec::new();
    };
    let mut handles = vec![Handle::Gerund(gerund)];
    handles.extend(statement.label.and_then(|label| label.as_label()).map(Handle::Label));
    handles
}

fn effects(statement: &Statement, text: &str) -> Vec<Effect> {
    if statement.defect().is_some() {
        return Vec::new();
    }
    let mut lexemes = lex(&text[statement.span.range()], Dialect::Schrodie);
    if let Some(sign) = lexemes.find(|lexeme| lexeme.token.implies_schrodie()) {
        return vec![Effect::Decides(statement.span.part(sign.range()))];
    }
    match &statement.body {
        Body::Next(label) if label.as_label().is_some_and(is_named_routine) => {
            vec![Effect::Decides(label.span)]
        }
        Body::Reinstate(WrittenTarget::Label(label)) => {
            Vec::from_iter(label.as_label().map(Handle::Label).map(Effect::TurnsOn))
        }
        Body::Reinstate(WrittenTarget::Gerunds(gerunds)) => {
            gerunds.iter().copied().map(Handle::Gerund).map(Effect::TurnsOn).collect()
        }
        _ => Vec::new(),
    }
}

/// False for nearly every classic program, which then need not be parsed twice.
fn may_use_schrodie(text: &str) -> bool {
    /// Each token that implies SCHRODIE has one of these in it.
    const SIGNS: [&str; 6] = ["::", "[]", ";;", "##", "|", "ENTANGLE"];
    let may_name_a_routine = |label: &str| {
        // A name stands for a number of 19 digits.
        Label::from_name(label).is_some_and(is_named_routine)
            || label.bytes().filter(u8::is_ascii_digit).count() >= 19
    };
    let mut labels = text.split('(').filter_map(|rest| Some(rest.split_once(')')?.0));
    SIGNS.iter().any(|sign| text.contains(sign)) || labels.any(may_name_a_routine)
}

fn is_named_routine(label: Label) -> bool {
    let has_label = |routine: &BundledRoutine| Label::from_text(routine.label) == Some(label);
    label.0 > u16::MAX.into() && ROUTINES.iter().any(has_label)
}
