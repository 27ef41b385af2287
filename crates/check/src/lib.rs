//! From source files to a checked [`Program`], with its errors: dialects, labels, widths, politeness
//! and linking.
//!
//! [`check`] always gives an [`Analysis`], however broken the source. The program in it has one
//! statement for each that is written, and it no longer depends on a dialect: each difference has
//! been settled statement by statement, from [`Rules`].

mod abstentions;
mod analysis;
pub mod bases;
mod bundled;
mod create;
mod dead_calls;
mod defects;
mod dialect;
mod expression;
mod foreign;
mod ids;
mod labels;
mod limits;
mod names;
mod notes;
mod op;
mod other_dialect;
mod passes;
pub mod politeness;
mod program;
mod reachability;
mod resolve;
mod routine_call;
mod rules;
mod threads;
mod units;
mod wide_constants;

pub use abstentions::Abstentions;
pub use analysis::Analysis;
pub use bundled::is_bundled;
pub use defects::{Feature, uncovered_feature};
pub use dialect::{choose_dialect, choose_syntax};
pub use expression::{ExpressionChecker, apply_unary};
pub use ids::*;
pub use labels::Labels;
pub use limits::{
    MAX_SOURCE_BYTES, MAX_STATEMENTS, STEPS_OF_WHILE, source_too_large, too_many_tokens,
};
pub use names::Names;
pub use notes::{Contract, Naming, Notes};
pub use op::*;
pub use program::*;
pub use routine_call::LinkedCall;
pub use rules::Rules;
pub use schrodie_options::Signature;
pub use wide_constants::wide_constant;

use schrodie_options::Options;
use schrodie_syntax::SourceFile;

/// Checks the program made of `files`, linked with each of `libraries` and the bundled library.
/// With no `files`, the libraries are checked by themselves, and there is nothing to run.
pub fn check(files: Vec<SourceFile>, libraries: Vec<SourceFile>, options: &Options) -> Analysis {
    let mut analysis = passes::analyze(files, libraries, options);
    other_dialect::add_notes(&mut analysis, options);
    analysis
}
