//! `+`, `-`, `*`, `/` and `%` between two operands, and the library call that does their work.

use crate::expansion::Expander;
use crate::infix::{self, Operand};
use crate::names::mentions;
use schrodie_check::{Analysis, StatementId};
use schrodie_syntax::ast::{Body, ExprKind};
use schrodie_syntax::{Diagnostic, Dialect, Label, Variable, Warning};
use schrodie_syslib::{BundledRoutine, ROUTINES};

/// No more warnings than this are shown anyway.
const MAX_SLATS: usize = 20;

/// The stem of the named routines, and the numbered ones for 16 and 32 bits.
fn routines_for(operator: char) -> Option<(&'static str, &'static [&'static str])> {
    Some(match operator {
        '+' => ("ADD", &["1000", "1500"]),
        '-' | '−' => ("MINUS", &["1010", "1510"]),
        '*' | '×' => ("TIMES", &["1030", "1540"]),
        '/' | '÷' => ("DIVIDE", &["1040", "1550"]),
        '%' => ("MODULO", &["2030"]),
        _ => return None,
    })
}

/// For a statement that stops parsing at such an operator.
pub(crate) fn check(
    analysis: &Analysis,
    id: StatementId,
    expander: &Expander,
) -> Option<Diagnostic> {
    let warning = |operator| {
        Diagnostic::warning(
            Warning::Unparsable,
            format!("INTERCAL has no `{operator}` for numbers"),
        )
    };
    suggest_call(analysis, id, analysis.trees[id].defect()?.span.start, warning, expander)
}

/// `DO .3 <- .1 / .2` is valid, but whoever puts blanks round the slat and keeps its value means to
/// divide. A program that overloads in any other way knows what it is doing.
pub(crate) fn slats_for_division(analysis: &Analysis, expander: &Expander) -> Vec<Diagnostic> {
    let program = &analysis.program;
    let spaced_slat = |id: StatementId| {
        let Body::Assign(_, value) = &analysis.trees[id].body else { return None };
        let ExprKind::Slat(left, right) = &value.kind else { return None };
        let gap = left.span.at_end().to(right.span.at_start());
        (program.sources.text(gap) == " / ").then_some((id, gap.start + 1))
    };
    let slats: Vec<_> = program.user_statements().filter_map(spaced_slat).collect();
    if slats.is_empty() || program.base() > 2 || slats.len() < program.overloaded_scalars().len() {
        return Vec::new();
    }
    let warning = |_| {
        Diagnostic::warning(
            Warning::SlatForDivision,
            "`/` overloads a variable, and does not divide",
        )
    };
    let warn = |(id, at)| suggest_call(analysis, id, at, warning, expander);
    slats.into_iter().take(MAX_SLATS).filter_map(warn).collect()
}

/// `at` is the operator's offset in its file.
fn suggest_call(
    analysis: &Analysis,
    id: StatementId,
    at: u32,
    warning: fn(char) -> Diagnostic,
    expander: &Expander,
) -> Option<Diagnostic> {
    let program = &analysis.program;
    let tree = &analysis.trees[id];
    let dialect = program.unit_of(id).dialect;
    let text = program.sources.text(tree.body_span);
    let at = at.checked_sub(tree.body_span.start)? as usize;
    let operator = text.get(at..)?.chars().next()?;
    let (stem, numbered) = routines_for(operator)?;
    let fault = at..at + operator.len_utf8();
    let [left, right] = infix::operands(text, fault.clone(), dialect)?;

    // Only `target <- left + right`, with nothing else, can be rewritten.
    let target = text[..left.range.start].trim_end().strip_suffix("<-");
    let target = target
        .filter(|_| right.range.end == text.len())
        .and_then(|target| Operand::parse(text, 0..target.trim_end().len(), dialect))
        .filter(|target| matches!(target.tree.kind, ExprKind::Variable(_) | ExprKind::Element(..)));
    let width = left.width.max(right.width).max(target.as_ref().map_or(0, |target| target.width));
    let label = match dialect {
        Dialect::Schrodie => Some(format!("{stem}{width}")),
        Dialect::Classic => numbered.get(width as usize / 32).map(|&label| label.into()),
    };
    let warning = warning(operator)
        .at(tree.body_span.part(fault), "arithmetic is done by the library's routines");
    let Some(routine) = ROUTINES.iter().find(|routine| Some(routine.label) == label.as_deref())
    else {
        return Some(
            warning.advise("divide with (1550), multiply with (1540), and subtract with (1510)"),
        );
    };
    // (2030) gives the quotient first, and then the remainder.
    let result = *if operator == '%' { routine.results.last() } else { routine.results.first() }?;
    let &[first, second] = routine.operands else { return None };
    let advice = format!(
        "put the operands in {first} and {second}, `DO ({}) NEXT`, and take the result from {result}",
        routine.label
    );
    let unit = program.statements[id].unit;
    let callee = analysis.labels.callee(unit, dialect, Label::from_text(routine.label)?)?;
    let edit = target
        .filter(|_| program.is_bundled(callee))
        .and_then(|target| call(routine, result, &target, [&left, &right]))
        .and_then(|bodies| expander.expand(id, &bodies));
    Some(warning.with_edits(advice, edit.into_iter().collect()))
}

/// The statements that compute `target`, and leave every other variable as it was.
fn call(
    routine: &BundledRoutine,
    result: Variable,
    target: &Operand,
    [left, right]: [&Operand; 2],
) -> Option<Vec<String>> {
    let &[first, second] = routine.operands else { return None };
    let is = |operand: &Operand, variable| {
        matches!(operand.tree.kind, ExprKind::Variable(_)) && mentions(&operand.tree, variable)
    };
    let spare = result.to_string();
    let mut loads = if is(left, first) || !mentions(&right.tree, first) {
        vec![(first, left.text), (second, right.text)]
    } else if !mentions(&left.tree, second) {
        vec![(second, right.text), (first, left.text)]
    } else if !mentions(&left.tree, result) {
        vec![(result, right.text), (first, left.text), (second, &spare)]
    } else {
        return None;
    };
    loads.retain(|&(variable, value)| variable.to_string() != value);

    let is_kept = |variable: &Variable| !is(target, *variable);
    let loaded = [first, second].into_iter().filter(|&v| loads.iter().any(|load| load.0 == v));
    let changed: Vec<Variable> =
        loaded.chain(routine.results.iter().copied()).filter(is_kept).collect();
    // The target's subscripts need their old values back before the store.
    let (early, late): (Vec<_>, Vec<_>) = changed.iter().partition(|&&v| mentions(&target.tree, v));
    if early.contains(&result) {
        return None;
    }
    let list = |verb: &str, variables: &[Variable]| {
        let names: Vec<String> = variables.iter().map(Variable::to_string).collect();
        (!names.is_empty()).then(|| format!("{verb} {}", names.join(" + ")))
    };
    let mut bodies = Vec::from_iter(list("STASH", &changed));
    bodies.extend(loads.iter().map(|(variable, value)| format!("{variable} <- {value}")));
    bodies.push(format!("({}) NEXT", routine.label));
    bodies.extend(list("RETRIEVE", &early));
    bodies.extend(is_kept(&result).then(|| format!("{} <- {result}", target.text)));
    bodies.extend(list("RETRIEVE", &late));
    Some(bodies)
}
