//! What the walk needs to know of a bundled routine.

use schrodie_check::{Control, Op, Program, StatementId};

/// The statements of a bundled routine up to its last `RESUME`, and of the routines that it wraps.
/// Private routines are left out, since they touch no variable of the program.
pub(super) fn routine_body(program: &Program, entry: StatementId) -> Vec<StatementId> {
    let mut body = Vec::new();
    for id in std::iter::successors(Some(entry), |&id| program.successor(id)) {
        body.push(id);
        let statement = &program.statements[id];
        match &statement.op {
            Op::Control(Control::Next(callee)) if program.routines.contains_key(callee) => {
                body.extend(routine_body(program, *callee))
            }
            Op::Control(Control::Resume { count, strict })
                if *strict || count.as_constant().is_some() =>
            {
                break;
            }
            Op::Control(Control::Fail(..)) => break,
            Op::Control(Control::Unparsable(_)) if !statement.starts_abstained => break,
            _ if statement.static_come_from.is_some() => break,
            _ => {}
        }
    }
    body
}

#[cfg(test)]
mod tests {
    use super::*;
    use schrodie_check::{Expr, ExprKind, Part};
    use schrodie_syntax::{SourceFile, Variable};
    use schrodie_syslib::{FIRST_PRIVATE_VARIABLE, FLOAT_LABELS, ROUTINES};
    use std::collections::BTreeSet;

    /// A program that links the whole library.
    fn program() -> Program {
        let file = SourceFile::new("test.i", "DO (5000) NEXT".into());
        schrodie_check::check(vec![file], Vec::new(), &Default::default()).program
    }

    /// The program's variables that these statements read, and those that they assign, as often as they do.
    fn accesses(program: &Program, statements: &[StatementId]) -> [Vec<Variable>; 2] {
        let mut read = Vec::new();
        let mut assigned = Vec::new();
        for &id in statements {
            program.statements[id].op.walk(&mut |part| {
                let (variable, list) = match part {
                    Part::Expr(&Expr { kind: ExprKind::Scalar(variable), .. }) => {
                        (variable, &mut read)
                    }
                    Part::Place(place) => (place.variable, &mut assigned),
                    Part::Expr(_) => return,
                };
                let name = program.variables[variable];
                if name.number < FIRST_PRIVATE_VARIABLE {
                    list.push(name);
                }
            });
        }
        [read, assigned]
    }

    #[test]
    fn private_routines_touch_no_variable_of_the_program() {
        let program = program();
        let public: BTreeSet<StatementId> =
            program.routines.keys().flat_map(|&entry| routine_body(&program, entry)).collect();
        let is_private = |id: &StatementId| program.is_bundled(*id) && !public.contains(id);
        let private: Vec<StatementId> = program.statements.keys().filter(is_private).collect();
        assert!(!private.is_empty());
        assert_eq!(accesses(&program, &private), [[], []]);
    }

    #[test]
    fn the_table_of_routines_agrees_with_their_source() {
        let program = program();
        let classic_entries = ROUTINES.iter().filter(|routine| routine.classic_entry.is_some());
        assert_eq!(program.routines.len(), ROUTINES.len() + classic_entries.count());
        for (&entry, routine) in &program.routines {
            let accesses = accesses(&program, &routine_body(&program, entry));
            // An operand may be overloaded, so that each access to it has an effect.
            if routine.label.parse().is_ok_and(|label| FLOAT_LABELS.contains(&label)) {
                assert_eq!(accesses, [routine.operands, routine.results], "{}", routine.label);
            }
            let listed =
                [routine.operands, routine.results].map(|list| list.iter().copied().collect());
            assert_eq!(accesses.map(BTreeSet::from_iter), listed, "{}", routine.label);
        }
    }
}
