//! Statements that do not parse and are not comments.

use crate::expansion::Expander;
use crate::mistakes::{self, Repairs, Suspect};
use crate::routines::Paths;
use crate::strings::{self, TextWriter};
use crate::{arithmetic, word_order};
use schrodie_check::{
    Analysis, Control, Feature, Op, StatementId, Unit, UnitKind, uncovered_feature,
};
use schrodie_syntax::ast::{Defect, DefectKind, Statement};
use schrodie_syntax::{Diagnostic, Sources, Span, Warning, is_blank};

pub(crate) fn check(
    analysis: &Analysis,
    id: StatementId,
    repairs: &mut Repairs,
    expander: &Expander,
    write_text: TextWriter,
) -> Option<Diagnostic> {
    let program = &analysis.program;
    let tree = &analysis.trees[id];
    let (Op::Control(Control::Unparsable(reason)), Some(defect)) =
        (&program.statements[id].op, tree.defect())
    else {
        return None;
    };
    let text = program.sources.text(tree.span);
    let not_covered = |span, Feature { name, lack, advice }| {
        Diagnostic::warning(Warning::NotCovered, format!("{name} {lack}"))
            .at(span, "this is an extension of INTERCAL")
            .advise(advice)
    };
    if tree.negated {
        // `MAYBE DO` after a comment or at the top of a file leaves its first word behind.
        let last_line = text.rsplit(['\r', '\n']).next()?;
        let word = tree.span.part(text.len().checked_sub("MAYBE".len())?..text.len());
        return (last_line.trim() == "MAYBE")
            .then(|| not_covered(word, Feature::of_threads("backtracking", program.interface)));
    }
    let Unit { dialect, syntax, .. } = *program.unit_of(id);
    if is_error_exit(tree, defect, &program.sources) {
        return None;
    }
    let suspect =
        Suspect { text, span: tree.span, dialect, defect: Some(defect), may_become_comment: true };
    let mistake = word_order::check(analysis, id).or_else(|| giving_up(tree, defect, text));
    let mistake = mistake.or_else(|| repairs.diagnose(&suspect)).or_else(|| {
        // The idioms that these offer are binary.
        repairs.spend(text).filter(|_| syntax.base == 2)?;
        strings::check(analysis, id, expander, write_text)
            .or_else(|| arithmetic::check(analysis, id, expander))
    });
    // These are no operators, though they have a slat in them.
    let is_plain_mistake =
        mistakes::foreign_comments(&suspect).len() + mistakes::overstrikes(text).len() > 0;
    let feature = uncovered_feature(tree, defect, &program.sources, syntax, program.interface);
    let warning = match feature.filter(|_| !is_plain_mistake || mistake.is_none()) {
        Some(feature) => {
            let warning = not_covered(defect.span, feature);
            let is_operator = program.sources.text(defect.span).starts_with(['/', '^']);
            match mistake.and_then(|mistake| mistake.fix).filter(|_| is_operator) {
                Some(fix) => warning
                    .with_edits(format!("if you meant to calculate, {}", fix.advice), fix.edits),
                None => warning,
            }
        }
        None => mistake.unwrap_or_else(|| {
            let (code, advice) = match defect.kind {
                DefectKind::UnclosedMark | DefectKind::StrayMark => {
                    (Warning::UnbalancedMarks, "close each group with the mark that opened it")
                }
                _ => (
                    Warning::Unparsable,
                    "correct it, or start it with `DO NOTE` if it is a comment",
                ),
            };
            Diagnostic::warning(code, "this statement does not parse")
                .at(defect.span, &**reason)
                .advise(advice)
        }),
    };
    Some(warning.note("the statement stops the program with E000 if it is reached"))
}

fn giving_up(tree: &Statement, defect: Defect, text: &str) -> Option<Diagnostic> {
    let rest = text.get((defect.span.start - tree.span.start) as usize..)?;
    let after = rest.strip_prefix("GIVING")?.trim_start_matches(is_blank).strip_prefix("UP")?;
    let words = Span { end: tree.span.end - after.len() as u32, ..defect.span };
    Some(
        Diagnostic::warning(Warning::Unparsable, "GIVE UP has no gerund")
            .at(words, "a program cannot abstain from giving up in general, or reinstate it")
            .advise("to skip one GIVE UP, give it a label and ABSTAIN FROM that"),
    )
}

fn is_wordy(text: &str) -> bool {
    !text.contains(|c: char| c.is_ascii_digit() || c == '#') && text.contains(char::is_alphabetic)
}

fn is_sentence(text: &str) -> bool {
    text.split(is_blank).filter(|word| word.len() > 1 && is_wordy(word)).nth(3).is_some()
}

/// Prose after a jump is a comment in all but name if control never reaches it, and an error
/// message if control reaches it only when a test says so. Without `paths` it gets the benefit of
/// the doubt.
pub(crate) fn is_deliberate(analysis: &Analysis, id: StatementId, paths: Option<&Paths>) -> bool {
    let tree = &analysis.trees[id];
    let Some(defect) = tree.defect().filter(|_| !tree.negated && follows_jump(analysis, id)) else {
        return false;
    };
    let text = analysis.program.sources.text(tree.body_span);
    let is_prose = defect.kind == DefectKind::Prose;
    match paths.filter(|paths| paths.plainly_reaches(id) || paths.surely_reaches(id)) {
        None => is_sentence(text) || (is_wordy(text) && !starts_misspelt(text)),
        Some(paths) => {
            is_prose && is_sentence(text) && !paths.surely_reaches(id) && !starts_misspelt(text)
        }
    }
}

fn starts_misspelt(text: &str) -> bool {
    text.split(is_blank).next().and_then(crate::mistakes::nearest_keyword).is_some()
}

/// E000 prints its statement, so programs stop with a message by running into one. Such a message
/// has a label and several words, or makes its `DO` part of its first word.
fn is_error_exit(tree: &Statement, defect: Defect, sources: &Sources) -> bool {
    let text = sources.text(tree.body_span);
    let is_fused = tree.identifier.is_some_and(|word| word.end == tree.body_span.start);
    defect.kind == DefectKind::Prose
        && (is_wordy(text) || is_sentence(text))
        && text.contains(is_blank)
        && !text.contains('’')
        && (is_fused || (tree.label.is_some() && !starts_misspelt(text)))
}

/// Whether the nearest statement before, comments aside, may never let control through. The top of
/// a library counts, since control never falls into one.
fn follows_jump(analysis: &Analysis, id: StatementId) -> bool {
    let statements = &analysis.program.statements;
    let earlier = (0..id.as_u32()).rev().take(8).map(StatementId::from_u32);
    let mut code = earlier
        .map(|id| &statements[id])
        .filter(|s| s.unit == statements[id].unit)
        .filter(|s| !matches!(s.op, Op::Control(Control::Unparsable(_))));
    let Some(statement) = code.next() else {
        return analysis.program.unit_of(id).kind == UnitKind::Library;
    };
    statement.static_come_from.is_some()
        || matches!(
            statement.op,
            Op::Control(Control::GiveUp | Control::Resume { .. } | Control::Next(_))
        )
}
