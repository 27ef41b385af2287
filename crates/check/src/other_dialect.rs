//! Points to `--dialect` or `--threads` from the errors that would go away with it.

use crate::passes::analyze;
use crate::{Analysis, Options, Program, UnitKind};
use rustc_hash::FxHashSet;
use schrodie_runtime::Switch;
use schrodie_syntax::{Code, Diagnostic, Dialect, ErrorCode, SourceFile, Span};

/// A larger program is not worth checking twice for a note.
const MAX_BYTES: usize = 1 << 20;

pub(crate) fn add_notes(analysis: &mut Analysis, options: &Options) {
    let program = &analysis.program;
    let bytes: usize = program.sources.iter().map(|(_, file)| file.text().len()).sum();
    if !analysis.has_errors() || bytes > MAX_BYTES {
        return;
    }
    let main = &program.units[Program::MAIN_UNIT];
    let (dialect, switch) = match main.dialect {
        Dialect::Classic => (Dialect::Schrodie, Switch::Schrodie),
        Dialect::Schrodie => (Dialect::Classic, Switch::Classic),
    };
    let may_want_threads = main.dialect == Dialect::Classic && !options.allows_threads();
    compare(analysis, &Options { dialect: Some(dialect), ..options.clone() }, switch);
    if may_want_threads {
        compare(analysis, &Options { threads: Some(true), ..options.clone() }, Switch::Threads);
    }
}

/// Checks the program again with other options, which `switch` would give.
fn compare(analysis: &mut Analysis, options: &Options, switch: Switch) {
    let words = options.interface.words_for(switch);
    let program = &analysis.program;
    let other =
        analyze(copies(program, UnitKind::Program), copies(program, UnitKind::Library), options);
    let ours = errors(analysis);
    let theirs = errors(&other);
    // An error also goes away when its statement no longer parses.
    if !theirs.is_subset(&ours) || unparsable(&other) > unparsable(analysis) {
        return;
    }
    for error in &mut analysis.diagnostics {
        let is_named = error.notes.iter().any(|note| note.contains(words));
        if error.is_error() && !is_named && !theirs.contains(&identity(error)) {
            error.notes.push(format!("with {words} this is not an error"));
        }
    }
}

fn copies(program: &Program, kind: UnitKind) -> Vec<SourceFile> {
    let units = program.units.values().filter(|unit| unit.kind == kind);
    let files = units.flat_map(|unit| &unit.files).map(|&file| &program.sources[file]);
    files.map(|file| SourceFile::new(file.name(), file.text().into())).collect()
}

fn errors(analysis: &Analysis) -> FxHashSet<(&'static str, Option<Span>)> {
    analysis.diagnostics.iter().filter(|found| found.is_error()).map(identity).collect()
}

/// Politeness is a matter of the whole program, whichever statement its error points at.
fn identity(error: &Diagnostic) -> (&'static str, Option<Span>) {
    let is_global = matches!(error.code, Code::Error(ErrorCode::TooRude | ErrorCode::TooPolite));
    (error.code.name(), error.span().filter(|_| !is_global))
}

fn unparsable(analysis: &Analysis) -> usize {
    analysis.trees.values().filter(|tree| tree.defect().is_some() && !tree.negated).count()
}
