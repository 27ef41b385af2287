//! Whether a program needs threads at all.

use crate::reachability::{Resumes, live_statements};
use crate::{Options, Program, Unit};
use schrodie_runtime::Switch;
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode};

/// Sets [`Program::has_threads`]. A program that can make no second thread and no choice compiles
/// as it would without the option.
pub(crate) fn settle(program: &mut Program, options: &Options, errors: &mut Vec<Diagnostic>) {
    program.has_threads = options.allows_threads() && can_branch_off(program);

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

/// Whether a `MAYBE` or a `WHILE` can be reached, or two `COME FROM`s can take control at once.
fn can_branch_off(program: &Program) -> bool {
    let live = live_statements(program, Resumes::MayRunOn);
    let has_rival_come_froms = |unit: &Unit| {
        let static_count = |id| program.static_come_froms_of(id).take(2).count();
        let most_static = unit.statements().filter(|&id| live.contains(id)).map(static_count).max();
        unit.dynamic_come_froms.len() + most_static.unwrap_or(0) > 1
    };
    program.units.values().any(has_rival_come_froms)
        || live.iter().any(|id| program.statements[id].maybe || program.statements[id].is_part)
}
