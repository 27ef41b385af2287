//! Parses the files into units, within the limits on size.
//!
//! Guarantees that the program is the first unit and the bundled library the last, and that every
//! file contributes at least one statement or an error.

use crate::dialect::{base_of, choose_syntax, implied_by_text};
use crate::{Options, Program, Trees, Unit, UnitKind, Units};
use crate::{bundled, create, limits};
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode, FileId, SourceFile, Sources, Span};
use std::slice;

pub(crate) fn parse(
    files: Vec<SourceFile>,
    libraries: Vec<SourceFile>,
    options: &Options,
    sources: &mut Sources,
    errors: &mut Vec<Diagnostic>,
) -> (Units, Trees) {
    let mut over_limit =
        limits::too_many_tokens(files.iter().chain(&libraries).map(SourceFile::text));
    // Nothing is parsed past a limit, so then any dialect will do.
    let any_dialect = over_limit.is_some().then_some(Dialect::Classic);
    let given_dialect = options.dialect.or(any_dialect);
    let syntax = choose_syntax(&files, given_dialect, options.allows_threads());
    let is_implied = given_dialect.is_none() && syntax.dialect == Dialect::Schrodie;
    let dialect_implied_by = if is_implied { implied_by_text(&files) } else { None };
    let mut plan = vec![(UnitKind::Program, syntax, files)];
    for library in libraries {
        let syntax =
            choose_syntax(slice::from_ref(&library), any_dialect, options.allows_threads());
        plan.push((UnitKind::Library, syntax, vec![library]));
    }
    if let Some(file) = crate::foreign::source(options) {
        plan.push((UnitKind::Foreign, Dialect::Schrodie.into(), vec![file]));
    }
    let base = plan.iter().map(|(_, syntax, _)| syntax.base).max().unwrap_or(2);
    plan.push((UnitKind::Bundled, Dialect::Schrodie.into(), Vec::new()));

    let mut units = Units::new();
    let mut trees = Trees::new();
    let mut size = limits::Size::default();
    for (kind, syntax, files) in plan {
        let files = if kind == UnitKind::Bundled { bundled::files(base, &trees) } else { files };
        let first = trees.next_key();
        let files: Vec<FileId> = files.into_iter().map(|file| sources.add(file)).collect();
        for &file in &files {
            for tree in schrodie_syntax::parse(file, sources[file].text(), syntax) {
                if over_limit.is_none() && !kind.is_sealed() {
                    over_limit = size.add(&tree);
                }
                if over_limit.is_some() {
                    break;
                }
                // Each body of a `WHILE` is a statement of its own.
                let right_body = tree.alongside.as_deref().cloned();
                trees.push(tree);
                trees.extend(right_body);
            }
        }
        let unit = Unit::new(kind, syntax, files, first..trees.next_key());
        if over_limit.is_none() && unit.statements().all(|id| trees[id].is_title()) {
            errors.extend(unit.files.first().map(|&file| no_statements(file, sources)));
        }
        units.push(unit);
    }
    units[Program::MAIN_UNIT].dialect_implied_by = dialect_implied_by;
    if let Some(error) = over_limit.or_else(|| clash_of_bases(&units, sources, options)) {
        // Half a program would only produce misleading errors.
        *errors = vec![error];
        for unit in units.values_mut() {
            unit.clear();
        }
        trees.clear();
    }
    create::recognise(&units, &mut trees, sources);
    (units, trees)
}

fn no_statements(file: FileId, sources: &Sources) -> Diagnostic {
    let name = sources[file].name();
    let text = sources[file].text();
    let error = Diagnostic::error(ErrorCode::NoSource);
    if text.chars().all(schrodie_syntax::is_blank) {
        return error
            .note(format!("{name} is empty"))
            .advise("the shortest program is `PLEASE GIVE UP`");
    }
    let upper = text.to_ascii_uppercase();
    let mut in_capitals = schrodie_syntax::parse(file, &upper, Dialect::Schrodie).take(100);
    match in_capitals.find(|statement| statement.defect().is_none()) {
        Some(statement) => error
            .at(statement.span, "this is in lower case, so the file has no statements")
            .replace(
                "keywords are upper case: write the file in capitals",
                Span::new(file, 0..text.len()),
                &upper,
            ),
        None => error.note(format!("{name} has no statements: each starts with DO or PLEASE")),
    }
}

/// The error, if the program's parts are not all of one base.
fn clash_of_bases(units: &Units, sources: &Sources, options: &Options) -> Option<Diagnostic> {
    let own = || units.values().filter(|unit| !unit.kind.is_sealed());
    let mut files = own().flat_map(|unit| &unit.files).map(|&file| &sources[file]);
    let first = files.clone().find(|file| base_of(file) > 2)?;
    let problem = if let Some(other) = files.find(|file| base_of(file) != base_of(first)) {
        format!("{} is in base {}", other.name(), base_of(other))
    } else if units[Program::MAIN_UNIT].dialect == Dialect::Schrodie {
        "SCHRODIE has only base 2".into()
    } else if !options.imports.is_empty() || !options.exports.is_empty() {
        "only a program in base 2 can have imports or exports".into()
    } else {
        return None;
    };
    let cause = format!("{} is in base {}, but {problem}", first.name(), base_of(first));
    Some(Diagnostic::error(ErrorCode::NotCovered).note(cause))
}
