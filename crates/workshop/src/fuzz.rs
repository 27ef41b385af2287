//! The fuzz target: any bytes go as far toward an object file as they can, without a panic.

use crate::run::Way;
use schrodie_driver::Options;
use schrodie_syntax::{Dialect, Encoding, SourceFile, format};

pub fn bytes_to_object(bytes: &[u8]) {
    // The length picks the options, so that every input is also a source file as it stands.
    let dialect = [None, Some(Dialect::Schrodie)][bytes.len() % 2];
    let way = [Way::Optimized, Way::WithoutIntrinsics, Way::Unoptimized][bytes.len() % 3];
    let (text, _) = Encoding::decode(bytes);

    let formatted = format::format(&text, dialect.unwrap_or(Dialect::Classic));
    assert_eq!(format::format(&formatted, dialect.unwrap_or(Dialect::Classic)), formatted);

    let options = Options {
        dialect,
        politeness: Some(bytes.len().is_multiple_of(7)),
        debug_info: Some(true),
        ..way.options()
    };
    let analysis =
        schrodie_driver::check_sources(vec![SourceFile::new("fuzz.i", text)], Vec::new(), &options);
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
        schrodie_driver::object(program, &options, "").expect("a checked program compiles");
    }
}
