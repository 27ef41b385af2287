//! `schrodie fmt`: lays files out in place, and filters streams.

use crate::cli::Fmt;
use crate::files::{self, Outcome, Reader};
use crate::output::{self, Kind};
use crate::stdio;
use schrodie_check::{choose_dialect, has_source_name, is_plainly_a_program, politeness};
use schrodie_runtime::printable;
use schrodie_syntax::{Diagnostic, Dialect, Encoding, ErrorCode, SourceFile, format};
use std::path::Path;

/// Returns whether the command succeeded: under `--check`, whether nothing would change.
pub fn run(options: &Fmt) -> Outcome<bool> {
    // Every refusal comes before the first write, so that one wrong name changes nothing.
    let mut reader = Reader::new();
    let mut sources = Vec::new();
    let mut encodings = Vec::new();
    for path in &options.files {
        let (source, encoding) = read(path, &mut reader)?;
        sources.push(source);
        encodings.push(encoding);
    }
    let mut results = Vec::new();
    for program in sources.chunks(if options.together { sources.len() } else { 1 }) {
        let dialect = options.dialect.map_or_else(|| choose_dialect(program), Into::into);
        results.extend(lay_out(program, dialect, options.polite));
    }
    let changes = |index: usize| results[index] != sources[index].text();

    if options.check {
        let changed: Vec<_> = (0..sources.len()).filter(|&index| changes(index)).collect();
        for &index in &changed {
            stdio::print(format!("{}\n", printable(sources[index].name())).as_bytes())?;
        }
        return Ok(changed.is_empty());
    }
    for (index, path) in options.files.iter().enumerate() {
        if changes(index) && !output::is_stream(path) {
            output::require_writable(path)?;
        }
    }
    for (index, path) in options.files.iter().enumerate() {
        let bytes = encodings[index].encode(&results[index]);
        if output::is_stream(path) {
            stdio::print(&bytes)?;
        } else if changes(index) {
            output::write(path, &bytes, Kind::Data)?;
        }
    }
    Ok(true)
}

/// The new text of each file of one program.
pub fn lay_out(files: &[SourceFile], dialect: Dialect, polite: bool) -> Vec<String> {
    let texts: Vec<&str> = files.iter().map(SourceFile::text).collect();
    if polite {
        let polite_texts = politeness::make_polite(&texts, dialect);
        return polite_texts.iter().map(|text| format::format(text, dialect)).collect();
    }
    texts.iter().map(|text| format::format(text, dialect)).collect()
}

/// Reads a file, unless formatting would damage it.
fn read(path: &Path, reader: &mut Reader) -> Outcome<(SourceFile, Encoding)> {
    let bytes = reader.bytes(path)?;
    let (text, encoding) = Encoding::decode(&bytes);
    let source = SourceFile::new(files::display_name(path), text);
    let (problem, advice) = if source.text().contains('\0') {
        ("is not text", "name only source files")
    } else if encoding.encode(source.text()) != bytes {
        ("is not valid in its own encoding, so rewriting it would lose bytes", "save it as UTF-8")
    } else if has_source_name(source.name())
        || output::is_stream(path)
        || is_plainly_a_program(&source)
    {
        return Ok((source, encoding));
    } else {
        (
            "is not named like a source file, and is not plainly a program",
            "if it is one, end its name in `.i` or `.schrodie`, or filter it through `schrodie fmt -`",
        )
    };
    let cause = format!("{} {problem}", source.name());
    Err(Diagnostic::error(ErrorCode::NoSource).note(cause).advise(advice).into())
}
