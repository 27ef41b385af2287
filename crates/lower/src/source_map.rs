//! What later stages need of the source, for error messages and debug information.

use crate::ir_statement;
use schrodie_check::{Control, Op, Program};
use schrodie_ir::SourceMap;

pub(crate) fn of(program: &Program) -> SourceMap {
    let mut map = SourceMap { sources: program.sources.clone(), ..SourceMap::default() };
    for id in program.user_statements() {
        let statement = &program.statements[id];
        map.spans.push(statement.span);
        match statement.op {
            Op::Control(Control::Unparsable(ref defect)) => {
                map.defects.insert(ir_statement(id), defect.clone());
            }
            Op::Control(Control::Next(callee))
                if !program.is_bundled(callee)
                    && program.is_routine_entry(callee)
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
