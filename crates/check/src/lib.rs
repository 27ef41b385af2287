//! From source files to a checked [`Program`]: dialects, labels, widths, politeness, linking and
//! warnings.
//!
//! [`check`] always gives an [`Analysis`], however broken the source. The program in it no longer
//! depends on a dialect: each difference has been settled statement by statement, from [`Rules`].

mod bases;
mod bundled;
mod create;
mod dead_calls;
mod dialect;
mod expression;
mod foreign;
mod labels;
mod limits;
mod op;
mod other_dialect;
mod overloading;
pub mod politeness;
mod program;
mod recognise;
mod resolve;
mod rules;
mod signature;
pub mod text;
mod threads;
mod units;
mod warnings;
mod wide_constants;

pub use bundled::is_bundled;
pub use dialect::{SOURCE_EXTENSIONS, choose_dialect, choose_syntax};
pub use expression::{ExpressionChecker, apply_unary};
pub use foreign::Binding;
pub use labels::Labels;
pub use limits::{MAX_SOURCE_BYTES, MAX_STATEMENTS, source_too_large, too_many_tokens};
pub use op::*;
pub use overloading::{MAX_MEANING_DEPTH, Meaning};
pub use program::*;
pub use recognise::{has_source_name, is_plainly_a_program};
pub use rules::Rules;
pub use signature::{Signature, is_c_identifier};

use cranelift_entity::PrimaryMap;
use schrodie_runtime::{Interface, Numerals};
use schrodie_syntax::{Code, Diagnostic, Dialect, ErrorCode, SourceFile, Sources, ast};

pub const DEFAULT_NEXT_LIMIT: u32 = 80;
pub const MAX_NEXT_LIMIT: u32 = 1_000_000;

#[derive(Clone, Debug)]
pub struct Options {
    /// The program's dialect; `None` chooses it from the files.
    pub dialect: Option<Dialect>,
    /// Whether classic INTERCAL has threads, `WHILE` and backtracking.
    pub threads: bool,
    /// `None` leaves it to the dialect.
    pub numerals: Option<Numerals>,
    pub politeness: bool,
    pub next_limit: u32,
    pub imports: Vec<Signature>,
    pub exports: Vec<Signature>,
    pub interface: Interface,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            dialect: None,
            threads: false,
            numerals: None,
            politeness: true,
            next_limit: DEFAULT_NEXT_LIMIT,
            imports: Vec::new(),
            exports: Vec::new(),
            interface: Interface::default(),
        }
    }
}

pub struct Analysis {
    /// The tree of each statement as written.
    pub trees: PrimaryMap<StatementId, ast::Statement>,
    pub labels: Labels,
    /// Fit to run only if there are no errors: what is at fault has become [`Data::Nothing`] or 0.
    pub program: Program,
    /// In the order of the source, but for repeated labels: those come first, as others follow
    /// from them.
    pub diagnostics: Vec<Diagnostic>,
}

impl Analysis {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Checks the program made of `files`, linked with each of `libraries` and the bundled library.
/// With no `files`, the libraries are checked by themselves, and there is nothing to run.
pub fn check(files: Vec<SourceFile>, libraries: Vec<SourceFile>, options: &Options) -> Analysis {
    let mut analysis = analyze(files, libraries, options);
    other_dialect::add_notes(&mut analysis, options);
    analysis.diagnostics.extend(warnings::find(&analysis));
    analysis.diagnostics.sort_by_key(|diagnostic| {
        let is_cause = diagnostic.code == Code::Error(ErrorCode::RepeatedLabel);
        (!is_cause, diagnostic.span().map(|span| span.at_start()))
    });
    // The warnings have seen the statements as they were written.
    if !analysis.has_errors() {
        overloading::spell_out(&mut analysis.program);
    }
    analysis
}

/// Finds every error, but not yet the slips that are only worth a warning.
fn analyze(files: Vec<SourceFile>, libraries: Vec<SourceFile>, options: &Options) -> Analysis {
    let mut diagnostics = Vec::new();
    let mut sources = Sources::default();
    let (units, trees) = units::parse(files, libraries, options, &mut sources, &mut diagnostics);
    let labels = Labels::collect(&units, &trees, &mut diagnostics);
    let program = resolve::resolve(sources, units, &trees, &labels, options, &mut diagnostics);
    let mut analysis = Analysis { trees, labels, program, diagnostics };
    // A library for C is no more a program than any other library.
    if options.politeness && options.exports.is_empty() {
        analysis.diagnostics.extend(politeness::check(&analysis));
    }
    analysis
}
