//! Words in the wrong order, which cut a statement in two.

use schrodie_check::{Analysis, StatementId};
use schrodie_syntax::ast::Statement;
use schrodie_syntax::{Diagnostic, Warning, is_blank};

/// For a statement that does not parse.
pub(crate) fn check(analysis: &Analysis, id: StatementId) -> Option<Diagnostic> {
    let tree = &analysis.trees[id];
    let next = analysis.program.successor(id).map(|next| &analysis.trees[next]);
    let next = next.filter(|next| next.span.file == tree.span.file);
    do_please(analysis, tree, next).or_else(|| label_after_next(analysis, tree, next))
}

/// In classic INTERCAL, `DO PLEASE` is an empty statement and then another.
fn do_please(
    analysis: &Analysis,
    tree: &Statement,
    next: Option<&Statement>,
) -> Option<Diagnostic> {
    let sources = &analysis.program.sources;
    let next = next.filter(|next| next.polite && next.label.is_none())?;
    let words = tree.identifier?.to(next.identifier?);
    let is_empty = tree.body_span.range().is_empty() && !tree.polite && tree.chance.is_none();
    (is_empty && !sources.text(words).contains(['\r', '\n'])).then(|| {
        Diagnostic::warning(Warning::Unparsable, "in classic INTERCAL, PLEASE comes before DO")
            .at(words, "this is an empty statement, and then another")
            .replace("write `PLEASE DO`", words, "PLEASE DO")
    })
}

/// `DO NEXT (40)`, whose label is taken for that of the statement after.
fn label_after_next(
    analysis: &Analysis,
    tree: &Statement,
    next: Option<&Statement>,
) -> Option<Diagnostic> {
    let sources = &analysis.program.sources;
    let body = sources.text(tree.body_span);
    let mut verbs = ["NEXT", "GOTO", "GO TO", "GOSUB", "CALL"].into_iter();
    let (verb, rest) = verbs.find_map(|verb| Some((verb, body.strip_prefix(verb)?)))?;
    let whole = match rest.is_empty() {
        true => tree.body_span.to(next?.label?.span),
        false => tree.body_span,
    };
    let label = sources.text(whole)[verb.len()..].trim_matches([' ', '\t']);
    let name = label.trim_start_matches('(').trim_end_matches(')');
    let is_label = !name.is_empty()
        && !name.contains(is_blank)
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    is_label.then(|| {
        let call = format!("({name}) NEXT");
        let warning =
            Diagnostic::warning(Warning::Unparsable, "a call has its label first, and then NEXT");
        let remark = match rest.is_empty() {
            true => "as it stands, this labels the next statement",
            false => "this is the wrong way round",
        };
        warning.at(whole, remark).replace(format!("write `{call}`"), whole, call)
    })
}
