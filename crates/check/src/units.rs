//! Parses the files into units, within the limits on size.
//!
//! Guarantees that the program is the first unit and the bundled library the last, and that every
//! file contributes at least one statement or an error.

use crate::dialect::choose_syntax;
use crate::{Options, StatementId, Unit, UnitId, UnitKind, bases, bundled, create, threads};
use cranelift_entity::PrimaryMap;
use schrodie_syntax::ast::{DefectKind, Statement};
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode, FileId, SourceFile, Sources, Span};
use std::slice;

pub const MAX_SOURCE_BYTES: u64 = 64 << 20;
pub const MAX_STATEMENTS: usize = 1_000_000;

pub(crate) type Units = PrimaryMap<UnitId, Unit>;
pub(crate) type Trees = PrimaryMap<StatementId, Statement>;

/// The error for whoever reads the files, when they add up to more than [`MAX_SOURCE_BYTES`].
pub fn source_too_large() -> Diagnostic {
    Diagnostic::error(ErrorCode::TooLarge)
        .note("the source files together are over the limit of 64 MiB")
}

pub(crate) fn parse(
    files: Vec<SourceFile>,
    libraries: Vec<SourceFile>,
    options: &Options,
    sources: &mut Sources,
    errors: &mut Vec<Diagnostic>,
) -> (Units, Trees) {
    let mut plan =
        vec![(UnitKind::Program, choose_syntax(&files, options.dialect, options.threads), files)];
    for library in libraries {
        let syntax = choose_syntax(slice::from_ref(&library), None, options.threads);
        plan.push((UnitKind::Library, syntax, vec![library]));
    }
    if let Some(file) = crate::foreign::source(options) {
        plan.push((UnitKind::Foreign, Dialect::Schrodie.into(), vec![file]));
    }
    let base = plan.iter().map(|(_, syntax, _)| syntax.base).max().unwrap_or(2);
    plan.push((UnitKind::Bundled, Dialect::Schrodie.into(), Vec::new()));

    let mut units = Units::new();
    let mut trees = Trees::new();
    let mut over_limit = None;
    for (kind, syntax, files) in plan {
        let files = if kind == UnitKind::Bundled { bundled::files(base, &trees) } else { files };
        let first = trees.next_key();
        let files: Vec<FileId> = files.into_iter().map(|file| sources.add(file)).collect();
        for &file in &files {
            for tree in schrodie_syntax::parse(file, sources[file].text(), syntax) {
                if over_limit.is_none() && !kind.is_sealed() {
                    over_limit = check_limits(&tree, trees.len());
                }
                if over_limit.is_some() {
                    break;
                }
                threads::push_expanded(&mut trees, tree);
            }
        }
        let unit = Unit::new(kind, syntax, files, first..trees.next_key());
        if over_limit.is_none() && unit.statements().all(|id| trees[id].is_title()) {
            errors.extend(unit.files.first().map(|&file| no_statements(file, sources)));
        }
        units.push(unit);
    }
    if let Some(error) = over_limit.or_else(|| bases::disagreement(&units, sources, options)) {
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

/// The error, if this statement takes the program over a limit.
fn check_limits(tree: &Statement, earlier_statements: usize) -> Option<Diagnostic> {
    let error = || Diagnostic::error(ErrorCode::TooLarge);
    if earlier_statements >= MAX_STATEMENTS {
        let limit = "the source files together are over the limit of 1,000,000 statements";
        return Some(error().note(limit));
    }
    if tree.defect()?.kind == DefectKind::TooLong {
        let limit = "this statement is over the limit of 2,000,000 tokens";
        return Some(error().at(tree.span, limit).advise("split it into several"));
    }
    None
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
