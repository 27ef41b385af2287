//! What the walk needs to know of a bundled routine.

use crate::{Control, Op, Program, StatementId};

/// The statements of a bundled routine up to its last `RESUME`, and of the routines that it wraps.
pub(super) fn routine_body(program: &Program, entry: StatementId) -> Vec<StatementId> {
    let mut body = Vec::new();
    for id in std::iter::successors(Some(entry), |&id| program.successor(id)) {
        body.push(id);
        let statement = &program.statements[id];
        match &statement.op {
            Op::Control(Control::Next(callee)) => body.extend(routine_body(program, *callee)),
            Op::Control(Control::Resume { count, strict })
                if *strict || count.as_constant().is_some() =>
            {
                break;
            }
            Op::Control(Control::Fail(..)) => break,
            Op::Control(Control::Unparsable(_)) if !statement.starts_abstained => break,
            _ if statement.static_taker.is_some() => break,
            _ => {}
        }
    }
    body
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Expr, ExprKind, Part};
    use schrodie_syslib::ROUTINES;
    use std::collections::BTreeSet;

    #[test]
    fn the_table_of_routines_agrees_with_their_source() {
        let program = crate::check(Vec::new(), Vec::new(), &Default::default()).program;
        let classic_entries = ROUTINES.iter().filter(|routine| routine.classic_entry.is_some());
        assert_eq!(program.routines.len(), ROUTINES.len() + classic_entries.count());
        for (&entry, routine) in &program.routines {
            let mut read = BTreeSet::new();
            let mut assigned = BTreeSet::new();
            for id in routine_body(&program, entry) {
                program.statements[id].op.walk(&mut |part| {
                    let (variable, set) = match part {
                        Part::Expr(&Expr { kind: ExprKind::Scalar(variable), .. }) => {
                            (variable, &mut read)
                        }
                        Part::Place(place) => (place.variable, &mut assigned),
                        Part::Expr(_) => return,
                    };
                    let name = program.variables[variable];
                    if name.number < schrodie_syslib::FIRST_PRIVATE_VARIABLE {
                        set.insert(name);
                    }
                });
            }
            let listed =
                [routine.operands, routine.results].map(|list| list.iter().copied().collect());
            assert_eq!([read, assigned], listed, "{}", routine.label);
        }
    }
}
