//! Warnings: what is legal INTERCAL, but almost surely not what was meant.
//!
//! Assumes a checked program that is not yet desugared, with errors or without. It changes nothing.
//! Each warning must stay quiet on correct programs, so each prefers missing a mistake to inventing one.

mod arithmetic;
mod comments;
mod counts;
mod expansion;
mod flow;
mod forgiven;
mod grammar_mistakes;
mod infix;
mod label_names;
mod masks;
mod mistakes;
mod names;
mod strings;
mod unparsable;

pub use strings::TextWriter;

use schrodie_check::{Abstentions, Analysis, Control, Op, Program};
use schrodie_syntax::Diagnostic;

/// The program's warnings, in no particular order.
pub fn lint(analysis: &Analysis, write_text: TextWriter) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    // Where a label is missing, the flow is unknown. A library by itself has no start.
    let has_start = !analysis.program.units[Program::MAIN_UNIT].files.is_empty()
        && analysis.program.exports.is_empty();
    let is_extended = is_extended(&analysis.program);
    let abstentions = Abstentions::of(&analysis.program);
    let flow = (has_start && !analysis.has_errors() && !is_extended)
        .then(|| flow::Flow::explore(&analysis.program, &abstentions));
    let expander = expansion::Expander::new(analysis, &abstentions);
    let mut repairs = mistakes::Repairs::new();
    let mut renamings = label_names::Renamings::default();
    for id in analysis.program.user_statements() {
        let has_bad_name = renamings.check(analysis, id, &mut warnings);
        if !has_bad_name && !unparsable::is_deliberate(analysis, id, flow.as_ref()) {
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
    // A statement with a mistake in it may be the one that assigns a variable.
    if warnings.is_empty() && !is_extended {
        warnings.extend(names::never_assigned(analysis));
        warnings.extend(names::unset_operands(analysis));
    }
    for id in analysis.program.user_statements() {
        masks::narrow_masks(analysis, id, &mut warnings);
    }
    warnings.extend(arithmetic::slats_for_division(analysis, &expander));
    warnings.extend(names::hidden_routines(analysis));
    warnings.extend(flow.iter().flat_map(flow::Flow::warnings));
    [forgiven::warnings(analysis), warnings].concat()
}

/// Whether it uses an extension under which these analyses cannot follow control or values.
fn is_extended(program: &Program) -> bool {
    let creates_or_backtracks = |id| {
        use Control::{Create, GoAhead, GoBack};
        matches!(program.statements[id].op, Op::Control(Create { .. } | GoBack | GoAhead))
    };
    program.has_threads
        || program.base() > 2
        || program.user_statements().any(creates_or_backtracks)
        || !program.overloaded_scalars().is_empty()
}
