//! Why a statement does not parse, in words. That is an error only if the statement runs.

use schrodie_runtime::{Interface, Switch, printable};
use schrodie_syntax::ast::{Defect, DefectKind, Statement};
use schrodie_syntax::{Dialect, FileId, Sources, Syntax, is_blank, parse};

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
pub struct Feature {
    pub name: &'static str,
    pub lack: String,
    pub advice: String,
}

impl Feature {
    fn new(name: &'static str, lack: &str, advice: &str) -> Self {
        Self { name, lack: lack.into(), advice: advice.into() }
    }

    pub fn of_threads(name: &'static str, interface: Interface) -> Self {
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
pub fn uncovered_feature(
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
