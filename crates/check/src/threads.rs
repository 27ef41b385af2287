//! Whether a program needs threads at all.

use crate::{Control, Op, Options, Program, Statement, Unit};
use schrodie_runtime::Switch;
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode};

/// Sets [`Program::has_threads`]. A program that does not use the option compiles as without it.
pub(crate) fn settle(program: &mut Program, options: &Options, errors: &mut Vec<Diagnostic>) {
    let has_rival_come_froms = |unit: &Unit| {
        let is_taken = |id| program.statements[id].static_come_from.is_some();
        unit.dynamic_come_froms.len() + usize::from(unit.statements().any(is_taken)) > 1
    };
    let uses_threads = |statement: &Statement| {
        let backtracks = matches!(statement.op, Op::Control(Control::GoBack | Control::GoAhead));
        backtracks || statement.maybe || statement.is_part
    };
    program.has_threads = options.allows_threads()
        && (!program.earlier_come_froms.is_empty()
            || program.units.values().any(has_rival_come_froms)
            || program.statements.values().any(uses_threads));

    let main = &program.units[Program::MAIN_UNIT];
    let refusal = if options.allows_threads()
        && main.dialect == Dialect::Schrodie
        && !main.files.is_empty()
    {
        let threads = options.interface.words_for(Switch::Threads);
        format!("{threads} is for classic INTERCAL, but this program is SCHRODIE")
    } else if program.has_threads && !options.exports.is_empty() {
        "a library for C cannot have threads or backtracking".into()
    } else {
        return;
    };
    errors.push(Diagnostic::error(ErrorCode::NotCovered).note(refusal));
}
