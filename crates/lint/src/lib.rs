//! Warnings: what is legal INTERCAL, but almost surely not what was meant.
//!
//! Assumes a checked program that is not yet desugared, with errors or without. It changes nothing.
//! Each warning must stay quiet on correct programs, so each prefers missing a mistake to inventing one.

mod arithmetic;
mod comments;
mod expansion;
mod forgiven;
mod grammar_mistakes;
mod infix;
mod label_names;
mod line_numbers;
mod masks;
mod mistakes;
mod names;
mod routines;
mod strings;
mod unparsable;
mod word_order;

pub use strings::TextWriter;

use routines::Paths;
use schrodie_check::{Abstentions, Analysis};
use schrodie_flow::Flow;
use schrodie_syntax::Diagnostic;

/// The program's warnings, in no particular order.
pub fn lint(analysis: &Analysis, flow: &Flow, write_text: TextWriter) -> Vec<Diagnostic> {
    let (mut warnings, listings) = line_numbers::check(&analysis.program);
    let abstentions = Abstentions::of(&analysis.program);
    // Where a label is missing, the flow is not what the author wrote.
    let paths = (!analysis.has_errors()).then(|| Paths::new(analysis, flow, &abstentions));
    let expander = expansion::Expander::new(analysis, &abstentions);
    let mut repairs = mistakes::Repairs::new();
    let mut renamings = label_names::Renamings::default();
    for id in analysis.program.user_statements() {
        // Whatever else seems wrong in a listing goes away with its numbers.
        let span = analysis.trees[id].span;
        let earlier = listings.partition_point(|it| (it.file, it.end) < (span.file, span.start));
        if listings.get(earlier).is_some_and(|it| it.file == span.file && it.start <= span.end) {
            continue;
        }
        let has_bad_name = renamings.check(analysis, id, &mut warnings);
        if !has_bad_name && !unparsable::is_deliberate(analysis, id, paths.as_ref()) {
            let hidden = comments::hidden_statement(analysis, id);
            warnings.extend(
                hidden.or_else(|| {
                    unparsable::check(analysis, id, &mut repairs, &expander, write_text)
                }),
            );
        }
        warnings.extend(comments::hidden_label(analysis, id));
        comments::statements_in_notes(analysis, id, &mut warnings);
        comments::swallowed_statements(analysis, id, &mut repairs, &mut warnings);
    }
    // A statement with a mistake in it may be the one that assigns a variable, or names a label.
    if warnings.is_empty() {
        warnings.extend(names::never_assigned(analysis, flow));
        warnings.extend(names::never_filled(analysis, flow));
        warnings.extend(paths.iter().flat_map(Paths::routine_warnings));
    }
    for id in analysis.program.user_statements() {
        masks::narrow_masks(analysis, id, &mut warnings);
    }
    warnings.extend(arithmetic::slats_for_division(analysis, &expander));
    warnings.extend(names::hidden_routines(analysis));
    warnings.extend(paths.iter().flat_map(Paths::control_warnings));
    [forgiven::warnings(analysis), warnings].concat()
}
