//! Statements that do not parse and are not comments.

use super::expansion::Expander;
use super::flow::Flow;
use super::slips::{Repairs, Suspect};
use super::{arithmetic, strings};
use crate::{Analysis, Control, Op, StatementId, Unit, UnitKind};
use schrodie_runtime::{Interface, Switch, printable};
use schrodie_syntax::ast::{Defect, DefectKind, Statement};
use schrodie_syntax::{Diagnostic, Dialect, FileId, Sources, Syntax, Warning, is_blank, parse};

/// The cause of E000, as the warning and the run-time error both give it.
pub(crate) fn defect_in_words(
    tree: &Statement,
    defect: Defect,
    sources: &Sources,
    syntax: Syntax,
    interface: Interface,
) -> String {
    if tree.negated {
        return "it is a comment".into();
    }
    if let Some(feature) = uncovered_feature(tree, defect, sources, syntax, interface) {
        return format!("it uses {}, which {}", feature.name, feature.lack);
    }
    let text = sources.text(tree.span);
    let is_valid_schrodie =
        || parse(tree.span.file, text, Dialect::Schrodie).all(|s| s.defect().is_none());
    match defect.kind {
        DefectKind::Rule(rule) => rule.into(),
        _ if syntax.dialect != Dialect::Schrodie && is_valid_schrodie() => {
            let schrodie = interface.words_for(Switch::Schrodie);
            format!("it is SCHRODIE, but the program is classic INTERCAL; try {schrodie}")
        }
        DefectKind::Prose => "no statement starts this way".into(),
        DefectKind::Unexpected => {
            format!("`{}` does not belong here", printable(sources.text(defect.span)))
        }
        DefectKind::TooLong => "it is too long".into(),
        DefectKind::Incomplete => "it ends too soon".into(),
        DefectKind::UnclosedMark => "a spark or ears is never closed".into(),
        DefectKind::StrayMark => "a spark or ears closes no group of its kind".into(),
    }
}

/// An extension of other compilers that a program cannot use as it is.
struct Feature {
    name: &'static str,
    lack: String,
    advice: String,
}

impl Feature {
    fn new(name: &'static str, lack: &str, advice: &str) -> Self {
        Self { name, lack: lack.into(), advice: advice.into() }
    }

    fn of_threads(name: &'static str, interface: Interface) -> Self {
        let threads = interface.words_for(Switch::Threads);
        let key = interface.if_shell(", or `\"threads\": true` in schrodie.json");
        Self::new(
            name,
            &format!("needs {threads}, and classic INTERCAL"),
            &format!("use {threads}{key}"),
        )
    }

    fn of_classic(name: &'static str) -> Self {
        Self::new(name, "needs classic INTERCAL", "write the program in that dialect")
    }
}

/// The extension of other compilers that a statement uses, judging by where it stops parsing.
fn uncovered_feature(
    tree: &Statement,
    defect: Defect,
    sources: &Sources,
    syntax: Syntax,
    interface: Interface,
) -> Option<Feature> {
    let rest = sources.text(defect.span.to(tree.span));
    let start: String = rest.chars().filter(|&c| !is_blank(c)).take(8).collect();
    let starts_with = |words: &[&str]| words.iter().any(|word| start.starts_with(word));
    // With a blank on each side, `/` and `^` are the operators of other languages.
    let is_spaced = sources.text(tree.span.to(defect.span.at_start())).ends_with(is_blank)
        && rest.chars().nth(1).is_some_and(is_blank);
    let is_schrodie = syntax.dialect == Dialect::Schrodie;
    let lacks_threads = !syntax.threads || is_schrodie;
    // `(1) MAYBE` leaves its label behind too.
    let ends_in_maybe = rest.ends_with("MAYBE") && rest.starts_with('(');
    if is_quantum(sources.text(tree.body_span)) {
        let advice = "write the first half by itself, and leave out the rest from WHILE on";
        Some(Feature::new("a quantum statement of CLC-INTERCAL", "is not covered", advice))
    } else if lacks_threads
        && (ends_in_maybe || starts_with(&["MAYBE", "GOBACK", "GOAHEAD", "REDIRE", "GRASSOR"]))
    {
        Some(Feature::of_threads("backtracking", interface))
    } else if is_schrodie && starts_with(&["CREATE"]) {
        Some(Feature::of_classic("CREATE"))
    } else if defect.kind == DefectKind::Prose {
        None
    } else if starts_with(&["CREATE", "CONFICE"]) && names_new_operator(rest) {
        let advice = "create a statement instead, with a template of capital letters and operands";
        Some(Feature::new("`CREATE` of an operator", "is not covered", advice))
    } else if lacks_threads && starts_with(&["WHILE"]) {
        Some(Feature::of_threads("WHILE", interface))
    } else if is_spaced && starts_with(&["/", "^"]) {
        None
    } else if is_schrodie && starts_with(&["/"]) {
        Some(Feature::of_classic("operand overloading"))
    } else if starts_with(&["\\"]) {
        let advice = "overload each variable by itself, with `/`";
        Some(Feature::new("the backslat", "is not covered", advice))
    } else if syntax.base == 2 && starts_with(&["@", "^", "2@", "3@", "4@", "5@"]) {
        let advice = "a classic program is in such a base if its name ends `.3i` to `.7i`";
        Some(Feature::new("this operator", "needs a base from 3 to 7", advice))
    } else {
        None
    }
}

