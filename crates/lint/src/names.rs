//! Variables that nothing assigns, and labels that hide a library routine.

use rustc_hash::FxHashSet;
use schrodie_check::{
    Analysis, Control, Data, Op, Part, Program, StatementId, UnitKind, VariableId,
};
use schrodie_syntax::ast::{self, Body, ExprKind, Name};
use schrodie_syntax::{Diagnostic, Label, Variable, VariableKind, Warning};
use schrodie_syslib::FLOAT_LABELS;

fn assigned_variables(program: &Program) -> FxHashSet<VariableId> {
    let mut assigned = FxHashSet::default();
    assigned.extend(program.imports.iter().flat_map(|import| &import.results));
    assigned.extend(program.exports.iter().flat_map(|export| &export.operands));
    for callee in callees(program) {
        if let Some(routine) = program.routines.get(&callee) {
            assigned.extend(routine.results.iter().map(|result| program.shared_variables[result]));
        }
    }
    for id in program.user_statements() {
        let op = &program.statements[id].op;
        if let Op::Data(Data::Dimension(array, _) | Data::Turn { to: array, .. }) = op {
            assigned.insert(*array);
        }
        op.walk(&mut |part| {
            if let Part::Place(place) = part
                && place.subscripts.is_empty()
            {
                assigned.insert(place.variable);
            }
        });
    }
    assigned
}

fn callees(program: &Program) -> impl Iterator<Item = StatementId> {
    program.user_statements().flat_map(|id| match &program.statements[id].op {
        Op::Control(Control::Next(callee)) => vec![*callee],
        Op::Control(Control::ThornNext(arms)) => arms.iter().map(|arm| arm.1).collect(),
        _ => Vec::new(),
    })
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

pub(crate) fn never_assigned(analysis: &Analysis) -> Vec<Diagnostic> {
    let program = &analysis.program;
    let mut settled = assigned_variables(program);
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
        let variable = Variable { kind: name.kind, number: name.number?.try_into().ok()? };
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

/// Calls whose operands nothing assigns, made just after setting the same numbers at another width.
pub(crate) fn unset_operands(analysis: &Analysis) -> Vec<Diagnostic> {
    let program = &analysis.program;
    let assigned = assigned_variables(program);
    let is_assigned = |variable: &Variable| assigned.contains(&program.shared_variables[variable]);
    let mut warnings = Vec::new();
    for id in program.units[Program::MAIN_UNIT].statements() {
        let Op::Control(Control::Next(callee)) = &program.statements[id].op else { continue };
        let Some(routine) = program.routines.get(callee) else { continue };
        let mut unset = Vec::new();
        let mut set = Vec::new();
        for operand in routine.operands {
            // (PUTNUM) and (1050) read one number at two widths.
            let mut alike = routine.operands.iter().filter(|other| other.number == operand.number);
            if !alike.any(is_assigned)
                && let Some(other) = just_set(program, id, operand.number)
                && !set.contains(&other.to_string())
            {
                unset.push(operand.to_string());
                set.push(other.to_string());
            }
        }
        if !unset.is_empty() {
            let verb = if unset.len() == 1 { "is" } else { "are" };
            let unset = unset.join(" and ");
            let message = format!("({}) reads {unset}, which {verb} never set", routine.label);
            warnings.push(
                Diagnostic::warning(Warning::UnsetOperands, message)
                    .at(program.statements[id].span, format!("you set {}", set.join(" and ")))
                    .note("variables with the same number but different sigils are not related")
                    .advise(format!("set {unset} instead, or call a routine of the other width")),
            );
        }
    }
    warnings
}

/// The scalar with this number that the statements leading straight to `id` assign.
fn just_set(program: &Program, id: StatementId, number: u16) -> Option<Variable> {
    const NEARBY: usize = 8;
    let mut found = None;
    for earlier in (0..id.as_u32()).rev().take(NEARBY).map(StatementId::from_u32) {
        match &program.statements[earlier].op {
            Op::Control(Control::Unparsable(_) | Control::ComeFrom { .. }) => {}
            Op::Control(_) => break,
            op => op.walk(&mut |part| {
                if let Part::Place(place) = part {
                    let variable = program.variables[place.variable];
                    if variable.kind.is_scalar() && variable.number == number {
                        found.get_or_insert(variable);
                    }
                }
            }),
        }
    }
    found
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
