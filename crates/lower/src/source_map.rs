//! What later stages need of the source, for error messages and debug information.

use crate::ir_statement;
use schrodie_check::{Control, Op, Program};
use schrodie_ir::SourceMap;

pub(crate) fn of(program: &Program) -> SourceMap {
    let mut map = SourceMap { sources: program.sources.clone(), ..SourceMap::default() };
    map.has_plain_recursion = program.has_plain_recursion;
    for id in program.user_statements() {
        let statement = &program.statements[id];
        map.spans.push(statement.span);
        let names = program.names_in(id);
        if !names.is_empty() {
            map.names.insert(ir_statement(id), names.into());
        }
        match statement.op {
            Op::Control(Control::Unparsable(ref defect)) => {
                map.defects.insert(ir_statement(id), defect.clone());
            }
            Op::Control(Control::Next(callee))
                if !program.is_bundled(callee)
                    && program.statements[callee].starts_routine
                    && let Some(label) = program.statements[callee].label =>
            {
                map.routines.push((ir_statement(callee), label));
                map.calls.insert(ir_statement(id));
            }
            _ => {}
        }
    }
    map.routines.sort();
    map.routines.dedup();
    map
}
