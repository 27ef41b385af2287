//! The stages in order: read, check, find the routines, lint, and after desugaring, lower and optimize.

use crate::outline::Outline;
use crate::{Files, Options, Outcome, ProgramSpec, Reader, text};
use schrodie_check::{Analysis, choose_dialect, too_many_tokens};
use schrodie_desugar::Desugared;
use schrodie_flow::Flow;
use schrodie_ir::Finished;
use schrodie_opt::Level;
use schrodie_syntax::SourceFile;
use std::slice;

/// Reads and checks a program. Fails only if its files cannot be read, or are too large together.
pub fn check(program: &ProgramSpec, files: &dyn Files) -> Outcome<Analysis> {
    let (sources, libraries) = read(program, files)?;
    Ok(check_sources(sources, libraries, &program.options))
}

/// Like [`check`], for a tool that will not run the result. A file of routines by itself is checked
/// as a library, since nothing starts at its first statement.
pub fn check_program_or_library(program: &ProgramSpec, files: &dyn Files) -> Outcome<Analysis> {
    let (mut sources, mut libraries) = read(program, files)?;
    if let [file] = &sources[..]
        && is_library(file, &libraries, &program.options)
    {
        libraries.insert(0, sources.remove(0));
    }
    Ok(check_sources(sources, libraries, &program.options))
}

/// Checks text that has been read already. The diagnostics have their levels applied.
pub fn check_sources(
    files: Vec<SourceFile>,
    libraries: Vec<SourceFile>,
    options: &Options,
) -> Analysis {
    let mut analysis = schrodie_check::check(files, libraries, options);
    let flow = Flow::of(&analysis.program);
    flow.annotate(&mut analysis.program, &analysis.notes);
    let warnings = schrodie_lint::lint(&analysis, &flow, |text, array| match array {
        Some(array) => text::on_tape(text, array, 0),
        None => text::through_library(text),
    });
    analysis.diagnostics.extend(warnings);
    analysis.sort_diagnostics();
    options.apply_warning_levels(&mut analysis.diagnostics);
    analysis
}

/// The IR of a library if the options have exports, and otherwise that of a program.
pub fn optimized_ir(program: &Desugared, options: &Options) -> Finished {
    let level = match options {
        Options { opt_level: Some(0), .. } => Level::None,
        Options { intrinsics: Some(false), .. } => Level::NoIntrinsics,
        _ => Level::Full,
    };
    let ir = match level {
        _ if !options.exports.is_empty() => schrodie_lower::lower_library(program),
        Level::None => schrodie_lower::lower(program),
        Level::NoIntrinsics | Level::Full => schrodie_lower::lower_with_tables(program),
    };
    schrodie_opt::optimize(ir, level)
}

/// The program's files and its libraries.
fn read(program: &ProgramSpec, files: &dyn Files) -> Outcome<(Vec<SourceFile>, Vec<SourceFile>)> {
    let mut reader = Reader::new(files);
    Ok((reader.sources(&program.files)?, reader.sources(&program.libs)?))
}

fn is_library(file: &SourceFile, libraries: &[SourceFile], options: &Options) -> bool {
    if too_many_tokens([file.text()].into_iter()).is_some() {
        return false;
    }
    let outline = Outline::of(file);
    if !outline.starts_with_routine {
        return false;
    }
    // A library chooses its own dialect, so to ask for another is to ask for a program.
    if options.dialect.is_some_and(|dialect| dialect != choose_dialect(slice::from_ref(file))) {
        return false;
    }
    if !outline.gives_up {
        return true;
    }
    // With a `GIVE UP` it may still be a program, unless running it from the top would fail.
    let copy = |file: &SourceFile| SourceFile::new(file.name(), file.text().into());
    let trial =
        schrodie_check::check(vec![copy(file)], libraries.iter().map(copy).collect(), options);
    Flow::of(&trial.program).returns_from_the_start()
}
