//! The fuzz target: any bytes go as far toward an object file as they can, without a panic.

use crate::run::Way;
use schrodie_check::choose_syntax;
use schrodie_driver::Options;
use schrodie_syntax::{Dialect, Encoding, SourceFile, format};
use std::slice;

pub fn bytes_to_object(bytes: &[u8]) {
    // The length picks the options, so that every input is also a source file as it stands.
    let dialect = [None, Some(Dialect::Schrodie)][bytes.len() % 2];
    let way = [Way::Optimized, Way::WithoutIntrinsics, Way::Unoptimized][bytes.len() % 3];
    let (text, _) = Encoding::decode(bytes);
    let threads = dialect.is_none() && !bytes.len().is_multiple_of(4);
    let source =
        SourceFile::new(if bytes.len().is_multiple_of(5) { "fuzz.4i" } else { "fuzz.i" }, text);

    let syntax = choose_syntax(slice::from_ref(&source), dialect, threads);
    let formatted = format::format(source.text(), syntax);
    assert_eq!(format::format(&formatted, syntax), formatted);

    let options = Options {
        dialect,
        threads: Some(threads),
        politeness: Some(bytes.len().is_multiple_of(7)),
        // Only Linux has line tables.
        debug_info: Some(cfg!(target_os = "linux")),
        ..way.options()
    };
    let analysis = schrodie_driver::check_sources(vec![source], Vec::new(), &options);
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
        schrodie_driver::object(&schrodie_driver::desugar(analysis.program), &options, "")
            .expect("a checked program compiles");
    }
}