/// CLC-INTERCAL does a thing and its opposite at once, as in `STASH .1 WHILE NOT STASHING IT` or
/// `IGNORE .1 WHILE REMEMBERING IT`.
fn is_quantum(body: &str) -> bool {
    let Some((first_half, second_half)) = body.split_once("WHILE") else {
        return false;
    };
    let mut words = second_half.split(is_blank).filter(|word| !matches!(*word, "" | "NOT"));
    let is_statement = || {
        parse(FileId::default(), &format!("DO {first_half}"), Dialect::Classic)
            .all(|s| s.defect().is_none())
    };
    words.next().is_some_and(|word| word.contains("ING")) && is_statement()
}

/// C-INTERCAL's `CREATE (5) x` and `CREATE .5 =`: after the label comes no template, but one character,
/// or two that are overstruck.
fn names_new_operator(create: &str) -> bool {
    let operands = create.trim_start_matches(|c: char| c.is_ascii_uppercase() || is_blank(c));
    let ends_label = |c: char| c.is_ascii_digit() || matches!(c, ')' | '\'' | '"');
    let Some((label, name)) = operands.rsplit_once(ends_label) else {
        return false;
    };
    let name: Vec<char> = name.trim_matches(is_blank).chars().take(4).collect();
    !label.contains(char::is_uppercase) && matches!(name[..], [_] | [_, '\u{8}', _])
}

pub(super) fn check(
    analysis: &Analysis,
    id: StatementId,
    repairs: &mut Repairs,
    expander: &Expander,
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
    let slip = repairs.diagnose(&suspect).or_else(|| {
        // The idioms that these offer are binary.
        repairs.spend(text).filter(|_| syntax.base == 2)?;
        strings::check(analysis, id, expander).or_else(|| arithmetic::check(analysis, id, expander))
    });
    let warning = match uncovered_feature(tree, defect, &program.sources, syntax, program.interface)
    {
        Some(feature) => {
            let warning = not_covered(defect.span, feature);
            let is_operator = program.sources.text(defect.span).starts_with(['/', '^']);
            match slip.and_then(|slip| slip.fix).filter(|_| is_operator) {
                Some(fix) => warning
                    .with_edits(format!("if you meant to calculate, {}", fix.advice), fix.edits),
                None => warning,
            }
        }
        None => slip.unwrap_or_else(|| {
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

fn is_wordy(text: &str) -> bool {
    !text.contains(|c: char| c.is_ascii_digit() || c == '#') && text.contains(char::is_alphabetic)
}

fn is_sentence(text: &str) -> bool {
    text.split(is_blank).filter(|word| word.len() > 1 && is_wordy(word)).nth(3).is_some()
}

/// Prose after a jump is a comment in all but name if control never reaches it, and an error
/// message if control reaches it only when a test says so. Without `flow` it gets the benefit of
/// the doubt.
pub(super) fn is_deliberate(analysis: &Analysis, id: StatementId, flow: Option<&Flow>) -> bool {
    let tree = &analysis.trees[id];
    let Some(defect) = tree.defect().filter(|_| !tree.negated && follows_jump(analysis, id)) else {
        return false;
    };
    let text = analysis.program.sources.text(tree.body_span);
    let is_prose = defect.kind == DefectKind::Prose;
    match flow.filter(|flow| flow.reaches(id)) {
        None => is_sentence(text) || (is_wordy(text) && !starts_misspelt(text)),
        Some(flow) => {
            is_prose && is_sentence(text) && !flow.surely_reaches(id) && !starts_misspelt(text)
        }
    }
}

fn starts_misspelt(text: &str) -> bool {
    text.split(is_blank).next().and_then(super::slips::nearest_keyword).is_some()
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
    statement.static_taker.is_some()
        || matches!(
            statement.op,
            Op::Control(Control::GiveUp | Control::Resume { .. } | Control::Next(_))
        )
}
