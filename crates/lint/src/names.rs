//! Variables that nothing assigns, and labels that hide a library routine.

use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_check::{Analysis, Data, Op, Output, Program, StatementId, UnitKind, VariableId};
use schrodie_flow::{Flow, Use};
use schrodie_syntax::ast::{self, Body, ExprKind, Name};
use schrodie_syntax::notes::Clause;
use schrodie_syntax::{Diagnostic, Label, Variable, VariableKind, Warning};
use schrodie_syslib::FLOAT_LABELS;

/// The variables that something uses in this way, or that may be set unseen: by C, by a test, or
/// through an overloaded scalar.
fn variables_with(analysis: &Analysis, flow: &Flow, wanted: Use) -> FxHashSet<VariableId> {
    let program = &analysis.program;
    let mut found: FxHashSet<_> =
        program.variables.keys().filter(|&id| flow.is_overloaded(id)).collect();
    found.extend(program.exports.iter().flat_map(|export| &export.operands));
    for entry in &analysis.called_from_outside {
        let reads = flow.routine_at(*entry).map(|routine| flow.routines[routine].summary.reads);
        found.extend(flow.variables.members(reads.unwrap_or_default()));
    }
    // A caller that does not set an operand gets a warning of its own.
    for (_, contract) in analysis.notes.contracts.iter().filter(|(id, _)| !program.is_bundled(**id))
    {
        let operands = contract.listed(Clause::Takes).filter(|_| wanted == Use::Write);
        found.extend(operands.filter_map(|listed| program.shared_variables.get(&listed.variable)));
    }
    for callee in callees(program) {
        let results = program.routines.get(&callee).map_or(&[][..], |routine| routine.results);
        found.extend(results.iter().map(|result| program.shared_variables[result]));
    }
    for id in program.user_statements() {
        flow.uses(program, id, &mut |variable, how| {
            found.extend((how == wanted).then_some(variable))
        });
    }
    found
}

fn callees(program: &Program) -> impl Iterator<Item = StatementId> {
    let controls = program.user_statements().filter_map(|id| match &program.statements[id].op {
        Op::Control(control) => Some(control),
        Op::Data(_) => None,
    });
    controls.flat_map(|control| control.callees())
}

fn names_in(expr: &ast::Expr, names: &mut Vec<Name>) {
    if let ExprKind::Variable(name) | ExprKind::Element(name, _) = expr.kind {
        names.push(name);
    }
    for operand in expr.operands() {
        names_in(operand, names);
    }
}

pub(crate) fn mentions(expr: &ast::Expr, variable: Variable) -> bool {
    let mut names = Vec::new();
    names_in(expr, &mut names);
    names
        .iter()
        .any(|name| (name.kind, name.number) == (variable.kind, Some(variable.number.into())))
}

pub(crate) fn never_assigned(analysis: &Analysis, flow: &Flow) -> Vec<Diagnostic> {
    let program = &analysis.program;
    let mut settled = variables_with(analysis, flow, Use::Write);
    let mut reads = Vec::new();
    // A library may read a variable that only some of its users set.
    for id in program.units[Program::MAIN_UNIT].statements() {
        let tree = &analysis.trees[id];
        reads.extend(tree.thorn);
        for expr in tree.body.expressions() {
            names_in(expr, &mut reads);
        }
        if let Body::Assign(targets, _) = &tree.body {
            reads.extend(
                targets.iter().map(|target| target.name).filter(|name| name.kind.is_array()),
            );
        }
    }
    let warn = |name: Name| {
        let variable = name.variable()?;
        let (lack, effect) = match name.kind {
            VariableKind::CatBox => ("filled", "using it is E200"),
            kind if kind.is_array() => ("given a size", "using it is E241"),
            _ => ("assigned", "it is always 0"),
        };
        settled.insert(*program.shared_variables.get(&variable)?).then(|| {
            Diagnostic::warning(
                Warning::NeverAssigned,
                format!("{variable} is used but never {lack}"),
            )
            .at(name.span, effect)
            .advise(format!(
                "check its sigil and number, or set it first with `DO {variable} <- …`"
            ))
        })
    };
    reads.into_iter().filter_map(warn).collect()
}

/// Arrays that are printed, though all that they were ever given is a size.
pub(crate) fn never_filled(analysis: &Analysis, flow: &Flow) -> Vec<Diagnostic> {
    let program = &analysis.program;
    let mut settled = variables_with(analysis, flow, Use::Update);
    let mut sized_at = FxHashMap::default();
    let mut printed = Vec::new();
    for id in program.user_statements() {
        match &program.statements[id].op {
            Op::Data(Data::Dimension(array, _)) => drop(sized_at.insert(*array, id)),
            Op::Data(Data::Turn { to, .. }) => drop(settled.insert(*to)),
            Op::Data(Data::ReadOut { items, .. })
                if program.unit_of(id).kind == UnitKind::Program =>
            {
                for item in items {
                    if let Output::Text(array) = item {
                        printed.push((*array, id));
                    }
                }
            }
            _ => {}
        }
    }
    let mut warnings = Vec::new();
    for (array, id) in printed {
        if let Some(&dimension) = sized_at.get(&array)
            && settled.insert(array)
        {
            let name = program.variables[array];
            let mut scalars = VariableKind::ALL.into_iter().filter(|kind| kind.is_scalar());
            let kind = scalars.find(|kind| kind.width() == name.kind.width()).unwrap_or(name.kind);
            let scalar = Variable { kind, ..name };
            let message = format!("{name} is printed, but none of its elements is ever set");
            warnings.push(
                Diagnostic::warning(Warning::NeverAssigned, message)
                    .at(
                        program.statements[id].span,
                        "this prints its elements as text, and all are 0",
                    )
                    .at(program.statements[dimension].span, "this gives it a size, and not a value")
                    .advise(format!(
                        "for one number use a scalar such as {scalar}, or set an element with \
                         `DO {name} SUB #1 <- …`"
                    )),
            );
        }
    }
    warnings
}

pub(crate) fn hidden_routines(analysis: &Analysis) -> Vec<Diagnostic> {
    /// Programs have long carried their own error exit and their own division.
    const CUSTOMARY: [Label; 2] = [Label(1999), Label(2030)];
    /// A program that hides this many has a library of its own.
    const OWN_LIBRARY: usize = 4;

    let Analysis { program, labels, trees, .. } = analysis;
    let called: FxHashSet<StatementId> = callees(program).collect();
    let hiding = program.user_statements().filter_map(|id| {
        let label = program.statements[id].label?;
        let unit = program.unit_of(id);
        let hides = unit.kind == UnitKind::Program && labels.routine(unit.dialect, label).is_some();
        // Most programs have no use for floating point, and its labels are natural ones to pick.
        let is_free = CUSTOMARY.contains(&label) || FLOAT_LABELS.contains(&label.0);
        (hides && !is_free).then_some((id, label))
    });
    if hiding.clone().count() >= OWN_LIBRARY {
        return Vec::new();
    }
    let warn = |(id, label): (StatementId, Label)| {
        Some(
            Diagnostic::warning(
                Warning::HidesRoutine,
                format!("{label} hides the library routine with that label"),
            )
            .at(trees[id].label?.span, format!("every {label} NEXT comes here instead"))
            .advise("choose another label, unless you mean to replace the routine"),
        )
    };
    hiding.filter(|(id, _)| called.contains(id)).filter_map(warn).collect()
}
