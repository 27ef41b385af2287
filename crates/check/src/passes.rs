//! The checker's passes, in order.

use crate::{
    Analysis, Labels, Notes, Options, Program, foreign, politeness, resolve, routine_call, units,
};
use schrodie_syntax::{SourceFile, Sources};

pub(crate) fn analyze(
    files: Vec<SourceFile>,
    libraries: Vec<SourceFile>,
    options: &Options,
) -> Analysis {
    let mut diagnostics = Vec::new();
    let mut sources = Sources::default();
    let (units, trees) = units::parse(files, libraries, options, &mut sources, &mut diagnostics);
    let labels = Labels::collect(&units, &trees, &mut diagnostics);
    let notes = Notes::collect(&units, &trees, &sources);
    let dialect = units[Program::MAIN_UNIT].dialect;
    let entry_of = |label| labels.callee(Program::MAIN_UNIT, dialect, label);
    let mut options = options.clone();
    for export in &mut options.exports {
        let contract = entry_of(export.label).map(|entry| notes.contracts.get(&entry));
        diagnostics.extend(contract.and_then(|contract| foreign::complete(export, contract)));
    }
    let (mut program, dead_calls) =
        resolve::resolve(sources, units, &trees, &labels, &options, &mut diagnostics);
    let outside_calls = options.exports.iter().map(|export| &export.label).chain(&options.tested);
    let called_from_outside: Vec<_> = outside_calls.filter_map(|&label| entry_of(label)).collect();
    for &entry in notes.contracts.keys().chain(&called_from_outside) {
        program.statements[entry].starts_routine = !program.is_bundled(entry);
    }
    let mut analysis =
        Analysis { trees, labels, notes, program, diagnostics, dead_calls, called_from_outside };
    if let Some(call) = options.call.as_ref().filter(|_| !analysis.has_errors())
        && let Err(error) = routine_call::link(&mut analysis, call)
    {
        analysis.diagnostics.push(*error);
    }
    // A library for C is no more a program than any other library.
    if options.politeness != Some(false) && options.exports.is_empty() {
        analysis.diagnostics.extend(politeness::check(&analysis));
    }
    analysis
}
