//! The checker's passes, in order.

use crate::{Analysis, Labels, Options, politeness, resolve, units};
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
    let (program, dead_calls) =
        resolve::resolve(sources, units, &trees, &labels, options, &mut diagnostics);
    let mut analysis = Analysis { trees, labels, program, diagnostics, dead_calls };
    // A library for C is no more a program than any other library.
    if options.politeness != Some(false) && options.exports.is_empty() {
        analysis.diagnostics.extend(politeness::check(&analysis));
    }
    analysis
}
