//! The fuzz target: any bytes go as far toward an object file as they can, without a panic.

use schrodie_check::Options;
use schrodie_opt::Level;
use schrodie_syntax::{Dialect, Encoding, SourceFile, format};

pub fn bytes_to_object(bytes: &[u8]) {
    // The length picks the options, so that every input is also a source file as it stands.
    let dialect = [None, Some(Dialect::Schrodie)][bytes.len() % 2];
    let level = [Level::Full, Level::NoIntrinsics, Level::None][bytes.len() % 3];
    let (text, _) = Encoding::decode(bytes);

    let formatted = format::format(&text, dialect.unwrap_or(Dialect::Classic));
    assert_eq!(format::format(&formatted, dialect.unwrap_or(Dialect::Classic)), formatted);

    let options =
        Options { dialect, politeness: bytes.len().is_multiple_of(7), ..Options::default() };
    let analysis =
        schrodie_check::check(vec![SourceFile::new("fuzz.i", text)], Vec::new(), &options);
    let program = &analysis.program;
    for diagnostic in &analysis.diagnostics {
        let edits = diagnostic.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        for span in diagnostic.marks.iter().map(|mark| mark.span).chain(edits) {
            assert!(
                program.sources[span.file].text().get(span.range()).is_some(),
                "{diagnostic:?}"
            );
        }
    }
    if !analysis.has_errors() {
        let ir = schrodie_opt::optimize(schrodie_lower::lower(program), level);
        let options =
            schrodie_codegen::Options { optimize: level != Level::None, debug_info: true };
        schrodie_codegen::object(
            ir,
            &schrodie_codegen::Platform::host(false).expect("Cranelift knows this machine"),
            options,
        )
        .expect("a checked program compiles");
    }
}
