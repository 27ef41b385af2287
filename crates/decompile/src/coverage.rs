//! The features that have no plain C.

use rustc_hash::FxHashSet;
use schrodie_check::{Control, Data, Op, Part, Program, StatementId, Unit};
use schrodie_syntax::{Diagnostic, ErrorCode, VariableKind};

/// How many tests of a computed or gerund `COME FROM` there may be, each at some statement.
const MAX_COME_FROM_TESTS: usize = 2_000_000;

pub fn too_large() -> Diagnostic {
    Diagnostic::error(ErrorCode::TooLarge)
        .note("each computed COME FROM is tested at each label, and the C would be too long")
}

/// An error for the first such feature, if the program has one.
pub fn refusal(program: &Program) -> Option<Diagnostic> {
    let tests = |unit: &Unit| {
        let labelled = unit.statements().filter(|&id| program.statements[id].label.is_some());
        unit.dynamic_come_froms.len() * labelled.count()
    };
    if program.units.values().map(tests).sum::<usize>() > MAX_COME_FROM_TESTS {
        return Some(too_large());
    }
    let passed_to_c: FxHashSet<_> = program.imports.iter().flat_map(|it| &it.operands).collect();
    let feature_at = |id: StatementId| match &program.statements[id].op {
        Op::Data(Data::Ignore(ignored))
            if ignored
                .iter()
                .any(|it| program.variables[*it].kind.is_array() && passed_to_c.contains(it)) =>
        {
            Some("an IGNORE of an array that is passed to C".into())
        }
        _ if program.base() != 2 => Some(format!("base {}", program.base())),
        _ => extension(program, id).map(String::from),
    };
    let (id, feature) = program.user_statements().find_map(|id| Some((id, feature_at(id)?)))?;
    let error = Diagnostic::error(ErrorCode::NotCovered)
        .at(program.statements[id].span, format!("this uses {feature}"))
        .note(format!("a program with {feature} cannot be shown as C"));
    Some(error)
}

fn extension(program: &Program, id: StatementId) -> Option<&'static str> {
    let statement = &program.statements[id];
    let mut variables = statement.op.variables().into_iter().chain(statement.thorn);
    let mut has_slat = false;
    statement.op.walk(&mut |part| {
        has_slat |= matches!(part, Part::Expr(expr) if expr.slatted().is_some());
    });
    // With threads, two `COME FROM`s that take control together start one.
    let rivals = program.static_come_froms_of(id).chain(program.dynamic_come_froms_of(id));
    Some(match &statement.op {
        Op::Control(Control::Create { .. } | Control::Created { .. }) => "CREATE",
        Op::Control(Control::ThornNext(_)) => "cats",
        _ if variables.any(|it| program.variables[it].kind == VariableKind::CatBox) => "cats",
        _ if has_slat => "overloading",
        _ if statement.maybe => "backtracking",
        _ if statement.is_part => "threads (WHILE)",
        _ if program.has_threads && rivals.take(2).count() == 2 => "threads",
        _ => return None,
    })
}
