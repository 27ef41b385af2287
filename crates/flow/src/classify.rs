//! Tells the targets of jumps and trampolines from routines.
//!
//! The exploration is right whichever way a target is classed: it either calls the target, or
//! copies its code into the caller's graph. So this is a matter of taste, and the aim is to see what
//! the author saw.

use crate::explore::Graph;
use crate::survey::Survey;
use crate::{Node, Point, Pop, Routine};
use rustc_hash::FxHashSet;
use schrodie_check::{Control, Op, Program, StatementId};

/// The targets that plainly are no routines. Most programs have no others, and are explored only once.
pub(crate) fn by_first_statement(program: &Program, survey: &Survey) -> FxHashSet<StatementId> {
    let mut inlined = FxHashSet::default();
    for (target, &sites) in survey.call_sites.iter() {
        if sites == 0 || program.statements[target].starts_routine {
            continue;
        }
        let is_jump = matches!(first_op(program, target), Some(Control::Forget(_)));
        let is_outer_half = sites == 1
            && !is_documented(program, target)
            && starts_with_test(program, survey, target);
        if is_jump || is_outer_half || is_test(program, survey, target) {
            inlined.insert(target);
        }
    }
    inlined
}

/// The targets that have been explored as routines, but whose ways out show that they are none.
pub(crate) fn by_exits(program: &Program, survey: &Survey, graph: &Graph) -> Vec<StatementId> {
    let is_routine = |routine: &Routine| {
        let entry = routine.entry;
        // Where every path counts, a caller that takes in the code may rule some out.
        let is_copied_once = survey.is_exhaustive && survey.call_sites[entry] == 1;
        let likely = routine
            .exits
            .iter()
            .filter(|&&(_, node)| is_copied_once || graph.nodes[node].is_likely);
        let exits: Vec<_> = likely.map(|&(exit, _)| exit).collect();
        let is_forgotten = exits.iter().any(|exit| matches!(exit.pop, Pop::Forget(_)));
        // What only one place calls, and what ends in several ways, is usually half of a test.
        let is_shared_work = survey.call_sites[entry] > 1
            && exits.iter().any(|exit| exit.is_return())
            && !starts_with_test(program, survey, entry)
            && routine.nodes.iter().any(|&node| is_work(program, survey, graph.nodes[node].point));
        // Where even guesses count, a caller that takes in the code may know the count of its `RESUME`.
        let reaches_out = |node: &Node| {
            let mut targets = node.edges.iter().map(|edge| graph.nodes[edge.to].point);
            matches!(node.point, Point::Run(_))
                && targets.any(|point| matches!(point, Point::Leave(exit) if !exit.is_return()))
        };
        if survey.is_exhaustive
            && survey.call_sites[entry] == 1
            && !is_documented(program, entry)
            && routine.nodes.iter().any(|&node| reaches_out(&graph.nodes[node]))
        {
            return false;
        }
        program.statements[entry].starts_routine
            || exits.iter().all(|exit| exit.is_return())
            || (is_documented(program, entry) && !is_forgotten)
            || is_shared_work
    };
    let called = graph.routines.values().filter(|routine| !routine.callers.is_empty());
    called.filter(|routine| !is_routine(routine)).map(|routine| routine.entry).collect()
}

fn is_work(program: &Program, survey: &Survey, point: Point) -> bool {
    match point {
        Point::Run(id) => {
            matches!(program.statements[id].op, Op::Data(_))
                || survey.library_call(program, id).is_some()
        }
        _ => matches!(point, Point::Call(..)),
    }
}

/// Whether its label is on a comment, as that of a routine with a description is.
fn is_documented(program: &Program, target: StatementId) -> bool {
    program.statements[target].is_comment()
}

fn first_op(program: &Program, target: StatementId) -> Option<&Control> {
    match &program.statements[program.first_code(target)?].op {
        Op::Control(control) => Some(control),
        Op::Data(_) => None,
    }
}

/// Whether it is the `RESUME` of a trampoline, and not a routine's own "return if".
fn is_test(program: &Program, survey: &Survey, target: StatementId) -> bool {
    let Some(Control::Resume { count, strict }) = first_op(program, target) else {
        return false;
    };
    match survey.any_values(count) {
        Some(counts) => counts.as_slice().len() > 1 && counts.iter().any(|count| count > 1),
        None => {
            // In SCHRODIE a count of 0 goes on, so a routine may start with one.
            let resume = program.first_code(target);
            let next = resume.and_then(|resume| program.successor(resume));
            let goes_on = next.is_some_and(|next| program.statements[next].label.is_none());
            *strict || !goes_on || !is_documented(program, target)
        }
    }
}

fn starts_with_test(program: &Program, survey: &Survey, target: StatementId) -> bool {
    matches!(first_op(program, target), Some(&Control::Next(inner)) if is_test(program, survey, inner))
}
