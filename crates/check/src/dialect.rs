//! Chooses the dialect of a program from its files.

use crate::MAX_STATEMENTS;
use crate::bases::base_of;
use schrodie_syntax::ast::Body;
use schrodie_syntax::{Dialect, FileId, Label, SourceFile, Syntax, lex, parse};
use schrodie_syslib::{ROUTINES, Routine};

pub const SOURCE_EXTENSIONS: [&str; 8] = ["schrodie", "i", "ic64", "3i", "4i", "5i", "6i", "7i"];

pub fn choose_dialect(files: &[SourceFile]) -> Dialect {
    dialect_of(files.iter())
}

/// `dialect` is the one that the user has asked for, if any.
pub fn choose_syntax(files: &[SourceFile], dialect: Option<Dialect>, threads: bool) -> Syntax {
    let dialect = dialect.unwrap_or_else(|| choose_dialect(files));
    let base = files.first().filter(|_| dialect == Dialect::Classic).map_or(2, base_of);
    Syntax { dialect, threads, base }
}

pub(crate) fn dialect_of<'a>(mut files: impl Iterator<Item = &'a SourceFile> + Clone) -> Dialect {
    let by_name =
        |file: &SourceFile| matches!(extension(file.name()).as_str(), "schrodie" | "ic64");
    let is_binary = files.clone().all(|file| base_of(file) == 2);
    if files.clone().any(by_name) || (is_binary && files.any(uses_schrodie)) {
        Dialect::Schrodie
    } else {
        Dialect::Classic
    }
}

pub(crate) fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or(String::new(), |(_, last)| last.to_ascii_lowercase())
}

fn uses_schrodie(file: &SourceFile) -> bool {
    let text = file.text();
    if !may_use_schrodie(text) {
        return false;
    }
    let statements = parse(FileId::default(), text, Dialect::Schrodie).take(MAX_STATEMENTS);
    statements.filter(|statement| statement.defect().is_none()).any(|statement| {
        let mut body = lex(&text[statement.body_span.range()], Dialect::Schrodie);
        body.any(|lexeme| lexeme.token.implies_schrodie())
            || matches!(statement.body, Body::Next(label) if label.as_label().is_some_and(is_named_routine))
    })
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
    let has_label = |routine: &Routine| Label::from_text(routine.label) == Some(label);
    label.0 > u16::MAX.into() && ROUTINES.iter().any(has_label)
}
